import { z } from 'zod';
import { type Recorded, sentenceCodeSchema, toTimestamp } from '#libs/kernel';
import { type ApprovalEvent, ENDINGS, isApprovalEvent } from '../approvals/approval.events.js';
import { planIdOf } from '../plans/plan.rules.js';
import { isReversalEvent, type ReversalEvent } from '../reversals/reversal.events.js';

export const DECISIONS = [
  'approved',
  'voted',
  'edited',
  'rejected',
  'settled',
  'undo_asked',
  'kept',
  'frozen',
  'unfrozen',
  'policy_set',
  'watch_set',
  'flagged',
] as const;
type DecisionName = (typeof DECISIONS)[number];

export const actorSchema = z.object({
  kind: z.enum(['key', 'member', 'allowance', 'system', 'operator']),
  id: z.string().nullable(),
});

export const stepSchema = z
  .object({
    at: z.iso.datetime(),
    type: z.enum([
      'requested',
      'edited',
      'voted',
      'approved',
      'sending',
      'deferred',
      'unconfirmed',
      'ended',
      'revert_scheduled',
      'revert_postponed',
      'revert_unneeded',
      'revert_failed',
      'reverted',
      'kept',
      'undone',
    ]),
    actor: actorSchema,
    version: z.int().optional().describe('The one that was approved.'),
    note: z.string().optional().describe("The editor's."),
    status: z.enum([...ENDINGS, 'unknown']).optional(),
    code: z.string().optional().describe("The result's."),
    message: z.string().optional(),
    messageCode: sentenceCodeSchema.optional(),
    nextTryAt: z.iso.datetime().optional().describe('Of the next attempt, or the next read-back.'),
  })
  .meta({ id: 'ApprovalStep' });

export type Step = z.infer<typeof stepSchema>;
type Facts = Omit<Step, 'at' | 'type' | 'actor'>;

/** One step of an approval, or a decision about the whole tenant. */
export interface StepRow {
  readonly revision: number;
  readonly approval_id?: string;
  readonly at_ms: number;
  readonly type: Step['type'] | 'policy';
  readonly actor: Step['actor'];
  readonly facts: Facts;
  /** Set where someone decided something. */
  readonly decision?: DecisionName;
}

type Gist = Pick<StepRow, 'type' | 'decision'> & Partial<StepRow>;

const POLICY_DECISIONS = new Map<string, DecisionName>([
  ['FreezeSet', 'frozen'],
  ['FreezeLifted', 'unfrozen'],
  ['PolicySet', 'policy_set'],
  ['WatchSet', 'watch_set'],
]);

function gistOf({ type, data }: ApprovalEvent): Gist | undefined {
  switch (type) {
    case 'ApprovalRequested':
      if (data.origin?.kind === 'undo') return { type: 'requested', decision: 'undo_asked' };
      // No call stands for the night watch's request, so it is listed by itself.
      return { type: 'requested', decision: data.origin?.kind === 'watch' ? 'flagged' : undefined };
    case 'ApprovalEdited':
      return { type: 'edited', decision: 'edited', facts: { note: data.note ?? undefined } };
    case 'ApprovalVoted':
      return { type: 'voted', decision: 'voted', facts: { version: data.version } };
    case 'ApprovalGranted': {
      const actor = { kind: data.memberId ? 'member' : 'allowance', id: data.memberId } as const;
      return { type: 'approved', decision: 'approved', actor, facts: { version: data.version } };
    }
    case 'ExecutionClaimed':
    case 'PlanItemStarted':
    case 'PlanItemEnded':
      return undefined;
    case 'ExecutionSending':
      return { type: 'sending' };
    case 'ExecutionDeferred': {
      const { message, messageCode, retryAtMs } = data;
      return {
        type: 'deferred',
        facts: { message, messageCode, nextTryAt: toTimestamp(retryAtMs) },
      };
    }
    case 'ExecutionUnconfirmed': {
      const { message, isUnknown, checkAtMs } = data;
      const nextTryAt = checkAtMs === null ? undefined : toTimestamp(checkAtMs);
      const status = isUnknown ? 'unknown' : undefined;
      return { type: 'unconfirmed', facts: { status, message, nextTryAt } };
    }
    case 'ApprovalEnded': {
      const { code, message } = data.result;
      const decision = code === 'rejected' || code === 'settled' ? code : undefined;
      return { type: 'ended', decision, facts: { status: data.status, code, message } };
    }
  }
}

/** These are steps of the change that is taken back. */
function gistOfReversal({ type, data }: ReversalEvent): Gist | undefined {
  switch (type) {
    case 'RevertScheduled':
      return { type: 'revert_scheduled' };
    case 'RevertPostponed': {
      const { code, message, retryAtMs } = data;
      const facts = { message, messageCode: { code }, nextTryAt: toTimestamp(retryAtMs) };
      return { type: 'revert_postponed', facts };
    }
    case 'ChangeUndone':
      return { type: 'undone' };
    case 'RevertEnded': {
      const { outcome, code = '', message } = data;
      if (outcome === 'undone') return undefined;
      if (outcome === 'kept') return { type: 'kept', decision: 'kept' };
      if (outcome === 'failed') {
        return { type: 'revert_failed', facts: { message, messageCode: { code } } };
      }
      return { type: outcome === 'reverted' ? 'reverted' : 'revert_unneeded' };
    }
  }
}

function rowOf({ revision, atMs, actor }: Recorded, gist: Gist): StepRow {
  const id = 'id' in actor ? actor.id : null;
  return { revision, at_ms: atMs, actor: { kind: actor.type, id }, facts: {}, ...gist };
}

export function stepRowOf(event: Recorded): StepRow | undefined {
  if (isApprovalEvent(event)) {
    const gist = gistOf(event);
    const { approvalId } = event.data;
    // What people decide about an item is told once, as a decision about its plan.
    const decision =
      gist?.decision !== 'settled' && planIdOf(approvalId) ? undefined : gist?.decision;
    return gist && rowOf(event, { ...gist, decision, approval_id: approvalId });
  }
  if (isReversalEvent(event)) {
    const gist = gistOfReversal(event);
    return gist && rowOf(event, { ...gist, approval_id: event.data.approvalId });
  }
  const decision = POLICY_DECISIONS.get(event.type);
  return decision && rowOf(event, { type: 'policy', decision });
}
