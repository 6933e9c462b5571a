import { type Approval, evolveApproval, isApprovalEvent, policySlice } from '#libs/gate';
import { accessSlice } from '#libs/identity';
import type { Recorded, Slice } from '#libs/kernel';
import { ledgerSlice } from '#libs/ledger';

const evolved = <State>(slice: Slice<State>, state: State, event: Recorded): State =>
  slice.evolve(state, event);

/** What the events so far have established. It holds only what is in force or open. */
export class Known {
  access = accessSlice.initialState;
  ledger = ledgerSlice.initialState;
  policy = policySlice.initialState;
  readonly openApprovals = new Map<string, Approval>();
  /** Of the last restore from a backup. */
  restoredAtRevision = -1;
  isWatchOn = false;

  see(event: Recorded): void {
    this.access = evolved(accessSlice, this.access, event);
    this.ledger = evolved(ledgerSlice, this.ledger, event);
    this.policy = evolved(policySlice, this.policy, event);
    if (event.type === 'TenantRestored') this.restoredAtRevision = event.revision;
    if (event.type === 'WatchSet') this.isWatchOn = (event.data as { enabled: boolean }).enabled;
    if (!isApprovalEvent(event)) return;
    const { approvalId } = event.data;
    const approval = evolveApproval(this.openApprovals.get(approvalId), event);
    if (approval.result) this.openApprovals.delete(approvalId);
    else this.openApprovals.set(approvalId, approval);
  }
}
