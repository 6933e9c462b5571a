import { Body, Controller, Delete, Get, Patch } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { type Caller, Tenants } from '#libs/tenant';
import { CurrentCaller } from '../access/access.guard.js';
import type { WithAccess } from '../access/access.slice.js';
import { ScopeDirectory } from '../identity.options.js';
import { deleteClient, renameClient } from './client.rules.js';
import { clientLabelSchema, clientSchema } from './client.schema.js';
import type { Client } from './clients.slice.js';
import { clientsWithin, limitOf } from './reach.rules.js';

const listSchema = z.object({
  items: z.array(
    z.object({
      ...clientSchema.shape,
      accountIds: z.array(z.string()).describe('Its connected ad accounts.'),
    }),
  ),
});
const renameSchema = z.strictObject({ label: clientLabelSchema });

@Controller('v1/clients')
export class ClientsController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly scopes: ScopeDirectory,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List clients, by label',
    response: listSchema,
  })
  async list(@CurrentCaller() { tenantId, actor }: Caller): Promise<z.infer<typeof listSchema>> {
    const state = await this.tenants.read(tenantId);
    const clients = clientsWithin(state, limitOf(state, actor));
    const byId = new Map(clients.map((each) => [each.id, { ...each, accountIds: [] as string[] }]));
    for (const accountId of this.scopes.accountIds(state)) {
      byId.get(state.access.clients.clientByAccount.get(accountId, ''))?.accountIds.push(accountId);
    }
    return { items: [...byId.values()] };
  }

  @Patch(':id')
  @Endpoint({ access: 'manage_connections', summary: 'Rename a client', response: clientSchema })
  async rename(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: renameSchema }) { label }: z.infer<typeof renameSchema>,
  ): Promise<Client> {
    await this.tenants.command(caller, (state) => renameClient(state, caller.actor, { id, label }));
    return { id, label };
  }

  @Delete(':id')
  @Endpoint({
    access: 'manage_connections',
    summary: 'Delete a client. Its accounts stay, and whoever was limited to it loses them',
  })
  delete(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.tenants.command(caller, (state) => deleteClient(state, caller.actor, id));
  }
}
