import { isDeepStrictEqual } from 'node:util';
import type { CommandBus } from '@nestjs/cqrs';
import {
  type ApprovalView,
  CallTool,
  type Inbox,
  shorten,
  type ToolCatalog,
  type ToolResult,
} from '#libs/gate';
import type { AgentCaller } from '#libs/identity';
import { orThrow, parseJson, Refusal } from '#libs/kernel';
import type { Gate } from '../loop/ports.js';
import type { Answer, Verdict } from '../loop/steps.js';
import type { ToolSpec } from '../models/model.js';
import type { HeldRun } from './held-run.js';
import type { RunsTenant } from './runs.state.js';

// The gate logs no 401, so a worker that has lost the run leaves no trace under its call's id.
const RUN_STOPPED = new Refusal(401, 'run_stopped', 'The run was stopped.');

const RESULT_LOST: Answer = {
  code: 'result_lost',
  content:
    'result_lost: The call was made, but the server stopped before it had stored the result. ' +
    'It was not repeated. Call again only if that is harmless.',
};

const proposed = (approvalId: string): Answer => ({ approvalId, content: '' });

/** An upstream usually repeats its structured result as text, and the model would pay for both. */
function withoutCopy({ value, json, relayed }: ToolResult): string {
  const [only, another] = (relayed?.content ?? []) as ({ text?: unknown } | null)[];
  const text = another === undefined ? only?.text : undefined;
  return typeof text === 'string' && isDeepStrictEqual(parseJson(text), value) ? text : json;
}

/** The gate, as a run reaches it: by the same command as MCP and REST, on its key's permissions. */
export class RunGate implements Gate {
  constructor(
    private readonly commands: CommandBus,
    private readonly catalog: ToolCatalog,
    private readonly inbox: Inbox,
    private readonly held: HeldRun,
    private readonly agent: AgentCaller,
  ) {}

  async tools(): Promise<ToolSpec[]> {
    const key = this.held.state.access.keys.get(this.agent.actor.id);
    const listed = key ? this.catalog.listFor(key, this.held.state) : [];
    return listed.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  }

  feesMicrosWith(tool: string, args: unknown): bigint {
    const { state } = this.held;
    const spentMicros = BigInt(this.held.runIn(state)?.feesMicros ?? 0);
    return spentMicros + this.catalog.feeMicrosOf(tool, args, state);
  }

  async call(callId: string, tool: string, args: object): Promise<Answer | undefined> {
    if (!this.held.mayGoOn()) return undefined;
    const isWrite = this.catalog.find(tool, this.held.state)?.tier === 'write';
    const input = isWrite ? { ...args, idempotencyKey: `run:${callId}` } : args;
    const guard = (state: object): Refusal | undefined =>
      this.held.runIn(state as RunsTenant) ? undefined : RUN_STOPPED;
    const caller = { ...this.agent, announced: { callId, guard } };
    const outcome = await this.commands.execute(new CallTool(caller, tool, input));
    if (outcome === RUN_STOPPED) return undefined;
    if (outcome instanceof Refusal) {
      return { code: outcome.code, content: `${outcome.code}: ${outcome.message}` };
    }
    // A read can need approval too, so only the log can say whether this call does.
    const approvalId = this.held.runIn(await this.held.refresh())?.calls.get(callId)?.approvalId;
    return approvalId ? proposed(approvalId) : { content: withoutCopy(outcome) };
  }

  recall(callId: string): Answer | 'never_made' | 'in_flight' {
    const fate = this.held.runIn(this.held.state)?.calls.get(callId);
    if (!fate || fate.stage === 'announced') return 'never_made';
    if (fate.stage === 'accepted') return 'in_flight';
    if (fate.approvalId) return proposed(fate.approvalId);
    const { code } = fate;
    if (!code) return RESULT_LOST;
    return { code, content: `${code}: The call did not succeed, and was not repeated.` };
  }

  async verdictOn(approvalId: string): Promise<Verdict | undefined> {
    const { state } = this.held;
    if (state.approvals.open.has(approvalId)) return undefined;
    const approval = orThrow(await this.inbox.find(this.agent, state, approvalId));
    return { status: approval.status, content: JSON.stringify(outcomeOf(approval)) };
  }
}

/** Leaves out the preview, which is long, and is written for the approver. */
function outcomeOf(approval: ApprovalView): object {
  const { id, status, message, args, originalArgs, edits, decision, result } = shorten(approval);
  const editNotes = edits.flatMap(({ note }) => note ?? []);
  return {
    id,
    status,
    message,
    rejectionReason: decision?.reason,
    editNotes: editNotes.length > 0 ? editNotes : undefined,
    args,
    originalArgs,
    result: result?.details,
  };
}
