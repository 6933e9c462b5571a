import { randomUUID } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { AgentCaller } from '#libs/identity';
import {
  findUnstorable,
  isRecord,
  type JsonObject,
  Refusal,
  RefusalError,
  sha256,
} from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { shorten } from '../approvals/shorten.rules.js';
import { WriteCalls } from '../approvals/write-calls.js';
import { GateOptions } from '../gate.options.js';
import type { GateState } from '../gate.state.js';
import { Relayed } from '../own-tools/own-tool.js';
import { whyUnusable } from '../own-tools/terms.rules.js';
import type {
  CallableReadTool,
  CallableTool,
  CallableWriteTool,
  WriteArgs,
} from '../tools/callable.js';
import { contextFor, runTool, TOOL_FAULT } from '../tools/run-tool.js';
import { ToolCatalog } from '../tools/tool-catalog.js';
import type { ToolContext } from '../tools/tool.js';
import {
  acceptCall,
  acceptRuledRead,
  type CallRequest,
  completeCall,
  failCall,
  MUST_ASK,
  refuseCall,
  TERMS_CHANGED,
  type ToolCaller,
} from './call.rules.js';
import { UnpaidCallLimits } from './unpaid-call-limits.js';

const MAX_REFUSED_ARGS_LENGTH = 16_384;

export const UNKNOWN_TOOL = new Refusal(
  404,
  'unknown_tool',
  'There is no such tool. List the tools to see their names.',
);
// The name as sent is not logged, since it could be anything.
const NO_TOOL = { name: '(unknown)', access: 'read', price: 'free' } as const;
// Tenants choose their own tools' names, so a metric cannot have one for each.
const OWN_TOOL = { name: '(upstream)' };

/** What is logged and answered for a tool that cannot be called. */
interface Missing {
  readonly named: CallRequest['tool'];
  readonly because: Refusal;
}
const NEVER_HEARD_OF: Missing = { named: NO_TOOL, because: UNKNOWN_TOOL };

export interface ToolResult {
  readonly value: object;
  readonly json: string;
  /** What a tenant's own tool answered, in MCP's form. `json` is then this, whole. */
  readonly relayed?: JsonObject;
}

/** One tool call, whether it came over MCP or REST. */
export class CallTool extends Command<ToolResult | Refusal> {
  constructor(
    readonly caller: ToolCaller,
    readonly toolName: string,
    readonly input: unknown,
    readonly onProgress?: ToolContext['onProgress'],
  ) {
    super();
  }
}

function resultOf(value: object): ToolResult {
  if (!(value instanceof Relayed)) return { value, json: JSON.stringify(value) };
  const { result: relayed } = value;
  const { structuredContent } = relayed;
  return {
    value: isRecord(structuredContent) ? structuredContent : relayed,
    json: JSON.stringify(relayed),
    relayed,
  };
}

function storable(input: unknown): JsonObject | null {
  if (!isRecord(input) || findUnstorable(input, [], MAX_REFUSED_ARGS_LENGTH)) return null;
  return JSON.stringify(input).length > MAX_REFUSED_ARGS_LENGTH ? null : (input as JsonObject);
}

@CommandHandler(CallTool)
export class CallToolHandler implements ICommandHandler<CallTool> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly catalog: ToolCatalog,
    private readonly writes: WriteCalls,
    private readonly limits: UnpaidCallLimits,
    private readonly options: GateOptions,
  ) {}

  execute(command: CallTool): Promise<ToolResult | Refusal> {
    const { observeCall } = this.options;
    if (!observeCall) return this.answer(command);
    const startedMs = performance.now();
    const builtIn = this.catalog.find(command.toolName);
    const observe = (outcome: unknown): void =>
      observeCall(
        (builtIn ?? (outcome === UNKNOWN_TOOL ? NO_TOOL : OWN_TOOL)).name,
        outcome instanceof Refusal ? outcome.status : 200,
        performance.now() - startedMs,
      );
    const answered = this.answer(command);
    answered.then(observe, (error: unknown) =>
      observe(error instanceof RefusalError ? error.refusal : TOOL_FAULT),
    );
    return answered;
  }

  private answer(call: CallTool): Promise<ToolResult | Refusal> {
    const builtIn = this.catalog.find(call.toolName);
    return builtIn ? this.attempt(call, builtIn) : this.callOwn(call);
  }

  /** The terms in memory are nearly always current, and the call's own decision checks that they are. */
  private async callOwn(call: CallTool): Promise<ToolResult | Refusal> {
    const { caller, toolName } = call;
    const remembered = this.catalog.find(toolName, this.tenants.peek(caller.tenantId));
    const outcome = remembered && (await this.attempt(call, remembered));
    if (outcome && outcome !== TERMS_CHANGED) return outcome;
    const state = await this.tenants.read(caller.tenantId, 'last');
    const standing = state.ownTools.byName.get(toolName);
    const unusable = standing && whyUnusable(standing);
    if (!unusable) return this.attempt(call, this.catalog.find(toolName, state));
    const named = { ...NO_TOOL, name: toolName, termsRevision: standing.revision };
    return this.attempt(call, undefined, { named, because: unusable });
  }

  private async attempt(
    { caller: agent, input, onProgress }: CallTool,
    tool: CallableTool | undefined,
    missing: Missing = NEVER_HEARD_OF,
  ): Promise<ToolResult | Refusal> {
    const keyId = agent.actor.id;
    const limited = await this.limits.admit(keyId, tool?.price === 'free');
    if (limited) return limited;
    const args = tool ? tool.parse(input) : missing.because;
    const loggedArgs = args instanceof Refusal ? storable(input) : args;
    const { callId = randomUUID(), guard } = agent.announced ?? {};
    const request = { callId, guard, keyId, tool: tool ?? missing.named, args: loggedArgs };
    const caller = { ...agent, cause: `call:${request.callId}` };
    const outcome = await this.call(caller, request, tool, args, onProgress);
    if (outcome instanceof Refusal && outcome.status !== 401) {
      await this.limits.noteWasted(keyId, loggedArgs);
    } else if (tool?.price === 'free' && tool.tier === 'read') {
      await this.limits.noteSize(keyId, loggedArgs);
    }
    return outcome;
  }

  private async call(
    caller: AgentCaller,
    request: CallRequest,
    tool: CallableTool | undefined,
    args: JsonObject | Refusal,
    onProgress: CallTool['onProgress'],
  ): Promise<ToolResult | Refusal> {
    if (!tool || args instanceof Refusal) {
      const problem = args instanceof Refusal ? args : UNKNOWN_TOOL;
      const refused = await this.tenants.decide(
        caller,
        (state, nowMs) => refuseCall(state, request, problem, nowMs),
        'last',
      );
      return refused.reply;
    }
    if (tool.tier === 'write') return this.propose(caller, request, tool, args);
    const reading = this.read(caller, request, tool, (state) => {
      const context = contextFor(caller.tenantId, state, request.keyId);
      return tool.run(args, onProgress ? { ...context, onProgress } : context);
    });
    if (!tool.asking) return reading;
    const outcome = await reading;
    return outcome === MUST_ASK ? this.propose(caller, request, tool.asking, args) : outcome;
  }

  private async propose(
    caller: AgentCaller,
    { callId, keyId }: CallRequest,
    tool: CallableWriteTool,
    args: JsonObject,
  ): Promise<ToolResult | Refusal> {
    const approval = await this.writes.propose(caller, callId, tool, args as WriteArgs);
    if (approval instanceof Refusal) return approval;
    const isRepeat = approval.callId !== callId;
    await (isRepeat ? this.limits.noteWasted(keyId, args) : this.limits.noteSize(keyId, args));
    return resultOf(shorten(approval));
  }

  /** Two appends: the fee is reserved before the work, and captured or released before the answer. */
  private async read(
    caller: AgentCaller,
    request: CallRequest,
    tool: CallableReadTool,
    run: (state: GateState) => Promise<object | Refusal>,
  ): Promise<ToolResult | Refusal> {
    const { callId } = request;
    const accept = tool.asking ? acceptRuledRead : acceptCall;
    const accepted = await this.tenants.decide(
      caller,
      (state, nowMs) => accept(state, request, nowMs),
      'last',
    );
    if (accepted.reply instanceof Refusal) return accepted.reply;
    const value = await runTool(tool.name, () => run(accepted.state));
    if (value instanceof Refusal) {
      await this.tenants.decide(caller, (state) => failCall(state, callId, value.code));
      return value;
    }
    const result = resultOf(value);
    const [digest, bytes] = [sha256(result.json), Buffer.byteLength(result.json)];
    const completed = await this.tenants.decide(caller, (state) =>
      completeCall(state, callId, digest, bytes),
    );
    return completed.reply ?? result;
  }
}
