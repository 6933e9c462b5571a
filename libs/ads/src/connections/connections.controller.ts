import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller, reachOf, type WithAccess } from '#libs/identity';
import {
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  sentenceCodeSchema,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { secretSchema } from '../port/grant.js';
import { PLATFORM_IDS } from '../registry.js';
import {
  accountViewSchema,
  accountViewWithClient,
  statusOf,
  statusSchema,
} from './account-view.js';
import { Connections } from './connections.js';
import { needsReconnect } from './connections.rules.js';
import { accountsIn, type Connection, connectionsOf } from './connections.slice.js';
import { consentAnswerSchema, ConsentFlow, type StartedConsent } from './consent-flow.js';

const newConnectionSchema = z
  .strictObject({
    platform: z.enum(PLATFORM_IDS),
    sandbox: z
      .boolean()
      .default(false)
      .describe('Adds emulated accounts, which need no credentials.'),
    roster: z
      .boolean()
      .default(false)
      .describe(
        "With `sandbox`, adds a second set: an agency's other clients, for 30 accounts in all.",
      ),
    credentials: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("The platform's keys or tokens, as its page in the manual gives them."),
  })
  .refine(({ sandbox, credentials }) => sandbox === (credentials === undefined), {
    path: ['credentials'],
    error: 'give either these or "sandbox": true',
  })
  .refine(({ sandbox, roster }) => sandbox || !roster, {
    path: ['roster'],
    error: 'needs "sandbox": true',
  });

const newConsentSchema = z.strictObject({
  platform: z.enum(PLATFORM_IDS),
  client: z
    .strictObject({ clientId: secretSchema, clientSecret: secretSchema })
    .optional()
    .describe("The tenant's own OAuth client. Without it, the operator's is used."),
});

const finishConsentSchema = z.strictObject({
  platform: z.enum(PLATFORM_IDS),
  answer: consentAnswerSchema.describe('The query that the platform sent the browser back with.'),
});

const consentSchema = z.object({
  url: z.string().describe('Open it in a browser. It works once.'),
  redirectUri: z.string().describe('It must be registered with the OAuth client.'),
  expiresAt: z.string(),
});

const connectionSchema = z.object({
  id: z.string(),
  platform: z.enum(PLATFORM_IDS),
  sandbox: z.boolean(),
  status: statusSchema,
  authorisedBy: z
    .string()
    .optional()
    .describe('The member who made it, who may have been removed since.'),
  accounts: z.array(accountViewSchema),
});

const connectedSchema = connectionSchema.extend({
  skipped: z
    .array(z.object({ externalId: z.string(), reason: z.string(), reasonCode: sentenceCodeSchema }))
    .readonly()
    .describe('Accounts that the credentials name but cannot use.'),
});

type ConnectionView = z.infer<typeof connectionSchema>;

const viewOf = (tenant: object, connection: Connection): ConnectionView => ({
  id: connection.id,
  platform: connection.platform,
  sandbox: connection.sandbox,
  status: statusOf(needsReconnect(connection)),
  authorisedBy: connection.authorisedBy,
  accounts: accountsIn(connection).map((account) => accountViewWithClient(tenant, account)),
});

@Controller('v1/connections')
export class ConnectionsController {
  constructor(
    private readonly connections: Connections,
    private readonly consent: ConsentFlow,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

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
      ? await this.connections.connectSandbox(caller, body.platform, body.roster)
      : await this.connections.connectReal(caller, body.platform, body.credentials);
    return {
      ...viewOf(await this.tenants.read(caller.tenantId), connected),
      skipped: connected.skipped,
    };
  }

  @Post('consent')
  @Endpoint({
    access: 'manage_connections',
    summary: "Begin connecting through the platform's consent page",
    response: consentSchema,
    status: 201,
  })
  startConsent(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newConsentSchema }) { platform, client }: z.infer<typeof newConsentSchema>,
  ): Promise<StartedConsent> {
    return this.consent.start(caller, platform, client);
  }

  @Post('consent/finish')
  @Endpoint({
    access: 'manage_connections',
    summary: 'Finish connecting, as the member who began',
    response: connectedSchema,
    status: 201,
  })
  async finishConsent(
    @CurrentCaller() caller: Caller,
    @Body({ schema: finishConsentSchema }) body: z.infer<typeof finishConsentSchema>,
  ): Promise<z.infer<typeof connectedSchema>> {
    const connected = await this.consent.finish(caller, body.platform, body.answer);
    return {
      ...viewOf(await this.tenants.read(caller.tenantId), connected),
      skipped: connected.skipped,
    };
  }

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List connections and their ad accounts',
    response: pageSchema(connectionSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<ConnectionView>> {
    const state = await this.tenants.read(tenantId);
    const reach = reachOf(state, actor);
    const views = connectionsOf(state).flatMap((connection) => {
      if (reach === 'all') return viewOf(state, connection);
      const accounts = connection.accounts.filter(({ id }) => reach.has(id));
      return accounts.length > 0 ? viewOf(state, { ...connection, accounts }) : [];
    });
    return pageOf(views, page);
  }

  @Delete(':id')
  @Endpoint({
    access: 'manage_connections',
    summary: "Disconnect, and cancel the accounts' waiting approvals",
  })
  disconnect(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.connections.disconnect(caller, id);
  }
}
