import { Logger } from '@nestjs/common';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { whatWasSent, wasSent } from '../approvals/approval.rules.js';
import type { GateState } from '../gate.state.js';
import { contextFor, runTool } from '../tools/run-tool.js';
import { ReconcileApproval } from './execution.sagas.js';
import { recordCheck } from './outcome.rules.js';
import { Whitelist } from './whitelist.js';

@CommandHandler(ReconcileApproval)
export class ReconcileApprovalHandler implements ICommandHandler<ReconcileApproval> {
  private readonly logger = new Logger('Execution');

  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly whitelist: Whitelist,
  ) {}

  execute({ caller, subjectId }: ReconcileApproval): Promise<void> {
    return this.check(caller, subjectId);
  }

  async check(caller: Caller, approvalId: string, lostReply?: string): Promise<void> {
    const { tenantId } = caller;
    const state = await this.tenants.read(tenantId);
    const approval = state.approvals.open.get(approvalId);
    if (!approval?.claim || !wasSent(approval)) return;
    const claim = { approvalId, claimId: approval.claim.id };
    const tool = this.whitelist.find(approval, state);
    // What was sent is read back even if its key has lost the account since.
    const context = { ...contextFor(tenantId, state, approval.keyId), scope: {} };
    const verified =
      tool && (await runTool(tool.name, () => tool.verify(whatWasSent(approval).plan, context)));

    const check = { landing: verified instanceof Refusal ? undefined : verified, lostReply };
    const checked = await this.tenants.decide(caller, (current, nowMs) =>
      recordCheck(current, claim, check, nowMs),
    );
    const isUnknown = checked.state.approvals.open.get(approvalId)?.status === 'unknown';
    if (isUnknown && approval.status !== 'unknown') {
      this.logger.error({ msg: 'Write outcome unknown', alert: true, tenantId, approvalId });
    }
  }
}
