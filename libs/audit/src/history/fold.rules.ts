import { type GateState, gateSlices } from '#libs/gate';
import { accessSlice } from '#libs/identity';
import type { Recorded, TenantState } from '#libs/kernel';
import { ledgerSlice } from '#libs/ledger';
import { tenantAggregate } from '#libs/tenant';

const SLICES = [accessSlice, ledgerSlice, ...gateSlices];
const aggregate = tenantAggregate(SLICES);

export const BEFORE_ANYTHING = aggregate.initialState as object as GateState;

/** The service's own fold, less its memory of repeats, which would grow with a day's writes. */
export function replayEvent(before: GateState, event: Recorded): GateState {
  const after = aggregate.evolve(before as object as TenantState, event) as object as GateState;
  if (after.approvals === before.approvals) return after;
  return { ...after, approvals: { ...after.approvals, repeats: before.approvals.repeats } };
}

/** What a later replay needs of the service's state: not its memory of writes that have ended. */
export function abridgeForReplay(state: TenantState): GateState {
  const kept = Object.fromEntries(SLICES.map(({ name }) => [name, state[name]])) as object;
  const { approvals } = kept as GateState;
  const { repeats, allowanceUse, justEnded } = BEFORE_ANYTHING.approvals;
  return { ...(kept as GateState), approvals: { ...approvals, repeats, allowanceUse, justEnded } };
}
