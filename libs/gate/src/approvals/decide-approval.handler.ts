import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import type { ApprovalView } from './approval.view.js';
import { Inbox } from './inbox.js';
import { approve, reject, type Seen, settle, type Settlement } from './verdict.rules.js';

type Verdict =
  | ({ readonly kind: 'approve' } & Seen)
  | ({ readonly kind: 'reject'; readonly reason: string } & Seen)
  | ({ readonly kind: 'settle' } & Settlement);

export class DecideApproval extends Command<ApprovalView | Refusal> {
  constructor(
    readonly caller: Caller,
    readonly verdict: Verdict,
  ) {
    super();
  }
}

@CommandHandler(DecideApproval)
export class DecideApprovalHandler implements ICommandHandler<DecideApproval> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly inbox: Inbox,
  ) {}

  async execute({ caller, verdict }: DecideApproval): Promise<ApprovalView | Refusal> {
    const decided = await this.tenants.decide(caller, (state, nowMs) => {
      switch (verdict.kind) {
        case 'approve':
          return approve(state, caller.actor, verdict, nowMs);
        case 'reject':
          return reject(state, caller.actor, verdict, nowMs);
        case 'settle':
          return settle(state, caller.actor, verdict, nowMs);
      }
    });
    return this.inbox.after(caller, decided, verdict.approvalId);
  }
}
