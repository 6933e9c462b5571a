import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Clock, type Json, Refusal, SECOND_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { whatWasSent } from '../approvals/approval.rules.js';
import { GateOptions } from '../gate.options.js';
import type { GateState } from '../gate.state.js';
import { contextFor, runTool } from '../tools/run-tool.js';
import type { SendOutcome, ToolContext, WriteTool } from '../tools/tool.js';
import {
  claimExecution,
  commitToSending,
  recordOutcome,
  SEND_WITHIN_MS,
} from './execution.rules.js';
import { ExecuteApproval } from './execution.sagas.js';
import { ReconcileApprovalHandler } from './reconcile-approval.handler.js';
import { Whitelist } from './whitelist.js';

const NOT_WHITELISTED = new Refusal(
  403,
  'not_whitelisted',
  'This tool is no longer on the execution whitelist.',
);

/** Claim, read live state, commit to sending, send once, record. Each step is stored before the next. */
@CommandHandler(ExecuteApproval)
export class ExecuteApprovalHandler implements ICommandHandler<ExecuteApproval> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly whitelist: Whitelist,
    private readonly reconciler: ReconcileApprovalHandler,
    private readonly options: GateOptions,
    private readonly clock: Clock,
  ) {}

  async execute({ caller, subjectId: approvalId }: ExecuteApproval): Promise<void> {
    const claim = { approvalId, claimId: randomUUID() };
    const claimed = await this.tenants.decide(caller, (state, nowMs) =>
      claimExecution(state, claim, nowMs),
    );
    const approval = claimed.reply;
    if (!approval || approval instanceof Refusal) return;

    const tool = this.whitelist.find(approval.tool);
    const context = contextFor(caller.tenantId, claimed.state, approval.keyId);
    const live = tool
      ? await runTool(tool.name, () => tool.preview(approval.args, context, approval.proposal.plan))
      : NOT_WHITELISTED;
    const read = { live, atMs: this.clock.nowMs() };
    const { reply: sendByMs, state: committed } = await this.tenants.decide(
      caller,
      (state, nowMs) => commitToSending(state, claim, read, this.options.sendTimeoutMs, nowMs),
    );
    const sending = committed.approvals.open.get(approvalId);
    if (typeof sendByMs !== 'number' || !sending || !tool) return;

    const sent = await this.send(tool, whatWasSent(sending).plan, context, sendByMs);
    if (sent.outcome === 'unknown') return this.reconciler.check(caller, approvalId, sent.message);
    await this.tenants.command(caller, (state, nowMs) => recordOutcome(state, claim, sent, nowMs));
  }

  private async send(
    tool: WriteTool,
    plan: Json,
    context: ToolContext,
    sendByMs: number,
  ): Promise<SendOutcome> {
    const timeoutMs = this.options.sendTimeoutMs;
    const maySend = (): boolean => this.clock.nowMs() < sendByMs;
    if (!maySend()) return { outcome: 'retry', message: 'The time to send it had passed.' };
    const sent = await runTool(
      tool.name,
      () => tool.execute(plan, { ...context, maySend, timeoutMs }),
      SEND_WITHIN_MS + timeoutMs + SECOND_MS,
    );
    // A fault or a timeout says nothing about whether the write left.
    return sent instanceof Refusal ? { outcome: 'unknown', message: 'No reply came.' } : sent;
  }
}
