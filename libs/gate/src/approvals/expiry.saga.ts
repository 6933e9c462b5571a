import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import { deadlineMsOf } from '../reversals/aftermath.rules.js';
import { type GateSaga, SagaCommand } from '../saga-command.js';
import { isWaiting } from './approval.rules.js';
import { endIfLapsed, lapse } from './ending.rules.js';

class EndLapsedApproval extends SagaCommand {}

export const expirySaga: GateSaga = {
  name: 'expire',
  Command: EndLapsedApproval,
  *tasks(state, nowMs) {
    for (const approval of state.approvals.open.values()) {
      if (!isWaiting(approval)) continue;
      const dueAtMs = lapse(state, approval, nowMs) ? nowMs : deadlineMsOf(approval);
      yield { subjectId: approval.id, dueAtMs };
    }
  },
};

@CommandHandler(EndLapsedApproval)
export class EndLapsedApprovalHandler implements ICommandHandler<EndLapsedApproval> {
  constructor(private readonly tenants: Tenants<GateState>) {}

  execute({ caller, subjectId }: EndLapsedApproval): Promise<void> {
    return this.tenants.command(caller, (state, nowMs) => endIfLapsed(state, subjectId, nowMs));
  }
}
