import type { Clock } from '#libs/kernel';
import type { Model, ToolSpec } from '../models/model.js';
import type { Answer, Step, Verdict } from './steps.js';

export interface Journal {
  /** Resolves once the step is durable. It throws if another worker has written first. */
  record(step: Step): Promise<void>;
  /** False once the run is cancelled, frozen or in other hands, or the server is stopping. */
  mayGoOn(): boolean;
}

export interface Gate {
  tools(): Promise<readonly ToolSpec[]>;
  /** The run's fees as they would be after a call to the tool. */
  feesMicrosWith(tool: string, args: unknown): bigint;
  /** Gives undefined if the run was stopped first. */
  call(callId: string, tool: string, args: object): Promise<Answer | undefined>;
  /** What became of a call that an earlier worker stored. */
  recall(callId: string): Answer | 'never_made' | 'in_flight';
  /** Undefined until the approval has ended. */
  verdictOn(approvalId: string): Promise<Verdict | undefined>;
}

/** All that the loop knows of the world. */
export interface Ports {
  readonly journal: Journal;
  readonly model: Model;
  readonly gate: Gate;
  readonly clock: Clock;
  newId(): string;
}
