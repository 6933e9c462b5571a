import { recall, recallAll, type Sentence } from '#libs/kernel';
import type { StoredProposal } from '../approvals/approval.events.js';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { isResting, whyObjected, type Write } from './allowance.rules.js';
import { whyTwo } from './two-approvers.rules.js';

/** Whether the option for cuts has anything to say about a write. */
export const isPlainCut = ({ proposal, origin }: Write): boolean =>
  Boolean(proposal.isCut && proposal.allowable && !proposal.lanes && !origin);

function whyMaySpendMore({ steps, preview }: StoredProposal): Sentence | undefined {
  if (steps.some(({ restartsWeek }) => restartsWeek)) return say('cut_restarts_week');
  return preview.alsoAffects.length > 0 ? say('cut_is_shared') : undefined;
}

/** Why a plain cut may not run under the option for cuts. */
export function whyCutAsks(state: GateState, write: Write, nowMs: number): Sentence | undefined {
  const { policy, approvals } = state;
  if (!policy.unaskedCuts) return say('cuts_ask');
  const why =
    whyObjected(state, write, nowMs) ??
    whyMaySpendMore(write.proposal) ??
    whyTwo(policy, write) ??
    (isResting(state, nowMs) ? say('recently_restored') : undefined);
  if (why) return why;
  const { cutByApproval } = approvals.allowanceUse;
  const own = recall(cutByApproval, write.id, nowMs) ? 1 : 0;
  const { maxPerDay: count } = policy.unaskedCuts;
  const others = [...recallAll(cutByApproval, nowMs)].length - own;
  return others >= count ? say('over_cuts_a_day', { count }) : undefined;
}
