import { isApprovalEvent, isPlan, itemsOf, type PlanItem } from '#libs/gate';
import type { Recorded } from '#libs/kernel';
import { postingOf } from '#libs/ledger';
import type { Known } from './known.rules.js';

const feesOf = (items: readonly PlanItem[]): bigint =>
  items.reduce((sum, { feeMicros }) => sum + BigInt(feeMicros), 0n);

/** The share of a plan's reservation that the event must end, if it ends or drops items. */
function shareDue(
  { openApprovals }: Known,
  event: Recorded,
): { readonly callId?: string | null; readonly micros: bigint } | undefined {
  if (!isApprovalEvent(event)) return undefined;
  const approval = openApprovals.get(event.data.approvalId);
  if (event.type === 'ApprovalEdited' && approval && isPlan(approval)) {
    const micros = feesOf(itemsOf(approval)) - feesOf(itemsOf(event.data));
    return { callId: approval.callId, micros };
  }
  const origin = approval?.origin;
  if (event.type !== 'ApprovalEnded' || origin?.kind !== 'plan') return undefined;
  const plan = openApprovals.get(origin.approvalId);
  const items = plan ? itemsOf(plan).filter(({ number }) => number === origin.item) : [];
  return { callId: plan?.callId, micros: feesOf(items) };
}

/** A plan reserves its items' fees together. Nothing else may end a reservation in parts. */
export function faultInPlanFees(known: Known, event: Recorded): string | undefined {
  const posting = postingOf(event);
  const due = shareDue(known, event);
  if (due) {
    if (event.type === 'ApprovalEdited' && posting?.kind === 'capture') {
      return 'it charges for items that were dropped';
    }
    const isOwn = !posting || posting.reservationId === due.callId;
    return isOwn && BigInt(posting?.micros ?? 0) === due.micros
      ? undefined
      : "it does not end exactly its items' share of the plan's fee";
  }
  if (posting?.leavesMicros !== undefined) return 'it ends only a part of a fee';
  if (!isApprovalEvent(event)) return undefined;
  const { type, data } = event;
  if (type === 'ApprovalRequested' && isPlan(data)) {
    const held = known.ledger.reservationsMicros.get(data.callId ?? '') ?? 0n;
    return held === feesOf(itemsOf(data)) ? undefined : "its items' fees are not what was reserved";
  }
  const plan = type === 'ApprovalEnded' && known.openApprovals.get(data.approvalId);
  const isCharged = plan && isPlan(plan) && posting?.kind === 'capture';
  return isCharged && data.result.code !== 'settled'
    ? 'it charges for items that did not run'
    : undefined;
}
