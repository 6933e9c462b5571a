import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import { Endpoint } from '#libs/http';
import { CurrentCaller, limitOf } from '#libs/identity';
import {
  type Page,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { searchFloor } from '../activity/search-floor.js';
import { accountsWithin, callsWithin, keysWithin } from '../activity/within-limit.js';
import { inboxProjection } from '../approvals/inbox.projection.js';
import type { GateState } from '../gate.state.js';
import { CALL_STATUSES, type CallRow, callsProjection } from './calls.projection.js';

const callSchema = z.object({
  id: z.string(),
  keyId: z.string(),
  tool: z.string(),
  args: z.record(z.string(), z.unknown()).nullable(),
  status: z.enum(CALL_STATUSES),
  code: z.string().nullable().describe('Why it was refused or failed.'),
  approvalId: z.string().nullable(),
  resultDigest: z.string().nullable().describe("SHA-256 of a read's result as JSON."),
  resultBytes: z.int().nullable(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
});

const newest = (calls: string): string => `(SELECT * FROM (${calls}) AS call
  WHERE revision < $2 AND revision >= $4 ORDER BY revision DESC LIMIT $3)`;

const PAGE = `SELECT revision, to_json(call) AS call
  FROM ${newest(callsWithin('$5', '$6').map(newest).join(' UNION ALL '))} AS call
  ORDER BY revision DESC`;

@Controller('v1/calls')
export class CallsController {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly database: Database,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List tool calls, newest first. A short page can have a next one',
    response: pageSchema(callSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<z.infer<typeof callSchema>>> {
    await this.tenants.caughtUp(callsProjection, tenantId);
    const state = await this.tenants.read(tenantId);
    const limit = limitOf(state, actor);
    if (limit) await this.tenants.caughtUp(inboxProjection, tenantId);
    const [before, count] = newestFirst(page);
    const floor = limit ? await searchFloor(this.database, tenantId, before, 'indexed') : 0;
    const within = [accountsWithin(state, limit), await keysWithin(this.database, tenantId, limit)];
    const rows = await this.database.query<{ revision: string; call: CallRow }>(PAGE, [
      tenantId,
      before,
      count,
      floor,
      ...within,
    ]);
    const { items, nextCursor } = pageOfRows(rows, page, ({ call }) => ({
      id: call.id,
      keyId: call.key_id,
      tool: call.tool,
      args: call.args,
      status: call.status,
      code: call.code ?? null,
      approvalId: call.approval_id ?? null,
      resultDigest: call.result_digest ?? null,
      resultBytes: call.result_bytes ?? null,
      startedAt: toTimestamp(call.started_at_ms),
      endedAt: call.ended_at_ms ? toTimestamp(call.ended_at_ms) : null,
    }));
    return { items, nextCursor: nextCursor ?? (floor > 0 ? String(floor) : null) };
  }
}
