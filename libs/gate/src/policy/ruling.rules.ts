import type { Sentence } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import type { GateState } from '../gate.state.js';
import { ruleUseOf } from '../own-tools/argument.rules.js';
import { type UsedMicros, whyAsk, type Write } from './allowance.rules.js';
import { isPlainCut, whyCutAsks } from './cuts.rules.js';

type Ruling =
  | { readonly why: Sentence; readonly grant?: never }
  | { readonly why?: never; readonly grant: Extract<ApprovalEvent, { type: 'ApprovalGranted' }> };

/** What the policy makes of an agent's new write: why it asks, or the grant that lets it run. */
export function rulingOn(state: GateState, write: Write, nowMs: number, used?: UsedMicros): Ruling {
  const type = 'ApprovalGranted';
  const data = { approvalId: write.id, memberId: null, version: 1 };
  // The allowance goes first, so that the option for cuts leaves no more of its cap for rises.
  const why = whyAsk(state, write, nowMs, used);
  if (!why) {
    const terms = write.proposal.definition ? state.ownTools.byName.get(write.tool) : undefined;
    return { grant: { type, data: { ...data, byRules: terms && ruleUseOf(terms, write.args) } } };
  }
  if (!state.policy.unaskedCuts || !isPlainCut(write)) return { why };
  const whyCut = whyCutAsks(state, write, nowMs);
  return whyCut ? { why: whyCut } : { grant: { type, data: { ...data, asCut: true } } };
}
