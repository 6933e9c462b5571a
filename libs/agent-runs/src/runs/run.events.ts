import { type EventDraft, MINUTE_MS } from '#libs/kernel';
import type { Step } from '../loop/steps.js';

export const MODEL_TIMEOUT_MS = 3 * MINUTE_MS;

export const ENDINGS = ['succeeded', 'failed', 'stopped', 'cancelled'] as const;

export interface RunTerms {
  readonly runId: string;
  /** Who started it. It lasts only while they may use the key. */
  readonly memberId: string;
  readonly keyId: string;
  readonly keyName: string;
  /** The clients that the key was confined to at the start. */
  readonly clientIds?: readonly string[];
  readonly endpointId: string;
  readonly endpointName: string;
  readonly model: string;
  readonly task: string;
  readonly maxSteps: number;
  readonly maxTokens: number;
  readonly maxFeesMicros: string;
}

export interface Ending {
  readonly status: (typeof ENDINGS)[number];
  readonly code: string;
  /** The model's last words if it succeeded, and otherwise the cause. */
  readonly message: string;
}

/** The run goes on once these approvals have ended and this time has come. */
export interface Pause {
  readonly approvalIds: readonly string[];
  readonly retryAtMs: number;
}

/** Ties an event of the tenant's log to its twin in the run's stream, and so to all before it. */
export interface Anchor {
  readonly runId: string;
  readonly runRevision: number;
  readonly runHash: string;
}

type Anchored<Each> = Each extends Step
  ? EventDraft<Each['type'], Omit<Each['data'], 'content' | 'echo'> & Anchor>
  : never;

/** A step as the tenant's log has it: with a digest in place of what a tool returned. */
export type AnchoredStep = Anchored<Step>;

type About<Type extends string, Data> = EventDraft<Type, Data & { readonly runId: string }>;

/** A run's events in its tenant's stream. */
export type RunEvent =
  | EventDraft<'RunStarted', RunTerms>
  | About<'RunClaimed', { claimId: string }>
  | About<'RunReleased', Pause>
  | About<'RunEnded', Ending & { feesMicros: string; withdrawnApprovalIds: readonly string[] }>
  | AnchoredStep;
