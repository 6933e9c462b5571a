import { randomUUID } from 'node:crypto';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import { BrokenChainError, type Decided, EventStore } from '#libs/event-store';
import { Endpoint, IdParam, idSchema } from '#libs/http';
import { CurrentCaller, limitOf } from '#libs/identity';
import {
  amountSchema,
  notFound,
  orThrow,
  type Page,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  Refusal,
  RefusalError,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { seesRun } from './reach.rules.js';
import { RunStream } from './run-stream.js';
import {
  type RunDetail,
  runDetailSchema,
  runSchema,
  type RunView,
  timelineOf,
  viewOf,
} from './run.view.js';
import { runsProjection } from './runs.projection.js';
import type { RunRecord, RunsTenant } from './runs.state.js';
import { cancelRun, type RunRequest, startRun } from './start.rules.js';

const DAMAGED = new Refusal(503, 'log_damaged', "This run's stream does not match the log.");

const requestSchema = z.strictObject({
  task: z.string().trim().min(1, 'must say what to do').max(20_000),
  keyId: idSchema.describe('The run has the permissions of this key.'),
  endpointId: idSchema.optional().describe('May be left out if there is only one.'),
  maxSteps: z.int().min(1).max(200).default(25).describe('Replies of the model.'),
  maxTokens: z.int().min(1).max(100_000_000).default(500_000).describe('Input and output.'),
  maxFees: amountSchema.optional().describe('In the billing currency. The default is 200 reads.'),
});

@Controller('v1/runs')
export class RunsController {
  constructor(
    private readonly tenants: Tenants<RunsTenant>,
    private readonly database: Database,
    private readonly store: EventStore,
  ) {}

  @Post()
  @Endpoint({
    access: 'own_keys',
    admitsLimited: true,
    summary: 'Start an agent run',
    response: runSchema,
    status: 201,
  })
  async start(
    @CurrentCaller() caller: Caller,
    @Body({ schema: requestSchema }) request: RunRequest,
  ): Promise<RunView> {
    const id = randomUUID();
    const decided = await this.tenants.decide(caller, (state, nowMs) =>
      startRun(state, caller.actor, id, request, nowMs),
    );
    return this.after(caller, decided, id);
  }

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List runs, newest first',
    response: pageSchema(runSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<RunView>> {
    const state = await this.tenants.read(tenantId);
    await this.tenants.caughtUp(runsProjection, tenantId);
    const rows = await this.database.query<{ revision: string; run: RunRecord }>(
      `SELECT revision, run FROM runs WHERE tenant_id = $1 AND revision < $2
         AND ($4::text[] IS NULL OR (run->'clientIds')::jsonb <@ to_jsonb($4::text[]))
       ORDER BY revision DESC LIMIT $3`,
      [tenantId, ...newestFirst(page), limitOf(state, actor)],
    );
    const { items, nextCursor } = pageOfRows(rows, page, ({ run }) => run);
    const seen = items.filter((run) => seesRun(state, actor, run));
    return { items: seen.map((run) => viewOf(state, run)), nextCursor };
  }

  @Get(':id')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'Get a run with its timeline',
    response: runDetailSchema,
  })
  async show(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<RunDetail> {
    const { tenantId } = caller;
    const state = await this.tenants.read(tenantId);
    const run = await this.find(caller, state, id);
    const stream = new RunStream(this.store, tenantId, id);
    const steps = await stream.load(run.anchor).catch((cause: unknown) => {
      throw cause instanceof BrokenChainError ? new RefusalError(DAMAGED, { cause }) : cause;
    });
    const vouchedFor = steps.slice(0, (run.anchor?.revision ?? -1) + 1);
    return { ...viewOf(state, run), ...timelineOf(vouchedFor) };
  }

  @Post(':id/cancel')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'Cancel a run, and withdraw its unsent approvals',
    response: runSchema,
  })
  async cancel(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<RunView> {
    const decided = await this.tenants.decide(caller, (state) =>
      cancelRun(state, caller.actor, id),
    );
    return this.after(caller, decided, id);
  }

  private async after(
    caller: Caller,
    { state, reply }: Decided<RunsTenant, undefined>,
    id: string,
  ): Promise<RunView> {
    orThrow(reply);
    return viewOf(state, await this.find(caller, state, id));
  }

  private async find(
    { tenantId, actor }: Caller,
    state: RunsTenant,
    id: string,
  ): Promise<RunRecord> {
    const run = state.runs.open.get(id) ?? (await this.stored(tenantId, id));
    return orThrow(run && seesRun(state, actor, run) ? run : notFound('run'));
  }

  private async stored(tenantId: string, id: string): Promise<RunRecord | undefined> {
    await this.tenants.caughtUp(runsProjection, tenantId);
    const [row] = await this.database.query<{ run: RunRecord }>(
      'SELECT run FROM runs WHERE tenant_id = $1 AND id = $2',
      [tenantId, id],
    );
    return row?.run;
  }
}
