import { Logger } from '@nestjs/common';
import { Refusal, RefusalError } from '#libs/kernel';
import { ABANDONED, TOOL_TIMEOUT_MS } from '../calls/call.rules.js';
import type { GateState } from '../gate.state.js';
import type { ToolContext } from './tool.js';

const TOOL_FAULT = new Refusal(
  500,
  'internal_error',
  'The tool failed. There is no fee. Try again; if it keeps failing, tell the operator.',
);

/** The key is gone only when a write that was already sent is being verified. */
export const contextFor = (tenantId: string, state: GateState, keyId: string): ToolContext => ({
  tenantId,
  state,
  keyId,
  scope: state.access.keys.get(keyId)?.scope ?? {},
});

/** Runs a tool's code so that it ends in time, and with a value: a fault's own text is withheld. */
export function runTool<Result>(
  tool: string,
  run: () => Promise<Result | Refusal>,
  timeoutMs = TOOL_TIMEOUT_MS,
): Promise<Result | Refusal> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeoutMs, ABANDONED);
    const finish = (outcome: Result | Refusal): void => {
      clearTimeout(timer);
      resolve(outcome);
    };
    const fail = (error: unknown): void => {
      if (error instanceof RefusalError) return finish(error.refusal);
      new Logger('Tools').error({ msg: 'Tool failed', tool, error });
      finish(TOOL_FAULT);
    };
    Promise.resolve().then(run).then(finish, fail);
  });
}
