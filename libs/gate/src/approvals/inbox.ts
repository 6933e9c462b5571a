import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import type { Decided } from '#libs/event-store';
import {
  clientFilterField,
  type ClientLimit,
  hasOwnTools,
  holdsAccounts,
  limitOf,
  narrowed,
} from '#libs/identity';
import {
  type Actor,
  Clock,
  notFound,
  type Page,
  pageFields,
  Refusal,
  toTimestamp,
} from '#libs/kernel';
import { TenantHistory, Tenants } from '#libs/tenant';
import type { Step, StepRow } from '../activity/steps.rules.js';
import { accountsWithin } from '../activity/within-limit.js';
import { GateOptions } from '../gate.options.js';
import type { GateState } from '../gate.state.js';
import { ITEM_ID_ENDING, planIdOf } from '../plans/plan.rules.js';
import { type Approval, type Status, STATUSES } from './approval.rules.js';
import { type ApprovalView, viewOf } from './approval.view.js';
import { knownApproval } from './approvals.state.js';
import { inboxProjection } from './inbox.projection.js';
import { actorReaches, everLanesOf, keyReaches } from './reach.rules.js';
import { NOT_OPEN } from './verdict.rules.js';

const OPEN_STATUSES = "('pending', 'approved', 'executing', 'unknown')";

const statusList = z
  .string()
  .transform((text) => text.split(',').map((status) => status.trim()))
  .pipe(z.array(z.enum(STATUSES)));

export const inboxQuerySchema = z.strictObject({
  status: statusList.optional().describe('One status, or several with commas between them.'),
  since: z.iso
    .datetime({ offset: true })
    .optional()
    .describe('Leaves out those that ended before this time. Open ones stay.'),
  clientId: clientFilterField,
  idPrefix: z.string().trim().toLowerCase().max(100).optional().describe('How the id starts.'),
  ...pageFields,
});
export type InboxQuery = z.infer<typeof inboxQuerySchema>;

export const countsSchema = z.object({ pending: z.int(), unknown: z.int() });
export type Counts = z.infer<typeof countsSchema>;

/** Whose approvals: one key's, those that an actor reaches, or with neither a whole tenant's. */
interface Viewer {
  readonly tenantId: string;
  readonly keyId?: string;
  readonly actor?: Actor;
}

const keyIdOf = ({ keyId, actor }: Viewer): string | undefined =>
  actor?.type === 'key' ? actor.id : keyId;

function sees(state: GateState, viewer: Viewer, approval: Approval): boolean {
  const keyId = keyIdOf(viewer);
  if (keyId !== undefined) return approval.keyId === keyId && keyReaches(state, keyId, approval);
  return !viewer.actor || actorReaches(state, viewer.actor, approval);
}

function limitFor(state: GateState, viewer: Viewer): ClientLimit {
  const keyId = keyIdOf(viewer);
  const actor: Actor =
    keyId === undefined ? (viewer.actor ?? { type: 'system' }) : { type: 'key', id: keyId };
  return limitOf(state, actor);
}

const asLimit = (clientId?: string): ClientLimit =>
  clientId === undefined ? undefined : [clientId];

/** For a reader who sees an item and cannot open its plan. */
const withoutPlan = (view: ApprovalView): ApprovalView =>
  view.origin?.kind === 'plan'
    ? { ...view, origin: { kind: 'plan', item: view.origin.item } }
    : view;

/** Reads approvals: from the tenant's state while it holds them, and then from the read model. */
@Injectable()
export class Inbox {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly database: Database,
    private readonly options: GateOptions,
    private readonly clock: Clock,
    private readonly history: TenantHistory,
  ) {}

  async load(viewer: Viewer, state: GateState, id: string): Promise<Approval | Refusal> {
    const approval = knownApproval(state.approvals, id) ?? (await this.stored(viewer.tenantId, id));
    return approval && sees(state, viewer, approval) ? approval : notFound('approval');
  }

  async find(viewer: Viewer, state: GateState, id: string): Promise<ApprovalView | Refusal> {
    const approval = await this.load(viewer, state, id);
    if (approval instanceof Refusal) return approval;
    const view = viewOf(state, approval, this.options.publicUrl, this.clock.nowMs());
    const planId = approval.origin && limitFor(state, viewer) && planIdOf(id);
    const plan = planId && (await this.load(viewer, state, planId));
    return plan instanceof Refusal ? withoutPlan(view) : view;
  }

  /** The approval as a verdict left it, or the verdict's refusal. */
  async after(
    viewer: Viewer,
    { state, reply }: Pick<Decided<GateState, undefined>, 'state' | 'reply'>,
    id: string,
  ): Promise<ApprovalView | Refusal> {
    if (reply === NOT_OPEN) return this.whyNotOpen(viewer, state, id);
    return reply ?? this.find(viewer, state, id);
  }

  /** Tells an approval that has ended from one that does not exist. */
  async whyNotOpen(viewer: Viewer, state: GateState, id: string): Promise<Refusal> {
    const approval = await this.find(viewer, state, id);
    if (approval instanceof Refusal) return approval;
    return new Refusal(409, NOT_OPEN.code, `This approval has already ended: ${approval.status}.`);
  }

  /** A plan stands for its items, except to those who reach an item but not the whole plan. */
  async list(viewer: Viewer, query: InboxQuery): Promise<Page<ApprovalView>> {
    const [{ tenantId }, keyId] = [viewer, keyIdOf(viewer)];
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const state = await this.tenants.read(tenantId);
    // The tenant's own tools are in no account, so `sees` alone sifts a key that has some.
    const hasOwn = hasOwnTools(state.access.keys.get(keyId ?? '')?.scope ?? {});
    const limit = hasOwn ? undefined : limitFor(state, viewer);
    const reached = accountsWithin(state, limit);
    const wanted = accountsWithin(state, narrowed(limit, asLimit(query.clientId)));
    const { status, since, idPrefix } = query;
    const sinceMs = since ? Date.parse(since) : 0;
    const { first } = await this.history.revisionsBetween(tenantId, sinceMs);
    const rows = await this.database.query<{ revision: string; approval: Approval }>(
      `SELECT revision, approval FROM approvals AS own
       WHERE tenant_id = $1 AND ($2::text IS NULL OR key_id = $2)
         AND ($3::text[] IS NULL OR status = ANY($3)) AND ($10::text IS NULL OR starts_with(id, $10))
         AND (ended_at_ms IS NULL OR ended_at_ms >= $4) AND revision < $5
         AND ($9::bigint = 0 OR status IN ${OPEN_STATUSES} OR ended_revision > $9)
         AND ($7::text[] IS NULL OR lanes <@ $7) AND ($8::text[] IS NULL OR lanes && $8)
         AND (id !~ '${ITEM_ID_ENDING}' OR $7::text[] IS NOT NULL AND NOT (
           SELECT plan.lanes <@ $7 FROM approvals AS plan
           WHERE plan.tenant_id = $1 AND plan.id = own.approval#>>'{origin,approvalId}'))
       ORDER BY revision DESC LIMIT $6`,
      [tenantId, keyId, status, sinceMs, ...newestFirst(query), reached, wanted, first, idPrefix],
    );
    const { items, nextCursor } = pageOfRows(rows, query, ({ approval }) => approval);
    const views = items
      .filter((approval) => sees(state, viewer, approval))
      .map((approval) => viewOf(state, approval, this.options.publicUrl, this.clock.nowMs()));
    return { items: views.map(withoutPlan), nextCursor };
  }

  async counts(viewer: Viewer, clientId?: string): Promise<Counts> {
    const state = await this.tenants.read(viewer.tenantId);
    const { open } = state.approvals;
    const wanted = asLimit(clientId);
    const isCounted = (approval: Approval): boolean => {
      const plan = approval.origin?.kind === 'plan' && open.get(approval.origin.approvalId);
      if (!sees(state, viewer, approval) || (plan && sees(state, viewer, plan))) return false;
      return everLanesOf(approval).some((lane) => holdsAccounts(state, wanted, [lane]));
    };
    const count = (status: Status): number =>
      open.count((approval) => approval.status === status && isCounted(approval));
    return { pending: count('pending'), unknown: count('unknown') };
  }

  /** Oldest first. */
  async timeline(viewer: Viewer, id: string): Promise<Step[] | Refusal> {
    const { tenantId } = viewer;
    const found = await this.find(viewer, await this.tenants.read(tenantId), id);
    if (found instanceof Refusal) return found;
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const rows = await this.database.query<StepRow & Pick<Step, 'type'>>(
      `SELECT at_ms::float8, type, actor, facts FROM gate_steps
       WHERE tenant_id = $1 AND approval_id = $2 ORDER BY revision`,
      [tenantId, id],
    );
    if (rows.length === 0) return notFound('approval');
    return rows.map(({ at_ms, type, actor, facts }) => ({
      at: toTimestamp(at_ms),
      type,
      actor,
      ...facts,
    }));
  }

  /** The ad accounts that it ever touched. None if there is no such approval. */
  async lanes(tenantId: string, state: GateState, id: string): Promise<readonly string[]> {
    const approval = knownApproval(state.approvals, id) ?? (await this.stored(tenantId, id));
    return approval ? everLanesOf(approval) : [];
  }

  private async stored(tenantId: string, id: string): Promise<Approval | undefined> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const [row] = await this.database.query<{ approval: Approval }>(
      'SELECT approval FROM approvals WHERE tenant_id = $1 AND id = $2',
      [tenantId, id],
    );
    return row?.approval;
  }
}
