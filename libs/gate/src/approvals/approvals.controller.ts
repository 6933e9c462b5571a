import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { z } from 'zod';
import { Endpoint, idSchema } from '#libs/http';
import { clientFilterField, CurrentCaller } from '#libs/identity';
import { Clock, orThrow, type Page, pageSchema } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { type Step, stepSchema } from '../activity/steps.rules.js';
import type { GateState } from '../gate.state.js';
import { itemsOfDraft } from '../plans/plan.view.js';
import { approvalSchema, type ApprovalView } from './approval.view.js';
import { DecideApproval } from './decide-approval.handler.js';
import { EditApproval } from './edit-approval.handler.js';
import { EditDrafts } from './edit-drafts.js';
import { type Counts, countsSchema, Inbox, type InboxQuery, inboxQuerySchema } from './inbox.js';
import { previewView, previewViewSchema } from './preview.view.js';

const words = z.string().trim().min(1).max(2_000);
const approveSchema = z.strictObject({ version: z.int().describe('The version that you saw.') });
const rejectSchema = approveSchema.extend({ reason: words.describe('The agent is told this.') });
const editSchema = approveSchema.extend({
  args: z
    .record(z.string(), z.unknown())
    .describe(
      'The arguments to change. The rest are kept. For a plan, `drop`: the numbers of items to drop.',
    ),
});
const draftSchema = z.object({
  args: approvalSchema.shape.args,
  preview: previewViewSchema,
  items: approvalSchema.shape.items,
});
const countsQuerySchema = z.strictObject({ clientId: clientFilterField });
const timelineSchema = z.object({ items: z.array(stepSchema) });
const settleSchema = z.strictObject({
  outcome: z.enum(['succeeded', 'failed']),
  note: words.optional(),
});

const ApprovalId = (): ParameterDecorator => Param('id', { schema: idSchema });
const Decides = (summary: string, { admitsDecisionToken = false } = {}): MethodDecorator =>
  Endpoint({
    access: 'decide',
    admitsDecisionToken,
    admitsLimited: true,
    summary,
    response: approvalSchema,
  });

@Controller('v1/approvals')
export class ApprovalsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly inbox: Inbox,
    private readonly tenants: Tenants<GateState>,
    private readonly drafts: EditDrafts,
    private readonly clock: Clock,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsDecisionToken: true,
    admitsLimited: true,
    summary: 'List approvals, newest first',
    response: pageSchema(approvalSchema),
  })
  list(
    @CurrentCaller() caller: Caller,
    @Query({ schema: inboxQuerySchema }) query: InboxQuery,
  ): Promise<Page<ApprovalView>> {
    return this.inbox.list(caller, query);
  }

  @Get('counts')
  @Endpoint({
    access: 'view',
    admitsDecisionToken: true,
    admitsLimited: true,
    summary: 'How many approvals need a person',
    response: countsSchema,
  })
  counts(
    @CurrentCaller() caller: Caller,
    @Query({ schema: countsQuerySchema }) { clientId }: z.infer<typeof countsQuerySchema>,
  ): Promise<Counts> {
    return this.inbox.counts(caller, clientId);
  }

  @Get(':id')
  @Endpoint({
    access: 'view',
    admitsDecisionToken: true,
    admitsLimited: true,
    summary: 'Read an approval',
    response: approvalSchema,
  })
  async show(@CurrentCaller() caller: Caller, @ApprovalId() id: string): Promise<ApprovalView> {
    return orThrow(await this.inbox.find(caller, await this.tenants.read(caller.tenantId), id));
  }

  @Get(':id/timeline')
  @Endpoint({
    access: 'view',
    admitsDecisionToken: true,
    admitsLimited: true,
    summary: "An approval's steps, oldest first",
    response: timelineSchema,
  })
  async timeline(
    @CurrentCaller() caller: Caller,
    @ApprovalId() id: string,
  ): Promise<{ items: Step[] }> {
    return { items: orThrow(await this.inbox.timeline(caller, id)) };
  }

  @Post(':id/preview')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'See what an edit would give',
    response: draftSchema,
  })
  async preview(
    @CurrentCaller() caller: Caller,
    @ApprovalId() approvalId: string,
    @Body({ schema: editSchema }) { version, args }: z.infer<typeof editSchema>,
  ): Promise<z.infer<typeof draftSchema>> {
    const draft = orThrow(await this.drafts.draft(caller, { approvalId, version }, args));
    const nowMs = this.clock.nowMs();
    return {
      args: draft.args,
      preview: previewView(draft.proposal, nowMs),
      items: itemsOfDraft(draft, nowMs),
    };
  }

  @Post(':id/approve')
  @Decides('Approve the version that you saw', { admitsDecisionToken: true })
  approve(
    @CurrentCaller() caller: Caller,
    @ApprovalId() approvalId: string,
    @Body({ schema: approveSchema }) body: z.infer<typeof approveSchema>,
  ): Promise<ApprovalView> {
    return this.run(new DecideApproval(caller, { kind: 'approve', approvalId, ...body }));
  }

  @Post(':id/reject')
  @Decides('Reject it, with a reason for the agent', { admitsDecisionToken: true })
  reject(
    @CurrentCaller() caller: Caller,
    @ApprovalId() approvalId: string,
    @Body({ schema: rejectSchema }) body: z.infer<typeof rejectSchema>,
  ): Promise<ApprovalView> {
    return this.run(new DecideApproval(caller, { kind: 'reject', approvalId, ...body }));
  }

  @Post(':id/edit')
  @Decides('Change its arguments. It stays pending, at a new version')
  edit(
    @CurrentCaller() caller: Caller,
    @ApprovalId() approvalId: string,
    @Body({ schema: editSchema }) { version, args }: z.infer<typeof editSchema>,
  ): Promise<ApprovalView> {
    return this.run(new EditApproval(caller, { approvalId, version }, args));
  }

  @Post(':id/settle')
  @Decides('Say how an unknown outcome really ended')
  settle(
    @CurrentCaller() caller: Caller,
    @ApprovalId() approvalId: string,
    @Body({ schema: settleSchema }) body: z.infer<typeof settleSchema>,
  ): Promise<ApprovalView> {
    return this.run(new DecideApproval(caller, { kind: 'settle', approvalId, ...body }));
  }

  private async run(command: DecideApproval | EditApproval): Promise<ApprovalView> {
    return orThrow(await this.commands.execute(command));
  }
}
