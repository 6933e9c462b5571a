import type { JsonObject, Recorded, SentenceCode } from '#libs/kernel';
import { isPlan, itemsDropped, type PlanProgress, progressOf } from '../plans/plan.rules.js';
import type { Aftermath } from '../reversals/reversal.events.js';
import {
  type ApprovalEvent,
  type ApprovalRequest,
  type ApprovalResult,
  ENDINGS,
  type Grant,
  type Narrowed,
  type StoredProposal,
} from './approval.events.js';

export const STATUSES = ['pending', 'approved', 'executing', 'unknown', ...ENDINGS] as const;
export type Status = (typeof STATUSES)[number];

interface Verdict extends Grant {
  readonly outcome: 'approved' | 'rejected';
  /** The decision tokens and chat links through which it was approved, if any. */
  readonly delegationIds?: readonly string[];
  readonly atMs: number;
}

interface Claim {
  readonly id: string;
  /** Set once `sending` is committed. From then on the write may have left. */
  readonly settleAtMs?: number;
  readonly narrowedTo?: Narrowed;
  readonly checks: number;
}

/** Plain JSON, since the inbox stores it as it is. */
export type Approval = ApprovalRequest & {
  readonly id: string;
  /** Of the event that requested it, which orders the inbox. */
  readonly revision: number;
  readonly requestedAtMs: number;
  readonly status: Status;
  readonly version: number;
  readonly edits: readonly { memberId: string; atMs: number; note: string | null }[];
  /** What the agent asked for, once a person has changed it. */
  readonly originalArgs?: JsonObject;
  readonly originalProposal?: StoredProposal;
  /** Who last gave the first of two approvals to this version. Read it with `voterOn`. */
  readonly voterId?: string;
  readonly voterDelegationId?: string;
  readonly decision?: Verdict;
  /** For a plan, once an item has been dropped or has started. */
  readonly progress?: PlanProgress;
  /** A restore lost what became of this plan, or of this item of one. */
  readonly isForgotten?: true;
  readonly attempts: number;
  readonly claim?: Claim;
  /** When the next attempt or check falls due. Null when none is planned. */
  readonly dueAtMs: number | null;
  /** What went wrong with the last attempt, while the approval is open. */
  readonly setback?: string;
  readonly setbackCode?: SentenceCode;
  readonly undo?: Aftermath['undo'];
  readonly revert?: Aftermath['revert'];
  readonly result?: ApprovalResult & {
    readonly atMs: number;
    readonly revision: number;
    readonly memberId: string | null;
    /** Set if it succeeded in part. */
    readonly missedTargets?: readonly string[];
  };
};

export const hasEnded = ({ result }: Approval): boolean => result !== undefined;

/** Not yet in a worker's hands, so it can still be stopped. */
export const isWaiting = ({ status }: Approval): boolean =>
  status === 'pending' || status === 'approved';

/** `sending` is committed, so the write may have left. */
export const wasSent = ({ claim }: Approval): boolean => claim?.settleAtMs !== undefined;

/** The plan and the targets that `sending` committed to. */
export const whatWasSent = ({ claim, proposal }: Approval): Narrowed =>
  claim?.narrowedTo ?? proposal;

/** Of a write that succeeded, whole or in part. */
export function targetsLanded({ proposal, result }: Approval): string[] {
  const missed = new Set(result?.missedTargets);
  return proposal.targets.filter((target) => !missed.has(target));
}

export const lanesOf = ({ proposal }: Pick<Approval, 'proposal'>): readonly string[] =>
  proposal.lanes ?? [proposal.lane];

/** The members on whose authority it goes. None if the policy granted it. */
export const approversOf = ({ decision }: Approval): string[] =>
  [decision?.coApproverId, decision?.memberId].filter((id) => typeof id === 'string');

/** Grants a new approval, such as a plan's item, on the decision that a person made earlier. */
export function grantUnder({ id, decision }: Approval, approvalId: string): ApprovalEvent {
  if (decision?.outcome !== 'approved' || decision.memberId === null) {
    throw new Error(`No person approved ${id}`);
  }
  const { memberId, coApproverId } = decision;
  const data = { approvalId, memberId, coApproverId, version: 1, under: id };
  return { type: 'ApprovalGranted', data };
}

function missedBy(approval: Approval, unapplied: readonly string[] = []): string[] | undefined {
  if (!approval.claim?.narrowedTo && unapplied.length === 0) return undefined;
  const sent = new Set(whatWasSent(approval).targets);
  return [...approval.proposal.targets.filter((target) => !sent.has(target)), ...unapplied];
}

function evolveOpen(approval: Approval, event: Recorded<ApprovalEvent>): Approval {
  const { type, data, atMs, actor } = event;
  const { claim, version } = approval;
  const delegationId = actor.type === 'member' ? actor.delegationId : undefined;
  switch (type) {
    case 'ApprovalRequested':
      return approval;
    case 'ApprovalEdited':
      return {
        ...approval,
        args: data.args,
        proposal: data.proposal,
        version: version + 1,
        originalArgs: approval.originalArgs ?? approval.args,
        originalProposal: approval.originalProposal ?? approval.proposal,
        voterId: undefined,
        edits: [...approval.edits, { memberId: data.memberId, atMs, note: data.note }],
        ...(isPlan(approval) && {
          progress: {
            outcomes: [],
            dropped: [...progressOf(approval).dropped, ...itemsDropped(approval, data)],
          },
        }),
      };
    case 'ApprovalVoted':
      return { ...approval, voterId: data.memberId, voterDelegationId: delegationId };
    case 'ApprovalGranted': {
      const { memberId, coApproverId, under, asCut } = data;
      const doors = [coApproverId && approval.voterDelegationId, !under && delegationId];
      const delegationIds = doors.filter((id) => typeof id === 'string');
      const decision: Verdict = {
        outcome: 'approved',
        memberId,
        coApproverId,
        under,
        asCut,
        delegationIds: delegationIds.length > 0 ? delegationIds : undefined,
        version,
        atMs,
      };
      return { ...approval, status: 'approved', decision, dueAtMs: atMs };
    }
    case 'ExecutionClaimed':
      return {
        ...approval,
        status: 'executing',
        attempts: approval.attempts + 1,
        claim: { id: data.claimId, checks: 0 },
        dueAtMs: data.leaseUntilMs,
        setback: undefined,
        setbackCode: undefined,
      };
    case 'ExecutionSending': {
      const { claimId: id, settleAtMs, narrowedTo } = data;
      return {
        ...approval,
        claim: { id, settleAtMs, narrowedTo, checks: 0 },
        dueAtMs: data.sendByMs,
      };
    }
    case 'ExecutionDeferred': {
      const { retryAtMs: dueAtMs, message: setback, messageCode: setbackCode } = data;
      return { ...approval, status: 'approved', claim: undefined, dueAtMs, setback, setbackCode };
    }
    case 'ExecutionUnconfirmed':
      return {
        ...approval,
        status: data.isUnknown ? 'unknown' : 'executing',
        claim: claim && { ...claim, checks: claim.checks + 1 },
        dueAtMs: data.checkAtMs,
        setback: data.message,
        ...(data.isForgotten && { isForgotten: true }),
      };
    case 'PlanItemStarted': {
      const progress = { ...progressOf(approval), running: data.item };
      return { ...approval, status: 'executing', dueAtMs: null, progress };
    }
    case 'PlanItemEnded': {
      const { dropped, outcomes } = progressOf(approval);
      const { approvalId: _, ...outcome } = data;
      return { ...approval, progress: { dropped, outcomes: [...outcomes, outcome] } };
    }
    case 'ApprovalEnded': {
      const memberId = actor.type === 'member' ? actor.id : null;
      const missedTargets =
        data.status === 'succeeded' ? missedBy(approval, data.unappliedTargets) : undefined;
      const { code, message, details } = data.result;
      const rejection: Verdict = { outcome: 'rejected', memberId, version, atMs };
      return {
        ...approval,
        status: data.status,
        decision: data.status === 'rejected' ? rejection : approval.decision,
        dueAtMs: null,
        setback: undefined,
        setbackCode: undefined,
        claim: undefined,
        result: { code, message, details, atMs, revision: event.revision, memberId, missedTargets },
      };
    }
  }
}

/** The one fold of an approval's events, shared by the tenant's state and the inbox. */
export function evolveApproval(
  approval: Approval | undefined,
  event: Recorded<ApprovalEvent>,
): Approval {
  if (approval) return evolveOpen(approval, event);
  if (event.type !== 'ApprovalRequested') {
    throw new Error(`${event.type} names approval ${event.data.approvalId}, which is not open`);
  }
  const { approvalId: id, ...request } = event.data;
  // V8 is many times slower at adding a field to a copy than at changing one, so the usual ones are here.
  return {
    id,
    ...request,
    revision: event.revision,
    requestedAtMs: event.atMs,
    status: 'pending',
    version: 1,
    edits: [],
    attempts: 0,
    dueAtMs: null,
    decision: undefined,
    claim: undefined,
    setback: undefined,
    setbackCode: undefined,
    result: undefined,
  };
}
