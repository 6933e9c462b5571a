import { z } from 'zod';
import type { Approval } from '../approvals/approval.rules.js';
import type { GateState } from '../gate.state.js';
import { REVERT_ENDINGS } from './reversal.events.js';

const REVERT_STATUSES = ['scheduled', 'pending', 'executing', ...REVERT_ENDINGS] as const;

export const aftermathSchema = z.object({
  undo: z
    .object({
      approvalId: z.string(),
      status: z
        .enum(['open', 'done', 'ended'])
        .describe('"ended" left some or all of it in force.'),
    })
    .optional()
    .describe('The last undo of this change that a person asked for.'),
  revert: z
    .object({
      status: z.enum(REVERT_STATUSES).describe('"pending" waits for a person.'),
      at: z.iso.datetime(),
      approvalId: z.string().optional().describe('Its own approval, once its time has come.'),
      code: z.string().optional(),
      message: z.string().optional().describe('Why it is late, or failed.'),
    })
    .optional()
    .describe('Once a temporary change is made: what has become of its revert.'),
});

type AftermathView = z.infer<typeof aftermathSchema>;

export function aftermathView(
  { approvals: { open } }: GateState,
  { undo, revert, proposal }: Approval,
): AftermathView {
  const at = proposal.preview.revert?.at;
  const started =
    open.get(revert?.approvalId ?? '')?.status === 'pending' ? 'pending' : 'executing';
  const undoing = undo && open.has(undo.approvalId) ? 'open' : 'ended';
  return {
    undo: undo && { approvalId: undo.approvalId, status: undo.isDone ? 'done' : undoing },
    revert:
      revert && at
        ? { ...revert, at, status: revert.status === 'started' ? started : revert.status }
        : undefined,
  };
}

const MEANINGS: Record<(typeof REVERT_STATUSES)[number], string> = {
  scheduled: 'It is temporary: the server reverts it at revert.at. Do not revert it yourself.',
  pending: 'Its time is up, but it is still in force: a person must decide its revert.',
  executing: 'Its time is up, and the server is reverting it.',
  reverted: 'It was temporary, and has been reverted.',
  undone: 'Its revert is no longer needed.',
  kept: 'A person cancelled its revert, so it stays.',
  unneeded: 'It was temporary, and someone had already put the old value back.',
  failed: 'It could not be reverted, and may still be in force. Tell the user.',
};

const UNDONE = 'A person has since undone it. Do not make it again unless they ask.';

/** In words for an agent. */
export const aftermathMeanings = ({ undo, revert }: AftermathView): (string | undefined)[] => [
  undo?.status === 'done' ? UNDONE : undefined,
  revert && MEANINGS[revert.status],
  revert?.message,
];
