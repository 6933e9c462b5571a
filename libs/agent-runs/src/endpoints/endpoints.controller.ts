import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Rule } from '#libs/event-store';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import {
  notFound,
  orThrow,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  Refusal,
  toTimestamp,
} from '#libs/kernel';
import { tenantUrlSchema } from '#libs/outbound';
import { type Caller, Tenants } from '#libs/tenant';
import type { RunsTenant } from '../runs/runs.state.js';
import { addEndpoint, changeEndpoint, removeEndpoint } from './endpoint.rules.js';
import { type ModelEndpoint, PROTOCOL_NAMES } from './endpoints.slice.js';
import { ModelKeys } from './model-keys.js';

const fields = {
  name: z.string().trim().min(1).max(100),
  model: z.string().trim().min(1).max(200).describe("The provider's name for the model."),
  apiKey: z
    .string()
    .trim()
    .max(4_000)
    .transform((key) => key.replace(/^Bearer +/i, ''))
    .refine(
      (key) => /^[!-~]+$/.test(key),
      'must be the key alone, in Latin characters and no spaces',
    )
    .describe('It is encrypted, and never shown again.'),
  maxOutputTokens: z.int().min(16).max(64_000).describe('For one reply.'),
};
const changeSchema = z.strictObject(fields).partial();
const newEndpointSchema = z.strictObject({
  ...fields,
  protocol: z.enum(PROTOCOL_NAMES),
  url: tenantUrlSchema
    // The URL is recorded in the log, and a query is where some providers put their key.
    .refine((url) => !/[?#]/.test(url), 'must have no query. Give the key as apiKey')
    .transform((url) => url.replace(/\/+$/, ''))
    .describe('The base URL, such as https://api.anthropic.com or https://api.openai.com/v1.'),
  apiKey: fields.apiKey.optional(),
  maxOutputTokens: fields.maxOutputTokens.default(4_096),
});

const endpointSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    protocol: z.enum(PROTOCOL_NAMES),
    url: z.string(),
    model: z.string(),
    maxOutputTokens: z.int(),
    hasApiKey: z.boolean(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: 'ModelEndpoint' });
type EndpointView = z.infer<typeof endpointSchema>;

const viewOf = ({ endpointId, secretId, createdAtMs, ...rest }: ModelEndpoint): EndpointView => ({
  id: endpointId,
  ...rest,
  hasApiKey: secretId !== null,
  createdAt: toTimestamp(createdAtMs),
});

@Controller('v1/model-endpoints')
export class ModelEndpointsController {
  constructor(
    private readonly tenants: Tenants<RunsTenant>,
    private readonly keys: ModelKeys,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List model endpoints',
    response: pageSchema(endpointSchema),
  })
  async list(
    @CurrentCaller() caller: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<EndpointView>> {
    const { modelEndpoints } = await this.tenants.read(caller.tenantId);
    const all = modelEndpoints.valueSeq().sortBy(({ createdAtMs }) => createdAtMs);
    return pageOf(all.map(viewOf).toArray(), page);
  }

  @Post()
  @Endpoint({
    access: 'manage_connections',
    summary: 'Add a model endpoint',
    response: endpointSchema,
    status: 201,
  })
  async add(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newEndpointSchema }) { apiKey, ...terms }: z.infer<typeof newEndpointSchema>,
  ): Promise<EndpointView> {
    const endpointId = randomUUID();
    const secretId = apiKey ? await this.keys.keep(caller.tenantId, apiKey) : null;
    return this.set(caller, endpointId, secretId, (state) =>
      addEndpoint(state, caller.actor, { endpointId, ...terms, secretId }),
    );
  }

  @Patch(':id')
  @Endpoint({
    access: 'manage_connections',
    summary: "Change a model endpoint's name, model or key",
    response: endpointSchema,
  })
  async change(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: changeSchema }) { apiKey, ...change }: z.infer<typeof changeSchema>,
  ): Promise<EndpointView> {
    const secretId = apiKey ? await this.keys.keep(caller.tenantId, apiKey) : null;
    return this.set(caller, id, secretId, (state) =>
      changeEndpoint(state, caller.actor, id, secretId ? { ...change, secretId } : change),
    );
  }

  @Delete(':id')
  @Endpoint({ access: 'manage_connections', summary: 'Remove a model endpoint and end its runs' })
  async remove(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    const unused = await this.tenants.command(caller, (state) =>
      removeEndpoint(state, caller.actor, id),
    );
    await this.keys.forget(caller.tenantId, unused);
  }

  private async set(
    caller: Caller,
    id: string,
    newSecretId: string | null,
    rule: Rule<RunsTenant, string | null>,
  ): Promise<EndpointView> {
    const { reply, state } = await this.tenants.decide(caller, rule);
    await this.keys.forget(caller.tenantId, reply instanceof Refusal ? newSecretId : reply);
    orThrow(reply);
    return viewOf(orThrow(state.modelEndpoints.get(id) ?? notFound('model_endpoint')));
  }
}
