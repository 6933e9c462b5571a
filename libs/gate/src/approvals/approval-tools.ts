import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { idSchema } from '#libs/http';
import { MAX_PAGE_ITEMS, pageFields, Refusal, SECOND_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import type { ReadTool, Tool } from '../tools/tool.js';
import { STATUSES } from './approval.rules.js';
import type { ApprovalView } from './approval.view.js';
import { Inbox } from './inbox.js';
import { shorten } from './shorten.rules.js';
import { cancel } from './verdict.rules.js';

const MAX_WAIT_SECONDS = 25;

const approvalIdInput = z.strictObject({
  approvalId: idSchema.describe('The id that the write returned.'),
});
const getApprovalInput = approvalIdInput.extend({
  waitSeconds: z
    .number()
    .min(0)
    .max(MAX_WAIT_SECONDS)
    .default(0)
    .describe('Wait up to this long. It returns as soon as the approval has ended.'),
  cursor: pageFields.cursor.describe('For more rows of a long approval: its shortened.nextCursor.'),
});
const listApprovalsInput = z.strictObject({
  status: z.enum(STATUSES).optional(),
  ...pageFields,
  limit: z.int().min(1).max(MAX_PAGE_ITEMS).default(10).describe('Approvals per page.'),
});
const ROWS_IN_A_LIST = 3;

const forAgent = (found: ApprovalView | Refusal, firstRow?: number): object | Refusal =>
  found instanceof Refusal ? found : shorten(found, firstRow);

/** The tools with which an agent follows its own approvals. None of them can decide one. */
@Injectable()
export class ApprovalTools {
  readonly tools: readonly Tool[];

  constructor(tenants: Tenants<GateState>, inbox: Inbox) {
    const getApproval: ReadTool<z.infer<typeof getApprovalInput>> = {
      name: 'get_approval',
      title: 'Get an approval',
      description:
        'Tells what became of a write that this key proposed: its status, any edits, the ' +
        'decision and the result. A person may take hours, so do not poll in a loop.',
      tier: 'read',
      access: 'read',
      price: 'free',
      input: getApprovalInput,
      async run({ approvalId, waitSeconds, cursor }, context) {
        const state = await tenants.waitFor(
          context.tenantId,
          context.state as GateState,
          ({ approvals }) => approvals.open.get(approvalId)?.keyId !== context.keyId,
          waitSeconds * SECOND_MS,
        );
        return forAgent(await inbox.find(context, state, approvalId), Number(cursor ?? 0));
      },
    };

    const listApprovals: ReadTool<z.infer<typeof listApprovalsInput>> = {
      name: 'list_approvals',
      title: 'List approvals',
      description: 'Lists the writes that this key proposed, newest first.',
      tier: 'read',
      access: 'read',
      price: 'free',
      input: listApprovalsInput,
      async run({ status, ...page }, context) {
        const query = { ...page, status: status && [status] };
        const { items, nextCursor } = await inbox.list(context, query);
        return { items: items.map((approval) => shorten(approval, 0, ROWS_IN_A_LIST)), nextCursor };
      },
    };

    const cancelApproval: ReadTool<z.infer<typeof approvalIdInput>> = {
      name: 'cancel_approval',
      title: 'Cancel an approval',
      description: 'Withdraws a write that this key proposed, unless the server has begun on it.',
      tier: 'read',
      access: 'write',
      price: 'free',
      input: approvalIdInput,
      async run({ approvalId }, context) {
        const { tenantId, keyId } = context;
        const caller = {
          tenantId,
          actor: { type: 'key', id: keyId } as const,
          cause: 'tool:cancel_approval',
        };
        const decided = await tenants.decide(caller, (state) => cancel(state, keyId, approvalId));
        return forAgent(await inbox.after(context, decided, approvalId));
      },
    };

    this.tools = [getApproval, listApprovals, cancelApproval];
  }
}
