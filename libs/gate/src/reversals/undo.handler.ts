import { randomUUID } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { ApprovalView } from '../approvals/approval.view.js';
import { Inbox } from '../approvals/inbox.js';
import type { GateState } from '../gate.state.js';
import { ReverseDrafts } from './reverse-drafts.js';
import { openReversalOf, requestUndo, whyNotUndoable } from './undo.rules.js';

/** Proposes the reverse of a change that was made. */
export class UndoChange extends Command<ApprovalView | Refusal> {
  constructor(
    readonly caller: Caller,
    readonly changeId: string,
  ) {
    super();
  }
}

@CommandHandler(UndoChange)
export class UndoChangeHandler implements ICommandHandler<UndoChange> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly inbox: Inbox,
    private readonly drafts: ReverseDrafts,
  ) {}

  async execute({ caller, changeId }: UndoChange): Promise<ApprovalView | Refusal> {
    const before = await this.tenants.read(caller.tenantId);
    const change = await this.inbox.load(caller, before, changeId);
    if (change instanceof Refusal) return change;
    // Checked early as well, to spare the platform a preview that cannot be used.
    const twin = openReversalOf(before, changeId);
    if (twin) return this.inbox.find(caller, before, twin);
    const draft =
      whyNotUndoable(change) ?? (await this.drafts.draft(caller.tenantId, before, change));
    if (draft instanceof Refusal) return draft;

    const request = { approvalId: randomUUID(), change, draft };
    const { state, reply } = await this.tenants.decide(caller, (current, nowMs) =>
      requestUndo(current, caller.actor, request, nowMs),
    );
    return reply instanceof Refusal ? reply : this.inbox.find(caller, state, reply);
  }
}
