import { columnsOf } from '#libs/database';
import type { Projection } from '#libs/event-store';
import { isApprovalEvent } from './approval.events.js';
import { type Approval, evolveApproval } from './approval.rules.js';

export const inboxProjection: Projection = {
  name: 'inbox',

  async apply(sql, tenantId, allEvents) {
    const events = allEvents.filter(isApprovalEvent);
    if (events.length === 0) return;
    const rows = await sql.query<{ approval: Approval }>(
      'SELECT approval FROM approvals WHERE tenant_id = $1 AND id = ANY($2)',
      [tenantId, [...new Set(events.map((event) => event.data.approvalId))]],
    );
    const byId = new Map(rows.map(({ approval }) => [approval.id, approval]));
    for (const event of events) {
      const { approvalId } = event.data;
      byId.set(approvalId, evolveApproval(byId.get(approvalId), event));
    }
    const approvals = [...byId.values()];
    await sql.query(
      `INSERT INTO approvals (tenant_id, id, revision, key_id, status, approval)
       SELECT $1, * FROM ROWS FROM (
         unnest($2::text[]), unnest($3::bigint[]), unnest($4::text[]), unnest($5::text[]),
         json_array_elements($6::json))
       ON CONFLICT (tenant_id, id) DO UPDATE
         SET status = excluded.status, approval = excluded.approval`,
      [
        tenantId,
        ...columnsOf(approvals, ['id', 'revision', 'keyId', 'status']),
        JSON.stringify(approvals),
      ],
    );
  },
};
