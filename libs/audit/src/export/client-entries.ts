import {
  accountsNamedIn,
  type ApprovalEvent,
  type CallEvent,
  isApprovalEvent,
  isReversalEvent,
  lanesOf,
} from '#libs/gate';
import {
  belongsWithin,
  confinementOf,
  type KeyScope,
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

  /** It must be shown every event, in order. */
  admits(event: Recorded): boolean {
    const { theirIds } = this;
    if (event.type === 'KeyCreated') this.noteKey(event.data as { keyId: string; scope: KeyScope });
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

  private noteKey({ keyId, scope }: { keyId: string; scope: KeyScope }): void {
    if (belongsWithin(confinementOf(scope), this.clientIds)) this.confinedKeyIds.add(keyId);
  }

  private isTheirCall({ keyId, args, clientId = '' }: Accepted): boolean {
    const named = accountsNamedIn(args);
    if (named.length > 0 && !reaches(this.reach, named)) return false;
    if (this.isReaderLimited && !this.confinedKeyIds.has(keyId)) return false;
    return this.clientIds.includes(clientId) || (named.length > 0 && !args?.clients);
  }
}
