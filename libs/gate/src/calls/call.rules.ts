import { type AgentCaller, type Key, usableKey } from '#libs/identity';
import {
  accept,
  answer,
  type Decision,
  type JsonObject,
  Refusal,
  refuse,
  SECOND_MS,
} from '#libs/kernel';
import { endReservation, type Posting, type PriceClass, reserveFee } from '#libs/ledger';
import type { GateState } from '../gate.state.js';
import { ruleUseOf, whyRulesAsk } from '../own-tools/argument.rules.js';
import type { RuleUse } from '../own-tools/terms.events.js';
import { isInScope } from '../own-tools/terms.rules.js';
import type { Tool } from '../tools/tool.js';
import { clientOfCall } from './call-client.rules.js';
import type { CallEvent } from './call.events.js';

export const TOOL_TIMEOUT_MS = 27 * SECOND_MS;
const ABANDONED_AFTER_MS = TOOL_TIMEOUT_MS + 3 * SECOND_MS;
const MAX_CALLS_IN_PROGRESS = 5_000;

export const ABANDONED = new Refusal(
  504,
  'call_abandoned',
  'The call took too long. There is no fee; try again, or ask for less.',
);
const CROWDED = new Refusal(
  429,
  'too_many_calls',
  `${MAX_CALLS_IN_PROGRESS} calls are already running or waiting. Send fewer at once.`,
  1,
);
const READ_ONLY_KEY = new Refusal(
  403,
  'read_only_key',
  'This key may only read. Ask a person for a key with write access.',
);
export const OUT_OF_SCOPE = new Refusal(
  403,
  'out_of_scope',
  'This key may not use that tool. List the tools to see those it may use.',
);
/** It is not logged: the call is made again on the new terms. */
export const TERMS_CHANGED = new Refusal(
  409,
  'tool_changed',
  'The tool has just been changed. List the tools, and try again.',
);
/** Never shown: the call goes through approval instead. */
export const MUST_ASK = new Refusal(403, 'must_ask', 'A person must decide this call.');

export interface ToolCaller extends AgentCaller {
  /** For a caller that stored the call's id first, and can so find out what became of it. */
  readonly announced?: { readonly callId: string; readonly guard: CallRequest['guard'] };
}

export interface CallRequest {
  /** The caller's own condition, checked in each decision that checks the key. */
  readonly guard?: (state: GateState) => Refusal | undefined;
  readonly callId: string;
  readonly keyId: string;
  readonly tool: Pick<Tool, 'name' | 'access' | 'price'> & { readonly termsRevision?: number };
  /** For a plan: its items' prices, which stand in for the tool's. */
  readonly prices?: readonly PriceClass[];
  readonly args: JsonObject | null;
}

export const mayCall = (key: Key, { access }: Pick<Tool, 'access'>): boolean =>
  access === 'read' || key.access === 'write';

export function admit(state: GateState, request: CallRequest, nowMs: number): Key | Refusal {
  const key = request.guard?.(state) ?? usableKey(state, request.keyId, nowMs);
  if (key instanceof Refusal) return key;
  const { tool } = request;
  if (tool.termsRevision !== undefined) {
    const terms = state.ownTools.byName.get(tool.name);
    if (terms?.revision !== tool.termsRevision) return TERMS_CHANGED;
    if (!isInScope(key.scope, terms)) return OUT_OF_SCOPE;
  }
  return mayCall(key, tool) ? key : READ_ONLY_KEY;
}

/** A fault of the key outranks any other. A dead key's calls are not logged: it can write nothing. */
export function refuseCall(
  state: GateState,
  request: CallRequest,
  problem: Refusal,
  nowMs: number,
): Decision<CallEvent, never> {
  const { callId, keyId, tool, args } = request;
  const key = admit(state, request, nowMs);
  const refusal = key instanceof Refusal ? key : problem;
  if (refusal.status === 401 || refusal === TERMS_CHANGED) return refuse(refusal);
  const data = { callId, keyId, tool: tool.name, args, code: refusal.code };
  return refuse(refusal, { type: 'CallRefused', data });
}

export function callAccepted(
  request: CallRequest,
  nowMs: number,
  posting?: Posting,
  byRules?: RuleUse,
  clientId?: string,
): CallEvent {
  const { callId, keyId, tool, args } = request;
  const deadlineAtMs = nowMs + ABANDONED_AFTER_MS;
  return {
    type: 'CallAccepted',
    data: { callId, keyId, tool: tool.name, args, deadlineAtMs, posting, byRules, clientId },
  };
}

export function acceptCall(
  state: GateState,
  request: CallRequest,
  nowMs: number,
  byRules?: RuleUse,
): Decision<CallEvent, Key> {
  const key = admit(state, request, nowMs);
  if (key instanceof Refusal) return refuseCall(state, request, key, nowMs);
  if (state.calls.deadlinesMs.size >= MAX_CALLS_IN_PROGRESS) return refuse(CROWDED);
  const { prices = [request.tool.price], callId } = request;
  const posting = reserveFee(state.ledger, prices, callId, key, nowMs);
  if (posting instanceof Refusal) return refuseCall(state, request, posting, nowMs);
  // The arguments of a tenant's own tool mean nothing here.
  const isOwn = request.tool.termsRevision !== undefined;
  const clientId = isOwn ? undefined : clientOfCall(state, key.scope, request.args);
  return answer(key, callAccepted(request, nowMs, posting, byRules, clientId));
}

/** A read that has rules. They are judged, and their caps counted, in the append that accepts it. */
export function acceptRuledRead(
  state: GateState,
  request: CallRequest,
  nowMs: number,
): Decision<CallEvent, Key> {
  const key = admit(state, request, nowMs);
  if (key instanceof Refusal) return refuseCall(state, request, key, nowMs);
  const terms = state.ownTools.byName.get(request.tool.name);
  if (!terms || !request.args) return refuse(TERMS_CHANGED);
  const why = whyRulesAsk(state.ownTools, terms, request.args, nowMs);
  if (!why) return acceptCall(state, request, nowMs, ruleUseOf(terms, request.args));
  if (key.access === 'write') return refuse(MUST_ASK);
  const message = `${why.text} Only a key with write access can ask a person for such a call.`;
  return refuseCall(state, request, new Refusal(403, 'outside_rules', message), nowMs);
}

export function completeCall(
  { calls, ledger }: GateState,
  callId: string,
  digest: string,
  bytes: number,
): Decision<CallEvent> {
  if (!calls.deadlinesMs.has(callId)) return refuse(ABANDONED);
  const posting = endReservation(ledger, callId, 'capture');
  return accept({ type: 'CallCompleted', data: { callId, digest, bytes, posting } });
}

export function failCall(
  { calls, ledger }: GateState,
  callId: string,
  code: string,
): Decision<CallEvent> {
  if (!calls.deadlinesMs.has(callId)) return accept();
  const posting = endReservation(ledger, callId, 'release');
  return accept({ type: 'CallFailed', data: { callId, code, posting } });
}

export function releaseIfAbandoned(
  state: GateState,
  callId: string,
  nowMs: number,
): Decision<CallEvent> {
  const isOverdue = nowMs >= (state.calls.deadlinesMs.get(callId) ?? Infinity);
  return isOverdue ? failCall(state, callId, ABANDONED.code) : accept();
}
