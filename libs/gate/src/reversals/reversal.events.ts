import type { EventDraft, Recorded } from '#libs/kernel';

export const REVERT_ENDINGS = ['reverted', 'undone', 'kept', 'unneeded', 'failed'] as const;
type RevertEnding = (typeof REVERT_ENDINGS)[number];

/** What has become of a change since it was made. */
export interface Aftermath {
  /** The last undo that was asked for. */
  readonly undo?: { readonly approvalId: string; readonly isDone: boolean };
  readonly revert?: {
    readonly status: 'scheduled' | 'started' | RevertEnding;
    readonly approvalId?: string;
    /** Why it is late, or failed. */
    readonly code?: string;
    readonly message?: string;
  };
}

export interface RevertTerms {
  readonly dueAtMs: number;
  readonly lane: string;
  readonly targets: readonly string[];
  readonly hadTwoApprovers: boolean;
  /** For a cut: what spends less until then, such as a campaign. */
  readonly cutSpender?: string;
}

/** `approvalId` is that of the change that is to be taken back. */
type About<Type extends string, Data> = EventDraft<Type, Data & { readonly approvalId: string }>;

/** A revert or an undo begins with an `ApprovalRequested` that has it as its `origin`. */
export type ReversalEvent =
  | About<'RevertScheduled', RevertTerms>
  /** `isLate` is set once, when people are to be told. */
  | About<'RevertPostponed', { retryAtMs: number; code: string; message: string; isLate: boolean }>
  | About<'RevertEnded', { outcome: RevertEnding; code?: string; message?: string }>
  | About<'ChangeUndone', { undoId: string }>;

const REVERSAL_EVENT_TYPES = new Set<string>([
  'RevertScheduled',
  'RevertPostponed',
  'RevertEnded',
  'ChangeUndone',
] satisfies ReversalEvent['type'][]);

export const isReversalEvent = (event: Recorded): event is Recorded<ReversalEvent> =>
  REVERSAL_EVENT_TYPES.has(event.type);
