import { Body, Controller, Get, Param, Patch, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, idSchema } from '#libs/http';
import { asMember, CurrentCaller, type WithAccess } from '#libs/identity';
import { type Page, pageOf, type PageRequest, pageRequestSchema, pageSchema } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Platforms } from '../platforms.js';
import { type AccountView, accountView, accountViewSchema } from './account-view.js';
import { chooseGoals } from './connections.rules.js';
import { accountsOf } from './connections.slice.js';

const goalsSchema = z.strictObject({
  goalIds: z
    .array(z.string().regex(/^\d{1,20}$/, 'must be a string of up to 20 digits'))
    .max(1_000)
    .describe("The platform's ids of the goals that count. An empty list means its default."),
});

@Controller('v1/accounts')
export class AccountsController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly platforms: Platforms,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    summary: 'List ad accounts',
    response: pageSchema(accountViewSchema),
  })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<AccountView>> {
    return pageOf(accountsOf(await this.tenants.read(tenantId)).map(accountView), page);
  }

  @Patch(':id')
  @Endpoint({
    access: 'manage_connections',
    summary: "Choose an ad account's conversion goals",
    response: accountViewSchema,
  })
  async chooseGoals(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: goalsSchema }) { goalIds }: z.infer<typeof goalsSchema>,
  ): Promise<AccountView> {
    const account = await this.tenants.command(caller, (tenant) =>
      asMember(tenant, caller.actor, 'manage_connections', () =>
        chooseGoals(tenant, id, goalIds, (platform) => this.platforms.get(platform).definition),
      ),
    );
    return accountView(account);
  }
}
