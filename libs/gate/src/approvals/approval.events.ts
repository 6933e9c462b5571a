import type { EventDraft, JsonObject, Recorded, SentenceCode } from '#libs/kernel';
import type { Posting } from '#libs/ledger';
import type { RuleUse } from '../own-tools/terms.events.js';
import type { Proposal } from '../tools/tool.js';

export const ENDINGS = [
  'succeeded',
  'failed',
  'stale',
  'rejected',
  'expired',
  'cancelled',
] as const;
export type Ending = (typeof ENDINGS)[number];

export interface StoredProposal extends Omit<Proposal, 'basis' | 'footprint'> {
  readonly basisDigest: string;
}

/** What is sent in place of the approved plan, once some of its targets have gone stale. */
export type Narrowed = Pick<Proposal, 'plan' | 'targets'>;

export interface ApprovalResult {
  /** Why it ended as it did, such as "applied", "verified" or "key_revoked". */
  readonly code: string;
  readonly message: string;
  readonly details?: JsonObject;
}

/** What makes two calls the same write. */
export interface WriteIdentity {
  readonly keyId: string;
  /** A digest of the key, the tool and the arguments, `reason` aside. */
  readonly fingerprint: string;
  readonly idempotencyKey?: string;
}

/** An agent's call, or a write with no key, no call and no fee: a member's, or else the service's. */
type Requester =
  | (WriteIdentity & {
      /** Null for a plan's item, whose call is the plan's. */
      readonly callId: string | null;
      readonly keyName: string;
      readonly memberId?: never;
    })
  | {
      readonly keyId: null;
      readonly callId: null;
      readonly keyName: null;
      readonly memberId?: string;
    };

/** What led to a write that nobody asked for by itself. */
type Origin =
  | { readonly kind: 'plan'; readonly approvalId: string; readonly item: number }
  | { readonly kind: 'revert' | 'undo'; readonly approvalId: string }
  | { readonly kind: 'watch' };

/** Whose decision lets a write go. With no member, the policy's did, or its tool's rules. */
export interface Grant {
  readonly memberId: string | null;
  readonly version: number;
  /** The first of two approvers. */
  readonly coApproverId?: string;
  /** The earlier approval whose decision covers this one. */
  readonly under?: string;
  /** It runs under the policy's option for cuts, and under no allowance. */
  readonly asCut?: true;
}

export type ApprovalRequest = Requester & {
  readonly tool: string;
  readonly args: JsonObject;
  readonly reason: string;
  readonly proposal: StoredProposal;
  readonly expiresAtMs: number;
  readonly asksBecause: string | null;
  readonly asksBecauseCode?: SentenceCode;
  readonly origin?: Origin;
};

type About<Type extends string, Data> = EventDraft<Type, Data & { readonly approvalId: string }>;

export type ApprovalEvent =
  | About<'ApprovalRequested', ApprovalRequest>
  | About<
      'ApprovalEdited',
      {
        memberId: string;
        args: JsonObject;
        proposal: StoredProposal;
        note: string | null;
        /** Releases the fees of the items dropped from a plan. */
        posting?: Posting;
      }
    >
  /** The first of two approvals. It stays pending. */
  | About<'ApprovalVoted', { memberId: string; version: number }>
  | About<'ApprovalGranted', Grant & { byRules?: RuleUse }>
  | About<'ExecutionClaimed', { claimId: string; leaseUntilMs: number }>
  | About<
      'ExecutionSending',
      { claimId: string; sendByMs: number; settleAtMs: number; narrowedTo?: Narrowed }
    >
  /** The write was not applied, and the approval waits for another attempt. */
  | About<'ExecutionDeferred', { message: string; messageCode?: SentenceCode; retryAtMs: number }>
  /** The write was sent, and a check could not show that it landed. */
  | About<
      'ExecutionUnconfirmed',
      {
        isUnknown: boolean;
        message: string;
        checkAtMs: number | null;
        /** On a plan or its item, when the cause is a restore from a backup. */
        isForgotten?: true;
      }
    >
  /** Steps of a plan. The item itself is an approval of its own. */
  | About<'PlanItemStarted', { item: number }>
  | About<'PlanItemEnded', { item: number; status: Ending; code: string; message: string }>
  | About<
      'ApprovalEnded',
      {
        status: Ending;
        result: ApprovalResult;
        posting?: Posting;
        unappliedTargets?: readonly string[];
      }
    >;

const APPROVAL_EVENT_TYPES = new Set<string>([
  'ApprovalRequested',
  'ApprovalEdited',
  'ApprovalVoted',
  'ApprovalGranted',
  'ExecutionClaimed',
  'ExecutionSending',
  'ExecutionDeferred',
  'ExecutionUnconfirmed',
  'PlanItemStarted',
  'PlanItemEnded',
  'ApprovalEnded',
] satisfies ApprovalEvent['type'][]);

export const isApprovalEvent = (event: Recorded): event is Recorded<ApprovalEvent> =>
  APPROVAL_EVENT_TYPES.has(event.type);
