import { z } from 'zod';
import { eventOf, type StoredEvent } from '#libs/event-store';
import {
  type Approval,
  approvalSchema,
  evolveApproval,
  feesMicrosOf,
  isApprovalEvent,
  isPlan,
  itemsOf,
  itemsOfDraft,
  type Policy,
  policySlice,
  policyView,
  previewView,
  storedPolicySchema,
} from '#libs/gate';
import { type Actor, money, moneySchema, type Recorded, toTimestamp } from '#libs/kernel';
import { postingOf } from '#libs/ledger';

const { shape } = approvalSchema;

const actSchema = z.object({
  at: z.iso.datetime(),
  revision: z.int(),
  actor: z.object({
    type: z.enum(['member', 'key', 'system', 'operator']),
    id: z.string().optional(),
    name: z.string().optional().describe("A key's name, or a present member's e-mail address."),
  }),
  via: z.string().nullable().describe('"console", "cli", "rest" or a chat channel, if recorded.'),
});

const versionSchema = actSchema.extend({
  version: z.int(),
  args: shape.args,
  preview: shape.preview,
  items: shape.items.describe("A plan's, as they stood at this version."),
});

export const receiptSchema = z
  .object({
    approvalId: z.string(),
    stream: z.string(),
    status: shape.status,
    tool: z.string(),
    proposal: versionSchema.extend({
      reason: shape.reason,
      origin: shape.origin,
      asksBecause: shape.asksBecause,
      asksBecauseCode: shape.asksBecauseCode,
    }),
    edits: z.array(versionSchema.extend({ note: z.string().nullable() })),
    votes: z
      .array(actSchema.extend({ version: z.int() }))
      .describe('Each first of two approvals, counted in the end or not.'),
    decision: actSchema
      .extend({
        outcome: z.enum(['approved', 'rejected']),
        by: z.enum(['member', 'allowance']),
        version: z.int(),
        under: z
          .string()
          .optional()
          .describe('The plan or the temporary change whose approval covers this one.'),
      })
      .nullable(),
    policy: storedPolicySchema
      .extend({ set: actSchema.nullable().describe('Null for the default policy.') })
      .describe('In force at the decision, or else at the proposal.'),
    sentAt: z.iso.datetime().nullable().describe('When it was last committed to sending.'),
    result: actSchema
      .extend({ code: z.string(), message: z.string(), details: shape.args.optional() })
      .nullable()
      .describe("How it ended. `details` holds the platform's answer."),
    fee: z.object({
      amount: moneySchema,
      status: z.enum(['free', 'reserved', 'captured', 'released']),
    }),
    events: z.array(actSchema.extend({ type: z.string(), hash: z.string() })),
  })
  .meta({ id: 'Receipt' });

export type Receipt = z.infer<typeof receiptSchema>;

const FEE_STATUS = { reserve: 'reserved', capture: 'captured', release: 'released' } as const;

/** The event that settled who may do it: the rejection or the grant. */
export const decisionIn = (events: readonly Recorded[]): Recorded | undefined =>
  events.findLast(
    ({ type, data }) =>
      type === 'ApprovalGranted' ||
      (type === 'ApprovalEnded' && (data as { status: string }).status === 'rejected'),
  );

function feeIn(approval: Approval, events: readonly Recorded[], currency: string): Receipt['fee'] {
  if (isPlan(approval)) {
    // Its items' own receipts hold the postings.
    const done = (approval.result?.details?.done ?? []) as readonly number[];
    const items = itemsOf(approval).filter(
      ({ number }) => done.length === 0 || done.includes(number),
    );
    const ending = done.length > 0 ? 'captured' : 'released';
    return {
      amount: money(feesMicrosOf(items), currency),
      status: approval.result ? ending : 'reserved',
    };
  }
  const last = events.map(postingOf).findLast(Boolean);
  const status = last ? FEE_STATUS[last.kind as keyof typeof FEE_STATUS] : 'free';
  return { amount: money(BigInt(last?.micros ?? 0), currency), status };
}

/** A grant by the policy, or under an earlier approval, is appended by someone who did not decide. */
function deciderOf(
  { memberId, under }: NonNullable<Approval['decision']>,
  { actor }: Recorded,
): Actor {
  if (memberId === null) return { type: 'system' };
  return under === undefined ? actor : { type: 'member', id: memberId };
}

interface Sources {
  readonly stream: string;
  readonly trail: readonly StoredEvent[];
  readonly policy: StoredEvent | undefined;
  readonly emails: ReadonlyMap<string, string>;
  readonly currency: string;
}

export function receiptOf({ stream, trail, policy, emails, currency }: Sources): Receipt {
  const events = trail.map(eventOf);
  const steps = events.filter(isApprovalEvent);
  const approval = steps.reduce<Approval | undefined>(evolveApproval, undefined);
  const [request] = steps;
  if (!approval || request?.type !== 'ApprovalRequested') throw new Error('A trail has no request');

  const actOf = ({ atMs, revision, actor }: Recorded): z.infer<typeof actSchema> => {
    const id = 'id' in actor ? actor.id : undefined;
    const name = id === approval.keyId ? approval.keyName : emails.get(id ?? '');
    const via = ('via' in actor && actor.via) || null;
    return { at: toTimestamp(atMs), revision, actor: { type: actor.type, id, name }, via };
  };
  const decided = decisionIn(steps);
  const ending = steps.find((step) => step.type === 'ApprovalEnded');
  const sending = steps.findLast((step) => step.type === 'ExecutionSending');
  const policySet = policy && eventOf(policy);
  const inForce = (policySet?.data ?? policySlice.initialState) as Policy;
  const { args, proposal, reason, asksBecause, asksBecauseCode } = request.data;
  const { decision, origin, keyId } = approval;
  // A plan's item starts in the append of the approver or of a worker, but the key asked for it.
  const askedBy = origin?.kind === 'plan' && keyId ? ({ type: 'key', id: keyId } as const) : null;
  return {
    approvalId: approval.id,
    stream,
    status: approval.status,
    tool: approval.tool,
    proposal: {
      ...actOf({ ...request, actor: askedBy ?? request.actor }),
      version: 1,
      args,
      preview: previewView(proposal, request.atMs),
      items: itemsOfDraft(request.data, request.atMs),
      reason,
      origin,
      asksBecause,
      asksBecauseCode,
    },
    edits: steps
      .filter((step) => step.type === 'ApprovalEdited')
      .map((edit, index) => ({
        ...actOf(edit),
        version: index + 2,
        args: edit.data.args,
        preview: previewView(edit.data.proposal, edit.atMs),
        items: itemsOfDraft(edit.data, edit.atMs),
        note: edit.data.note,
      })),
    votes: steps
      .filter((step) => step.type === 'ApprovalVoted')
      .map((vote) => ({ ...actOf(vote), version: vote.data.version })),
    decision:
      decided && decision
        ? {
            ...actOf({ ...decided, actor: deciderOf(decision, decided) }),
            outcome: decision.outcome,
            by: decision.memberId === null ? 'allowance' : 'member',
            version: decision.version,
            under: decision.under,
          }
        : null,
    policy: {
      ...policyView(inForce),
      set: policySet ? actOf(policySet) : null,
    },
    sentAt: sending ? toTimestamp(sending.atMs) : null,
    result: ending ? { ...actOf(ending), ...ending.data.result } : null,
    fee: feeIn(approval, events, currency),
    events: [...trail, ...(policy ? [policy] : [])]
      .sort((left, right) => left.revision - right.revision)
      .map((stored) => ({ ...actOf(eventOf(stored)), type: stored.type, hash: stored.hash })),
  };
}
