import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import type { Decided } from '#libs/event-store';
import { Clock, notFound, type Page, pageFields, Refusal, toTimestamp } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import type { Step, StepRow } from '../activity/steps.rules.js';
import { GateOptions } from '../gate.options.js';
import type { GateState } from '../gate.state.js';
import { ITEM_ID_ENDING } from '../plans/plan.rules.js';
import { type Approval, lanesOf, type Status, STATUSES } from './approval.rules.js';
import { type ApprovalView, viewOf } from './approval.view.js';
import { knownApproval } from './approvals.state.js';
import { inboxProjection } from './inbox.projection.js';
import { NOT_OPEN } from './verdict.rules.js';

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
  ...pageFields,
});
export type InboxQuery = z.infer<typeof inboxQuerySchema>;

export const countsSchema = z.object({ pending: z.int(), unknown: z.int() });
export type Counts = z.infer<typeof countsSchema>;

/** Whose approvals: a whole tenant's, or only one key's. */
interface Viewer {
  readonly tenantId: string;
  readonly keyId?: string;
}

/** Reads approvals: from the tenant's state while it holds them, and then from the read model. */
@Injectable()
export class Inbox {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly database: Database,
    private readonly options: GateOptions,
    private readonly clock: Clock,
  ) {}

  async load(viewer: Viewer, state: GateState, id: string): Promise<Approval | Refusal> {
    const approval = knownApproval(state.approvals, id) ?? (await this.stored(viewer.tenantId, id));
    if (!approval || (viewer.keyId ?? approval.keyId) !== approval.keyId) {
      return notFound('approval');
    }
    return approval;
  }

  async find(viewer: Viewer, state: GateState, id: string): Promise<ApprovalView | Refusal> {
    const approval = await this.load(viewer, state, id);
    if (approval instanceof Refusal) return approval;
    return viewOf(state, approval, this.options.publicUrl, this.clock.nowMs());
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

  async list({ tenantId, keyId }: Viewer, query: InboxQuery): Promise<Page<ApprovalView>> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const rows = await this.database.query<{ revision: string; approval: Approval }>(
      `SELECT revision, approval FROM approvals
       WHERE tenant_id = $1 AND ($2::text IS NULL OR key_id = $2)
         AND ($3::text[] IS NULL OR status = ANY($3))
         AND (ended_at_ms IS NULL OR ended_at_ms >= $4) AND revision < $5
         AND id !~ '${ITEM_ID_ENDING}'
       ORDER BY revision DESC LIMIT $6`,
      [
        tenantId,
        keyId,
        query.status,
        query.since ? Date.parse(query.since) : 0,
        ...newestFirst(query),
      ],
    );
    const state = await this.tenants.read(tenantId);
    return pageOfRows(rows, query, ({ approval }) =>
      viewOf(state, approval, this.options.publicUrl, this.clock.nowMs()),
    );
  }

  async counts(tenantId: string): Promise<Counts> {
    const { open } = (await this.tenants.read(tenantId)).approvals;
    const count = (wanted: Status): number =>
      open.count(({ status, origin }) => status === wanted && origin?.kind !== 'plan');
    return { pending: count('pending'), unknown: count('unknown') };
  }

  /** Oldest first. */
  async timeline(tenantId: string, id: string): Promise<Step[] | Refusal> {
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

  /** The ad accounts that it touches. None if there is no such approval. */
  async lanes(tenantId: string, state: GateState, id: string): Promise<readonly string[]> {
    const approval = knownApproval(state.approvals, id) ?? (await this.stored(tenantId, id));
    return approval ? lanesOf(approval) : [];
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
