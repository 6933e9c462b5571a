import { deadlineMsOf } from '#libs/gate';
import { HOUR_MS } from '#libs/kernel';
import type { WithChannels } from '../channels/channels.slice.js';

interface Reminder {
  readonly approvalId: string;
  readonly dueAtMs: number;
}

/** One for each pending approval: an hour before it expires, or when a quarter of its time is left. */
export function* remindersOwed({ channels, approvals }: WithChannels): Iterable<Reminder> {
  const listener = channels.all.find(
    ({ paused, topics }) => !paused && topics.includes('reminders'),
  );
  if (!listener) return;
  for (const approval of approvals.open.values()) {
    const { id, status, requestedAtMs } = approval;
    if (status !== 'pending' || channels.told.has(id)) continue;
    const expiresAtMs = deadlineMsOf(approval);
    const dueAtMs = expiresAtMs - Math.min(HOUR_MS, Math.ceil((expiresAtMs - requestedAtMs) / 4));
    if (dueAtMs >= listener.addedAtMs) yield { approvalId: id, dueAtMs };
  }
}
