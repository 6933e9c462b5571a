import { money, type Recorded } from '#libs/kernel';
import { type Posting, POSTING_KINDS, postingOf } from '#libs/ledger';
import type { Subjects } from '../export/entries.js';
import type { Known } from './known.rules.js';

const ENDS_A_CALL = new Set(['CallCompleted', 'CallFailed', 'CallRepeated', 'ApprovalEnded']);

/** The call whose fee an event may move, if it is about one. */
function callOf({ openApprovals }: Known, { data }: Recorded): Subjects['callId'] {
  const { callId, approvalId } = data as Subjects;
  return callId ?? openApprovals.get(approvalId ?? '')?.callId;
}

const isWorkUndone = ({ type, data }: Recorded): boolean =>
  type === 'ApprovalEnded'
    ? (data as { status: string }).status !== 'succeeded'
    : type === 'CallFailed' || type === 'CallRepeated';

function faultInReservation(
  state: Known,
  event: Recorded,
  { kind, micros, reservationId, leavesMicros = '0' }: Posting,
): string | undefined {
  const { ledger } = state;
  const shown = (amount: bigint): string => Object.values(money(amount, ledger.currency)).join(' ');
  const amount = BigInt(micros);
  if (reservationId === undefined) return `its ${kind} names no reservation`;
  const held = ledger.reservationsMicros.get(reservationId);
  if (kind === 'reserve') {
    if (held !== undefined) return `it reserves a second fee for call ${reservationId}`;
    const { available } = ledger.balancesMicros;
    if (amount > available) {
      return `it overdraws the balance: it reserves ${shown(amount)} of ${shown(available)}`;
    }
  } else if (held === undefined) {
    return `it ${kind}s reservation ${reservationId}, which was never made or has already ended`;
  } else if (!/^\d+$/.test(leavesMicros) || amount + BigInt(leavesMicros) !== held) {
    return `it ${kind}s ${shown(amount)}, but ${shown(held)} was reserved`;
  }
  if ((callOf(state, event) ?? reservationId) !== reservationId) {
    return "it moves another call's fee";
  }
  return kind === 'capture' && isWorkUndone(event)
    ? 'it charges for work that did not happen'
    : undefined;
}

/** Why an event breaks the books, given the state before it. A reversal may overdraw; a call not. */
export function faultInBooks(state: Known, event: Recorded): string | undefined {
  const posting = postingOf(event);
  if (!posting) {
    const isHeld =
      ENDS_A_CALL.has(event.type) &&
      state.ledger.reservationsMicros.has(callOf(state, event) ?? '');
    return isHeld ? 'it ends a call and leaves its fee reserved' : undefined;
  }
  const { kind, micros, reservationId } = posting;
  if (!POSTING_KINDS.includes(kind) || typeof micros !== 'string' || !/^\d+$/.test(micros)) {
    return 'its posting has an unknown kind, or an amount that is not whole micros';
  }
  if (kind !== 'credit' && kind !== 'reverse') return faultInReservation(state, event, posting);
  return reservationId === undefined ? undefined : `its ${kind} names a reservation`;
}
