import { z } from 'zod';
import { codeOf, sentenceCodeSchema } from '#libs/kernel';
import type { GateState } from '../gate.state.js';
import { voterOn, whyTwo } from '../policy/two-approvers.rules.js';
import type { Approval } from './approval.rules.js';

export const votesSchema = z.object({
  given: z.int(),
  needed: z.int(),
  memberIds: z.array(z.string()).describe('Whose approval counts so far.'),
  because: z.string(),
  becauseCode: sentenceCodeSchema,
});

export type Votes = z.infer<typeof votesSchema>;

/** By today's policy and members, since those are what the next approval will meet. */
export function votesOn(state: GateState, approval: Approval): Votes | undefined {
  const why = approval.status === 'pending' && whyTwo(state.policy, approval);
  if (!why) return undefined;
  const voterId = voterOn(state, approval);
  const memberIds = voterId === undefined ? [] : [voterId];
  return {
    given: memberIds.length,
    needed: 2,
    memberIds,
    because: why.text,
    becauseCode: codeOf(why),
  };
}
