import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import { type Page, pageOf, type PageRequest, pageRequestSchema, pageSchema } from '#libs/kernel';
import type { Caller } from '#libs/tenant';
import { PLATFORM_IDS } from '../registry.js';
import { accountView, accountViewSchema } from './account-view.js';
import { Connections } from './connections.js';
import { accountsIn, type Connection } from './connections.slice.js';

const newConnectionSchema = z
  .strictObject({
    platform: z.enum(PLATFORM_IDS),
    sandbox: z
      .boolean()
      .default(false)
      .describe('Adds emulated accounts, which need no credentials.'),
    credentials: z
      .record(z.string(), z.unknown())
      .optional()
      .describe('For Google Ads: clientId, clientSecret and refreshToken.'),
  })
  .refine(({ sandbox, credentials }) => sandbox === (credentials === undefined), {
    path: ['credentials'],
    error: 'give either these or "sandbox": true',
  });

const connectionSchema = z.object({
  id: z.string(),
  platform: z.enum(PLATFORM_IDS),
  sandbox: z.boolean(),
  accounts: z.array(accountViewSchema),
});

const connectedSchema = connectionSchema.extend({
  skipped: z
    .array(z.object({ externalId: z.string(), reason: z.string() }))
    .readonly()
    .describe('Accounts that the credentials name but cannot use.'),
});

type ConnectionView = z.infer<typeof connectionSchema>;

const viewOf = (connection: Connection): ConnectionView => ({
  id: connection.id,
  platform: connection.platform,
  sandbox: connection.sandbox,
  accounts: accountsIn(connection).map(accountView),
});

@Controller('v1/connections')
export class ConnectionsController {
  constructor(private readonly connections: Connections) {}

  @Post()
  @Endpoint({
    access: 'manage_connections',
    summary: 'Connect ad accounts, or replace their credentials',
    response: connectedSchema,
    status: 201,
  })
  async connect(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newConnectionSchema }) body: z.infer<typeof newConnectionSchema>,
  ): Promise<z.infer<typeof connectedSchema>> {
    const connected = body.sandbox
      ? await this.connections.connectSandbox(caller, body.platform)
      : await this.connections.connectReal(caller, body.platform, body.credentials);
    return { ...viewOf(connected), skipped: connected.skipped };
  }

  @Get()
  @Endpoint({
    access: 'view',
    summary: 'List connections and their ad accounts',
    response: pageSchema(connectionSchema),
  })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<ConnectionView>> {
    return pageOf((await this.connections.list(tenantId)).map(viewOf), page);
  }
}
