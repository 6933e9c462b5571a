import { z } from 'zod';
import { codeOf, sentenceCodeSchema, toTimestamp } from '#libs/kernel';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { netSchema } from '../plans/net.rules.js';
import { inHand } from '../plans/plan-ending.rules.js';
import { isPlan, itemsOf } from '../plans/plan.rules.js';
import { itemViews, itemViewSchema, landedNet } from '../plans/plan.view.js';
import { hasTwoApprovers } from '../policy/two-approvers.rules.js';
import { deadlineMsOf } from '../reversals/aftermath.rules.js';
import { aftermathMeanings, aftermathSchema, aftermathView } from '../reversals/aftermath.view.js';
import { type Approval, isWaiting, type Status, STATUSES } from './approval.rules.js';
import { whyHeld } from './ending.rules.js';
import { type PreviewView, previewView, previewViewSchema } from './preview.view.js';
import { type Votes, votesOn, votesSchema } from './votes.view.js';

const jsonObject = z.record(z.string(), z.unknown());

export const approvalSchema = z
  .object({
    id: z.string(),
    status: z.enum(STATUSES),
    message: z.string().describe('What the status means, and what to do next.'),
    version: z.int(),
    tool: z.string(),
    args: jsonObject,
    reason: z.string().describe("The agent's claim. Nothing checks it."),
    preview: previewViewSchema,
    items: z
      .array(itemViewSchema)
      .optional()
      .describe("A plan's, in running order, and then those dropped."),
    landedNet: z
      .array(netSchema)
      .optional()
      .describe('If a plan stopped part of the way, the net effect of the items that ran whole.'),
    url: z.string(),
    key: z
      .object({ id: z.string(), name: z.string() })
      .nullable()
      .describe("Null for a member's own write, such as a pause."),
    callId: z.string().nullable(),
    origin: z
      .object({
        kind: z.enum(['plan', 'revert', 'undo', 'watch']),
        approvalId: z.string().optional().describe('The plan, or the change that it takes back.'),
        item: z.int().optional(),
      })
      .optional()
      .describe('What led to a write that nobody asked for by itself.'),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime(),
    asksBecause: z.string().nullable().describe('Why no allowance covered it.'),
    asksBecauseCode: sentenceCodeSchema.optional(),
    heldBecause: z.string().optional().describe('What keeps it from ending, such as a freeze.'),
    heldBecauseCode: sentenceCodeSchema.optional(),
    originalArgs: jsonObject.optional().describe('What the agent asked for, if it was edited.'),
    edits: z.array(
      z.object({ memberId: z.string(), at: z.iso.datetime(), note: z.string().nullable() }),
    ),
    votes: votesSchema.optional().describe('While it is pending, if two people must approve it.'),
    decision: z
      .object({
        outcome: z.enum(['approved', 'rejected']),
        by: z.enum(['member', 'allowance']),
        memberId: z.string().nullable(),
        coApproverId: z.string().optional().describe('The first of two approvers.'),
        asCut: z.boolean().optional().describe("It ran under the policy's `unaskedCuts`."),
        version: z.int(),
        at: z.iso.datetime(),
        reason: z.string().optional(),
      })
      .optional(),
    result: z
      .object({
        code: z.string(),
        message: z.string(),
        details: jsonObject.optional(),
        memberId: z.string().nullable().describe('The member whose action ended it, if any.'),
        at: z.iso.datetime(),
      })
      .optional(),
    ...aftermathSchema.shape,
  })
  .meta({ id: 'Approval' });

export type ApprovalView = z.infer<typeof approvalSchema>;

const FOLLOW_UP = 'Do not send it again; get_approval tells the outcome.';

const MEANINGS: Record<Status, string> = {
  pending:
    'Nothing has changed yet. A person must decide, and the server then makes the change itself. ' +
    `Give the user the url. ${FOLLOW_UP}`,
  approved: `It is approved, and the server will make the change. ${FOLLOW_UP}`,
  executing: `The server is making the change. ${FOLLOW_UP}`,
  unknown:
    'The write was sent, and it is not known whether it landed. It will not be sent again. ' +
    'A person must look on the platform and settle it.',
  succeeded: 'The change was made.',
  failed: 'Nothing was changed, and there is no fee.',
  stale: 'Nothing was changed. Read the live values, and propose again if it still makes sense.',
  rejected: 'A person rejected it, and nothing was changed. Do not propose it again. Their reason:',
  expired: 'It expired, and nothing was changed.',
  cancelled: 'It was cancelled, and nothing was changed.',
};

const EDITED = 'A person edited it: args holds their values, and originalArgs what was asked for.';

const DROPPED = 'A person dropped some items. Do not propose those again.';

function messageOf(approval: Approval, held?: string, votes?: Votes): string {
  const { status, asksBecause, result, edits } = approval;
  const meaning = result?.code === 'partly_applied' ? undefined : MEANINGS[status];
  const detail = status === 'pending' ? asksBecause : result?.message;
  const tally = votes && [votes.because, `It has ${votes.given} of ${votes.needed} approvals.`];
  const edited = edits.length > 0 && (isPlan(approval) ? DROPPED : EDITED);
  const parts = [edited, meaning, detail, ...(tally ?? []), held];
  return [...new Set(parts)].filter(Boolean).join(' ');
}

/** A tool that is marked as high-risk needs the second look for the calls that already wait, too. */
function currentPreview({ ownTools }: GateState, approval: Approval, nowMs: number): PreviewView {
  const preview = previewView(approval.proposal, approval.result?.atMs ?? nowMs);
  const isRaised =
    approval.status === 'pending' &&
    preview.risk.level !== 'high' &&
    [approval, ...itemsOf(approval)].some(({ tool }) => ownTools.byName.get(tool)?.risk === 'high');
  return isRaised
    ? { ...preview, risk: { level: 'high', reasons: [say('risk_raised')] } }
    : preview;
}

/** The same object for agents and for people. */
export function viewOf(
  state: GateState,
  approval: Approval,
  publicUrl: string,
  nowMs: number,
): ApprovalView {
  const { id, decision, result } = approval;
  const votes = votesOn(state, approval);
  const isStuck = votes && !hasTwoApprovers(state, approval);
  const write = inHand(state, approval);
  const waitsFor = isWaiting(write) ? whyHeld(state, write) : undefined;
  const held = isStuck ? say('no_second_approver') : waitsFor;
  const heldBecause = held?.text ?? write.setback;
  // A plan whose item is held up can be taken back, as any approved write can.
  const isHeld = write.status === 'approved' && heldBecause !== undefined;
  const status = isHeld ? write.status : approval.status;
  const aftermath = aftermathView(state, approval);
  return {
    id,
    status,
    message: [
      messageOf({ ...approval, status }, heldBecause, votes),
      ...aftermathMeanings(aftermath),
    ]
      .filter(Boolean)
      .join(' '),
    version: approval.version,
    tool: approval.tool,
    args: approval.args,
    reason: approval.reason,
    preview: currentPreview(state, approval, nowMs),
    items: isPlan(approval) ? itemViews(approval, isHeld, nowMs) : undefined,
    landedNet: landedNet(approval),
    url: `${publicUrl}/app/approvals/${id}`,
    key: approval.keyId === null ? null : { id: approval.keyId, name: approval.keyName },
    callId: approval.callId,
    origin: approval.origin,
    createdAt: toTimestamp(approval.requestedAtMs),
    expiresAt: toTimestamp(deadlineMsOf(approval)),
    asksBecause: approval.asksBecause,
    asksBecauseCode: approval.asksBecauseCode,
    heldBecause,
    heldBecauseCode: held ? codeOf(held) : write.setbackCode,
    originalArgs: approval.originalArgs,
    edits: approval.edits.map(({ atMs, ...edit }) => ({ ...edit, at: toTimestamp(atMs) })),
    votes,
    decision: decision && {
      outcome: decision.outcome,
      by: decision.memberId === null ? 'allowance' : 'member',
      memberId: decision.memberId,
      coApproverId: decision.coApproverId,
      asCut: decision.asCut,
      version: decision.version,
      at: toTimestamp(decision.atMs),
      reason: decision.outcome === 'rejected' ? result?.message : undefined,
    },
    result: result && {
      code: result.code,
      message: result.message,
      details: result.details,
      memberId: result.memberId,
      at: toTimestamp(result.atMs),
    },
    ...aftermath,
  };
}
