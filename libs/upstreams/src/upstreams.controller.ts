import { Body, Controller, Delete, Get, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { type GateState, TIERS } from '#libs/gate';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import {
  Clock,
  orThrow,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
} from '#libs/kernel';
import { tenantUrlSchema } from '#libs/outbound';
import { type Caller, Tenants } from '#libs/tenant';
import { headersSchema } from './credentials.js';
import { Registry } from './registry.js';
import { rulesSchema } from './rule-schema.js';
import { NO_UPSTREAM, reviewTool } from './upstream.rules.js';
import { upstreamSchema, type UpstreamView, viewOf } from './upstream.view.js';
import { upstreamsOf } from './upstreams.slice.js';

const newUpstreamSchema = z.strictObject({
  alias: z
    .string()
    .trim()
    .toLowerCase()
    .regex(
      /^[a-z][a-z0-9_-]{0,23}$/,
      'must start with a letter, and be up to 24 Latin letters, digits, _ or -',
    )
    .describe('Agents see each tool as alias_name.'),
  url: tenantUrlSchema,
  headers: headersSchema.optional().describe('Sent with every request, and never shown again.'),
});
const credentialsSchema = newUpstreamSchema.omit({ alias: true }).partial();
const reviewSchema = z.strictObject({
  tier: z.enum(TIERS),
  risk: z.enum(['high', 'normal']).optional().describe('Left out, it stays as it is.'),
  rules: rulesSchema.optional().describe('Replaces them all. Left out, they stay as they are.'),
  digest: z.string().max(64).optional().describe('Of the definition that you read.'),
});

@Controller('v1/upstreams')
export class UpstreamsController {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly registry: Registry,
    private readonly clock: Clock,
  ) {}

  @Post()
  @Endpoint({
    access: 'manage_connections',
    summary: 'Add a remote MCP server. Its tools start as high-risk writes',
    response: upstreamSchema,
    status: 201,
  })
  async add(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newUpstreamSchema })
    { alias, url, headers = {} }: z.infer<typeof newUpstreamSchema>,
  ): Promise<UpstreamView> {
    return this.show(caller, await this.registry.add(caller, alias, { url, headers }));
  }

  @Get()
  @Endpoint({ access: 'view', summary: 'List upstreams', response: pageSchema(upstreamSchema) })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<UpstreamView>> {
    const state = await this.tenants.read(tenantId);
    const upstreams = [...upstreamsOf(state).byId.values()].sort((a, b) =>
      a.alias.localeCompare(b.alias),
    );
    return pageOf(
      upstreams.map((upstream) => viewOf(state, upstream, this.clock.nowMs())),
      page,
    );
  }

  @Get(':id')
  @Endpoint({ access: 'view', summary: 'An upstream and its tools', response: upstreamSchema })
  async show(@CurrentCaller() { tenantId }: Caller, @IdParam() id: string): Promise<UpstreamView> {
    const state = await this.tenants.read(tenantId);
    return viewOf(
      state,
      orThrow(upstreamsOf(state).byId.get(id) ?? NO_UPSTREAM),
      this.clock.nowMs(),
    );
  }

  @Post(':id/refresh')
  @Endpoint({
    access: 'manage_connections',
    summary: 'List its tools again. New and changed ones are held for review',
    response: upstreamSchema,
  })
  async refresh(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<UpstreamView> {
    await this.registry.refresh(caller, id);
    return this.show(caller, id);
  }

  @Put(':id/credentials')
  @Endpoint({
    access: 'manage_connections',
    summary: 'Replace its headers, or its URL within the same origin',
    response: upstreamSchema,
  })
  async replaceCredentials(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: credentialsSchema }) credentials: z.infer<typeof credentialsSchema>,
  ): Promise<UpstreamView> {
    await this.registry.replaceCredentials(caller, id, credentials);
    return this.show(caller, id);
  }

  @Put(':id/tools/:name')
  @Endpoint({
    access: 'manage_policy',
    summary: "Accept a tool's definition, and set its tier, risk and rules",
    response: upstreamSchema,
  })
  async review(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @IdParam('name') name: string,
    @Body({ schema: reviewSchema }) review: z.infer<typeof reviewSchema>,
  ): Promise<UpstreamView> {
    await this.tenants.command(caller, (state) =>
      reviewTool(state, caller.actor, id, name, review),
    );
    return this.show(caller, id);
  }

  @Delete(':id')
  @Endpoint({
    access: 'manage_connections',
    summary: 'Remove an upstream and cancel its waiting approvals',
  })
  remove(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.registry.remove(caller, id);
  }
}
