import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import type { Decided } from '#libs/event-store';
import { notFound, type Page, pageFields, Refusal } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { GateOptions } from '../gate.options.js';
import type { GateState } from '../gate.state.js';
import { type Approval, STATUSES } from './approval.rules.js';
import { type ApprovalView, viewOf } from './approval.view.js';
import { knownApproval } from './approvals.state.js';
import { inboxProjection } from './inbox.projection.js';
import { NOT_OPEN } from './verdict.rules.js';

export const inboxQuerySchema = z.strictObject({
  status: z.enum(STATUSES).optional(),
  ...pageFields,
});
export type InboxQuery = z.infer<typeof inboxQuerySchema>;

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
  ) {}

  async find(viewer: Viewer, state: GateState, id: string): Promise<ApprovalView | Refusal> {
    const approval = knownApproval(state.approvals, id) ?? (await this.stored(viewer.tenantId, id));
    if (!approval || (viewer.keyId ?? approval.keyId) !== approval.keyId) {
      return notFound('approval');
    }
    return viewOf(state, approval, this.options.publicUrl);
  }

  /** The approval as a verdict left it, or the verdict's refusal. */
  async after(
    viewer: Viewer,
    { state, reply }: Pick<Decided<GateState, undefined>, 'state' | 'reply'>,
    id: string,
  ): Promise<ApprovalView | Refusal> {
    if (reply instanceof Refusal && reply !== NOT_OPEN) return reply;
    const approval = await this.find(viewer, state, id);
    if (reply === undefined || approval instanceof Refusal) return approval;
    return new Refusal(409, NOT_OPEN.code, `This approval has already ended: ${approval.status}.`);
  }

  async list({ tenantId, keyId }: Viewer, query: InboxQuery): Promise<Page<ApprovalView>> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const rows = await this.database.query<{ revision: string; approval: Approval }>(
      `SELECT revision, approval FROM approvals
       WHERE tenant_id = $1 AND ($2::text IS NULL OR key_id = $2)
         AND ($3::text IS NULL OR status = $3) AND revision < $4
       ORDER BY revision DESC LIMIT $5`,
      [tenantId, keyId, query.status, ...newestFirst(query)],
    );
    const state = await this.tenants.read(tenantId);
    return pageOfRows(rows, query, ({ approval }) =>
      viewOf(state, approval, this.options.publicUrl),
    );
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
