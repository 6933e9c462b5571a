import { Body, Controller, Get, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Interaction, InteractionResults } from 'oidc-provider';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import {
  ApiKeys,
  CurrentCaller,
  keyClientSchema,
  keyTermsOf,
  newKeySchema,
  visibleKeys,
  type WithAccess,
} from '#libs/identity';
import {
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  Refusal,
  RefusalError,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { AuthorizationServer } from './authorization-server.js';
import { grantIdOf, Grants } from './grants.js';
import { Records } from './records.js';

const NO_SUCH_REQUEST = new Refusal(
  404,
  'oauth_request_not_found',
  'This request has expired, was answered, or began in another browser. Start again from the app that you are connecting.',
);

const answeredSchema = z.object({ url: z.string().describe('Send the browser there.') });
const grantSchema = z.object({
  keyId: z.string(),
  renewedAt: z.iso
    .datetime()
    .nullable()
    .describe('When the client last took tokens. Null if it holds none that works.'),
});

type Answered = z.infer<typeof answeredSchema>;
type KeyClient = z.infer<typeof keyClientSchema>;

@Controller('v1/oauth')
export class ConsentController {
  constructor(
    private readonly server: AuthorizationServer,
    private readonly records: Records,
    private readonly grants: Grants,
    private readonly apiKeys: ApiKeys,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

  @Get('requests/:id')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The client that asks to connect',
    response: keyClientSchema,
  })
  async describe(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
    @IdParam() id: string,
  ): Promise<KeyClient> {
    return this.clientOf(await this.openRequest(request, reply, id));
  }

  @Post('requests/:id/allow')
  @Endpoint({
    access: 'own_keys',
    admitsLimited: true,
    summary: 'Let the client in, under a new key',
    response: answeredSchema,
  })
  async allow(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: newKeySchema }) body: z.infer<typeof newKeySchema>,
  ): Promise<Answered> {
    const asked = await this.openRequest(request, reply, id);
    const client = await this.clientOf(asked);
    const { keyId, memberId } = await this.apiKeys.grant(caller, { ...keyTermsOf(body), client });
    const key = { tenantId: caller.tenantId, keyId };
    try {
      await this.records.vouchForClient(client.id);
      const consent = { grantId: grantIdOf(key) };
      return await this.answer(asked, { login: { accountId: memberId, remember: false }, consent });
    } catch (error) {
      await this.grants.end(key);
      throw error;
    }
  }

  @Post('requests/:id/deny')
  @Endpoint({ access: 'own_login', summary: 'Turn the client away', response: answeredSchema })
  async deny(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
    @IdParam() id: string,
  ): Promise<Answered> {
    const asked = await this.openRequest(request, reply, id);
    return this.answer(asked, { error: 'access_denied', error_description: 'The member said no.' });
  }

  @Get('grants')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List the keys of connected clients. Revoking one disconnects it',
    response: pageSchema(grantSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<z.infer<typeof grantSchema>>> {
    const keys = visibleKeys(await this.tenants.read(tenantId), actor);
    const renewals = await this.records.renewalsMs(tenantId);
    const grants = keys
      .flatMap(({ client, keyId }) => (client ? keyId : []))
      .toSorted()
      .map((keyId) => {
        const atMs = renewals.get(keyId);
        return { keyId, renewedAt: atMs === undefined ? null : toTimestamp(atMs) };
      });
    return pageOf(grants, page);
  }

  /**
   * Only the browser that began a request has its cookie. Without that check, a stranger could begin
   * one in a trusted client's name, send the page to a member, and collect the code themselves.
   */
  private async openRequest(
    request: FastifyRequest,
    reply: FastifyReply,
    id: string,
  ): Promise<Interaction> {
    const provider = await this.server.provider();
    const asked = await provider.interactionDetails(request.raw, reply.raw).catch((error) => {
      if (error instanceof Error && error.name === 'SessionNotFound') return undefined;
      throw error;
    });
    if (asked?.uid !== id || asked.result) throw new RefusalError(NO_SUCH_REQUEST);
    return asked;
  }

  private async clientOf({ params }: Interaction): Promise<KeyClient> {
    const { Client } = await this.server.provider();
    const client = await Client.find(String(params['client_id'])).catch((error) => {
      if (error instanceof Error && error.name === 'InvalidClient') return undefined;
      throw error;
    });
    if (!client) throw new RefusalError(NO_SUCH_REQUEST);
    const { href: redirectUri } = new URL(String(params['redirect_uri']));
    return { id: client.clientId, name: client.clientName ?? null, redirectUri };
  }

  private async answer(asked: Interaction, result: InteractionResults): Promise<Answered> {
    const isFirst = await this.records.markUsed('Interaction', asked.uid);
    if (!isFirst) throw new RefusalError(NO_SUCH_REQUEST);
    asked.result = result;
    await asked.persist();
    return { url: asked.returnTo };
  }
}
