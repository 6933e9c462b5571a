import type { Projection } from '#libs/event-store';
import { confinementOf, type KeyScope } from '#libs/identity';
import type { EventDraft, Recorded } from '#libs/kernel';
import { stepRowOf } from './steps.rules.js';

type KeyCreated = Recorded<
  EventDraft<'KeyCreated', { keyId: string; name: string; scope: KeyScope }>
>;

const isKeyCreated = (event: Recorded): event is KeyCreated => event.type === 'KeyCreated';

/**
 * Fills `gate_steps`, and `key_names` since state forgets a revoked key. It is a part of the inbox:
 * a projection of its own would move one more checkpoint for every batch of read calls.
 */
export const recordActivity: Projection['apply'] = async (sql, tenantId, events) => {
  const steps = events.map(stepRowOf).filter((step) => step !== undefined);
  if (steps.length > 0) {
    await sql.query(
      `INSERT INTO gate_steps
       SELECT $1, revision, approval_id, at_ms, type, actor, facts, decision
       FROM json_populate_recordset(NULL::gate_steps, $2)`,
      [tenantId, JSON.stringify(steps)],
    );
  }
  for (const { data } of events.filter(isKeyCreated)) {
    await sql.query('INSERT INTO key_names VALUES ($1, $2, $3, $4)', [
      tenantId,
      data.keyId,
      data.name,
      confinementOf(data.scope),
    ]);
  }
};
