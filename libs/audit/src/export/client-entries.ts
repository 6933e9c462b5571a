import {
  accountsNamedIn,
  type ApprovalEvent,
  type CallEvent,
  isApprovalEvent,
  isReversalEvent,
  type EarlierApproval,
  type KnownKey,
  lanesOf,
} from '#libs/gate';
import {
  belongsWithin,
  type Reach,
  reaches,
  reachOfClients,
  type WithAccess,
} from '#libs/identity';
import type { Recorded } from '#libs/kernel';
import type { Subjects } from './entries.js';

type Accepted = Extract<CallEvent, { type: 'CallAccepted' }>['data'];

/**
 * Picks out of a log the calls and approvals that concern these clients alone, and no other event.
 * As in the inbox, an account's history goes with the account.
 */
export class ClientEntries {
  private readonly theirIds = new Set<Subjects['callId']>();
  private readonly reach: Reach;
  private readonly confinedKeyIds = new Set<string>();

  constructor(
    state: WithAccess,
    private readonly clientIds: readonly string[],
    /** The reader may know of no other client, which the calls of a wider key can mention. */
    private readonly isReaderLimited = false,
  ) {
    this.reach = reachOfClients(state, clientIds);
  }

  /** Tells it of the keys, and of approvals that began before the reading starts. */
  startWith(keys: readonly KnownKey[], approvals: readonly EarlierApproval[]): void {
    for (const { id, clientIds } of keys) {
      if (belongsWithin(clientIds ?? undefined, this.clientIds)) this.confinedKeyIds.add(id);
    }
    for (const { id, lanes } of approvals) if (reaches(this.reach, lanes)) this.theirIds.add(id);
  }

  /** It must be shown every event from there on, in order. */
  admits(event: Recorded): boolean {
    const { theirIds } = this;
    const { type, data } = event as Recorded<CallEvent | ApprovalEvent>;
    const { callId, approvalId } = data as Subjects;
    const opens = (id: string, isTheirs: boolean): boolean => isTheirs && !!theirIds.add(id);
    if (type === 'CallAccepted') return opens(data.callId, this.isTheirCall(data));
    const endsTheirCall = theirIds.delete(callId);
    if (type === 'ApprovalRequested') {
      return opens(data.approvalId, reaches(this.reach, lanesOf(data)));
    }
    if (endsTheirCall) return true;
    // An approval is not forgotten at its end, since its revert or undo comes later.
    return theirIds.has(approvalId) && (isApprovalEvent(event) || isReversalEvent(event));
  }

  private isTheirCall({ keyId, args, clientId = '' }: Accepted): boolean {
    const named = accountsNamedIn(args);
    if (named.length > 0 && !reaches(this.reach, named)) return false;
    if (this.isReaderLimited && !this.confinedKeyIds.has(keyId)) return false;
    return this.clientIds.includes(clientId) || (named.length > 0 && !args?.clients);
  }
}
