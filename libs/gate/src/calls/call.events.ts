import type { EventDraft, JsonObject } from '#libs/kernel';
import type { Posting } from '#libs/ledger';
import type { WriteIdentity } from '../approvals/approval.events.js';
import type { RuleUse } from '../own-tools/terms.events.js';

interface Call {
  readonly callId: string;
  readonly keyId: string;
  readonly tool: string;
  /** Whole. Null only for a refused call whose arguments are too large or unfit to store. */
  readonly args: JsonObject | null;
  /** On an accepted call that is for one client alone, whose statement then has its fee. */
  readonly clientId?: string;
}

type WithFee<Data> = Data & { readonly posting?: Posting };

/** A write's call also ends with `ApprovalRequested`, which takes its reservation over. */
export type CallEvent =
  | EventDraft<'CallAccepted', WithFee<Call & { deadlineAtMs: number; byRules?: RuleUse }>>
  | EventDraft<'CallRefused', Call & { code: string }>
  | EventDraft<'CallRepeated', WithFee<WriteIdentity & { callId: string; approvalId: string }>>
  | EventDraft<'CallCompleted', WithFee<{ callId: string; digest: string; bytes: number }>>
  | EventDraft<'CallFailed', WithFee<{ callId: string; code: string }>>;
