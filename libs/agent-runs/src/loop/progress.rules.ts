import { sum } from '#libs/kernel';
import type { Message, ModelCall, ModelReply } from '../models/model.js';
import type { Answer, Step, Verdict } from './steps.js';

export const MAX_CALLS_PER_REPLY = 32;

const CUT_OFF =
  'Your reply was cut off at its length limit, and none of its tool calls were made. ' +
  'Say less, or make fewer calls at once.';

export interface CallProgress extends ModelCall {
  readonly callId?: string;
  readonly answer?: Answer;
  readonly verdict?: Verdict;
}

/** One reply of the model, and what has become of its calls. */
export interface Turn extends Omit<ModelReply, 'calls'> {
  readonly calls: readonly CallProgress[];
  readonly droppedCalls: number;
}

export interface Progress {
  readonly turns: readonly Turn[];
  /** Calls to the model since its last reply. */
  readonly attempts: number;
  readonly failure?: { readonly message: string; readonly retryAtMs: number | null };
}

export const NO_PROGRESS: Progress = { turns: [], attempts: 0 };

function withCall(progress: Progress, index: number, change: Partial<CallProgress>): Progress {
  const turn = progress.turns.at(-1);
  const call = turn?.calls[index];
  if (!turn || !call) return progress;
  const calls = turn.calls.with(index, { ...call, ...change });
  return { ...progress, turns: progress.turns.with(-1, { ...turn, calls }) };
}

export function advance(progress: Progress, { type, data }: Step): Progress {
  switch (type) {
    case 'RunModelCalled':
      return { turns: progress.turns, attempts: progress.attempts + 1 };
    case 'RunModelFailed':
      return { ...progress, failure: data };
    case 'RunModelReplied':
      return { turns: [...progress.turns, data], attempts: 0 };
    case 'RunToolCalled':
      return withCall(progress, data.index, { callId: data.callId });
    case 'RunToolAnswered':
      return withCall(progress, data.index, { answer: data });
    case 'RunDecisionTold':
      return withCall(progress, data.index, { verdict: data });
  }
}

export const tokensUsed = ({ turns }: Progress): number =>
  sum(turns, (turn) => turn.inputTokens + turn.outputTokens);

function noteOn({ stop, droppedCalls }: Turn): string | undefined {
  if (stop === 'cut_off') return CUT_OFF;
  if (droppedCalls === 0) return undefined;
  return `One reply may make ${MAX_CALLS_PER_REPLY} calls. Your last ${droppedCalls} were not made.`;
}

/** The conversation so far. Each call of each turn must have its answer. */
export const messagesOf = (task: string, { turns }: Progress): Message[] => [
  { role: 'user', results: [], text: task },
  ...turns.flatMap((turn): Message[] => {
    const { text, calls, echo, stop } = turn;
    const results = calls.map(({ id, answer, verdict }) => ({
      id,
      content: (verdict ?? answer)?.content ?? '',
      // A rejection is an outcome. Called an error, it invites the model to try again.
      isError: answer?.code !== undefined,
    }));
    return [
      stop === 'cut_off'
        ? { role: 'assistant', text: `${text}…`, calls }
        : { role: 'assistant', text, calls, echo },
      { role: 'user', results, text: noteOn(turn) },
    ];
  }),
];
