import type { Projection } from '#libs/event-store';
import { recordActivity } from '../activity/record-activity.js';
import { aftermathIdOf, withAftermath } from '../reversals/aftermath.rules.js';
import { isReversalEvent } from '../reversals/reversal.events.js';
import { isApprovalEvent } from './approval.events.js';
import { type Approval, evolveApproval } from './approval.rules.js';
import { everLanesOf } from './reach.rules.js';

/** What a search of the activity looks through. */
const wordsOf = ({ args, reason, proposal }: Approval): string =>
  [JSON.stringify(args), reason, ...proposal.preview.subjects.map(({ name }) => name)].join(' ');

/** An unset field keeps its place in memory and loses it in JSON, so the order would vary by page. */
const withFieldsInOrder = (approval: Approval): object =>
  Object.fromEntries(Object.entries(approval).sort(([a], [b]) => (a < b ? -1 : 1)));

export const inboxProjection: Projection = {
  name: 'inbox',
  tables: ['approvals', 'gate_steps', 'key_names'],

  async apply(sql, tenantId, allEvents) {
    await recordActivity(sql, tenantId, allEvents);
    const events = allEvents.filter((event) => isApprovalEvent(event) || isReversalEvent(event));
    if (events.length === 0) return;
    // Backwards, so that an approval that begins in this page is not looked up.
    const earlierIds = new Set<string>();
    for (const event of events.toReversed()) {
      const { approvalId } = event.data;
      earlierIds.add(approvalId).add(aftermathIdOf(event) ?? approvalId);
      if (event.type === 'ApprovalRequested') earlierIds.delete(approvalId);
    }
    const rows = await sql.query<{ approval: Approval }>(
      'SELECT approval FROM approvals WHERE tenant_id = $1 AND id = ANY($2)',
      [tenantId, [...earlierIds]],
    );
    const byId = new Map(rows.map(({ approval }) => [approval.id, approval]));
    for (const event of events) {
      const change = byId.get(aftermathIdOf(event) ?? '');
      if (change) byId.set(change.id, withAftermath(change, event));
      if (!isApprovalEvent(event)) continue;
      const { approvalId } = event.data;
      byId.set(approvalId, evolveApproval(byId.get(approvalId), event));
    }
    const changed = [...byId.values()].map((approval) => ({
      id: approval.id,
      revision: approval.revision,
      key_id: approval.keyId,
      lane: approval.proposal.lane,
      lanes: everLanesOf(approval),
      status: approval.status,
      ended_revision: approval.result?.revision,
      ended_at_ms: approval.result?.atMs,
      approval: withFieldsInOrder(approval),
      tool: approval.tool,
      words: wordsOf(approval),
    }));
    await sql.query(
      `INSERT INTO approvals
       SELECT $1, id, revision, key_id, lane, status, ended_revision, ended_at_ms, approval, lanes,
         tool, words
       FROM json_populate_recordset(NULL::approvals, $2)
       ON CONFLICT (tenant_id, id) DO UPDATE SET (status, ended_revision, ended_at_ms, approval, words) =
         (excluded.status, excluded.ended_revision, excluded.ended_at_ms, excluded.approval,
          excluded.words)`,
      [tenantId, JSON.stringify(changed)],
    );
  },
};
