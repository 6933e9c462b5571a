import { Controller, Get, Query } from '@nestjs/common';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import { Endpoint } from '#libs/http';
import { CurrentCaller, filteredLimitOf, type WithAccess } from '#libs/identity';
import { type Page, pageSchema, toTimestamp } from '#libs/kernel';
import { type Caller, TenantHistory, Tenants } from '#libs/tenant';
import { inboxProjection } from '../approvals/inbox.projection.js';
import { callsProjection } from '../calls/calls.projection.js';
import {
  type ActivityItem,
  type ActivityQuery,
  activityQuerySchema,
  activitySchema,
} from './activity.schema.js';
import { searchFloor } from './search-floor.js';
import { wordPatterns } from './search.rules.js';
import { accountsWithin, callsWithin, keysWithin } from './within-limit.js';

type Row = Omit<ActivityItem, 'id' | 'at'> & { revision: string; at_ms: number };

const aboutApproval = (what: string): string => `CASE WHEN approval_id IS NOT NULL THEN
  (SELECT ${what} FROM approvals WHERE tenant_id = $1 AND id = approval_id) END`;

const asEntries = (
  calls: string,
): string => `SELECT revision, started_at_ms AS at_ms, 'call' AS kind, status, NULL::json AS actor,
    key_id, tool, args, NULL AS note, code, ended_at_ms - started_at_ms AS duration_ms, approval_id,
    ${aboutApproval('words')} AS words
  FROM (${calls}) AS call`;

const DECISIONS = `SELECT step.revision, at_ms, 'decision' AS kind, decision AS status, actor,
    key_id, tool, NULL::json AS args,
    coalesce(facts->>'note', facts->>'message') AS note, NULL AS code, NULL::bigint AS duration_ms, approval_id,
    words
  FROM gate_steps AS step LEFT JOIN approvals ON approvals.tenant_id = $1 AND id = approval_id
  WHERE step.tenant_id = $1 AND decision IS NOT NULL
    AND ($12::text[] IS NULL OR lanes <@ $12::text[])`;

const KEY_NAME = '(SELECT name FROM key_names WHERE tenant_id = $1 AND id = key_id)';
const SUBJECTS = "approval#>'{proposal,preview,subjects}'";
const CHANGES = "approval#>'{proposal,preview,changes}'";

const matching = (entries: string): string => `(
  SELECT revision, at_ms, kind, status, actor, key_id, tool, args, note, code, duration_ms, approval_id
  FROM (${entries}) AS entry
  LEFT JOIN key_names AS key ON key.tenant_id = $1 AND key.id = key_id
  WHERE revision < $2 AND revision >= $4
    AND ($5::text IS NULL OR kind = $5) AND ($6::text IS NULL OR status = $6)
    AND ($7::text IS NULL OR key_id = $7) AND ($8::text IS NULL OR tool = $8)
    AND ($9::bigint IS NULL OR at_ms >= $9) AND ($10::bigint IS NULL OR at_ms < $10)
    AND (cardinality($11::text[]) = 0 OR concat_ws(' ', tool, key.name, args, note, code, approval_id,
      words) COLLATE "C" ~ ALL($11))
  ORDER BY revision DESC LIMIT $3)`;

const ENTRIES = [...callsWithin('$12', '$13').map(asEntries), DECISIONS];

const PAGE = `SELECT revision, at_ms::float8, kind, status, tool, note, code,
    CASE kind WHEN 'call' THEN args ELSE ${aboutApproval("approval->'args'")} END AS args,
    duration_ms::int AS "durationMs",
    coalesce(actor, json_build_object('kind', 'key', 'id', key_id)) AS actor,
    CASE WHEN key_id IS NOT NULL THEN json_build_object('id', key_id, 'name', ${KEY_NAME}) END AS key,
    coalesce(args->>'reason', ${aboutApproval("approval->>'reason'")}) AS reason,
    ${aboutApproval(`json_build_object('id', id, 'status', status,
      'summary', approval#>'{proposal,preview,summary}', 'subjects', ${SUBJECTS},
      'change', CASE WHEN json_array_length(${CHANGES}) = 1 THEN ${CHANGES}->0 END)`)} AS approval
  FROM (${ENTRIES.map(matching).join(' UNION ALL ')} ORDER BY revision DESC LIMIT $3) AS page
  ORDER BY revision DESC`;

@Controller('v1/activity')
export class ActivityController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly database: Database,
    private readonly history: TenantHistory,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List every call and decision, newest first. A short page can have a next one',
    response: pageSchema(activitySchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: activityQuerySchema }) query: ActivityQuery,
  ): Promise<Page<ActivityItem>> {
    await Promise.all(
      [callsProjection, inboxProjection].map((each) => this.tenants.caughtUp(each, tenantId)),
    );
    const { kind, status, keyId, tool, from, to, search = '' } = query;
    const times = [from, to].map((time) => (time ? Date.parse(time) : undefined));
    const { first, last } = await this.history.revisionsBetween(tenantId, ...times);
    const [cursor, limit] = newestFirst(query);
    const before = Math.min(Number(cursor), last + 1);
    const patterns = wordPatterns(search);
    const how = status || patterns.length > 0 ? 'scanned' : 'indexed';
    const floor = Math.max(first, await searchFloor(this.database, tenantId, before, how));
    const state = await this.tenants.read(tenantId);
    const clients = filteredLimitOf(state, actor, query.clientId);
    const within = [
      accountsWithin(state, clients),
      await keysWithin(this.database, tenantId, clients),
    ];
    const filters = [kind, status, keyId, tool, ...times, patterns, ...within];
    const rows = await this.database.query<Row>(PAGE, [tenantId, before, limit, floor, ...filters]);
    const { items, nextCursor } = pageOfRows(rows, query, ({ revision, at_ms, ...item }) => ({
      id: revision,
      at: toTimestamp(at_ms),
      ...item,
    }));
    return { items, nextCursor: nextCursor ?? (floor > first ? String(floor) : null) };
  }
}
