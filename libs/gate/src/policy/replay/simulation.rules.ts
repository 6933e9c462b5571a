import { type Recorded, RollingSum, toMicros } from '#libs/kernel';
import type { ApprovalEvent, Ending } from '../../approvals/approval.events.js';
import { type Approval, evolveApproval } from '../../approvals/approval.rules.js';
import type { GateState } from '../../gate.state.js';
import { ownToolsSlice } from '../../own-tools/own-tools.slice.js';
import { NOTHING_SCHEDULED } from '../../reversals/schedule.rules.js';
import { evolveAllowanceUse, NO_ALLOWANCE_USE } from '../allowance-use.rules.js';
import type { Policy } from '../policy.slice.js';
import { rulingOn } from '../ruling.rules.js';

interface Happening {
  readonly approval: Approval;
  readonly event: ApprovalEvent;
  readonly atMs: number;
}

const recorded = (event: ApprovalEvent, atMs: number): Recorded<ApprovalEvent> => ({
  id: '',
  revision: 0,
  version: 1,
  atMs,
  actor: { type: 'system' },
  cause: 'replay',
  // Last, since V8 is many times slower at adding fields to a copy.
  ...event,
});

const ending = ({ id: approvalId }: Approval, status: Ending): ApprovalEvent => ({
  type: 'ApprovalEnded',
  data: { approvalId, status, result: { code: status, message: '' } },
});

/** The write as its author first asked for it. */
export const asAsked = (approval: Approval): Approval => ({
  ...approval,
  args: approval.originalArgs ?? approval.args,
  proposal: approval.originalProposal ?? approval.proposal,
});

/** Puts past writes, oldest first, through the gate's own rules and folds, under another policy. */
export class Simulation {
  private state: GateState;
  /** The gate adds a day's exposure up for each write, which thousands in a row cannot afford. */
  private readonly usedByCurrency = new Map<string, RollingSum>();
  /** What people did later about the writes that still ask. The next is last. */
  private readonly ahead: Happening[] = [];

  constructor(today: GateState, policy: Policy) {
    this.state = {
      ...today,
      access: { ...today.access, restore: undefined },
      policy: { ...policy, isFrozen: false },
      ownTools: { ...ownToolsSlice.initialState, byName: today.ownTools.byName },
      approvals: { ...today.approvals, allowanceUse: NO_ALLOWANCE_USE, reverts: NOTHING_SCHEDULED },
    };
  }

  /** Says whether it would have run unasked. */
  take(approval: Approval): boolean {
    const { requestedAtMs: atMs } = approval;
    while ((this.ahead.at(-1)?.atMs ?? Infinity) <= atMs) this.see(this.ahead.pop() as Happening);
    const asked = asAsked(approval);
    const isAgents = approval.keyId !== null && approval.decision?.under === undefined;
    const { grant } = isAgents
      ? rulingOn(this.state, asked, atMs, (_use, _id, currency) => this.used(currency).at(atMs))
      : {};
    if (grant) this.runUnasked(asked, grant, atMs);
    else this.leaveToPeople(approval);
    return grant !== undefined;
  }

  private runUnasked(asked: Approval, grant: ApprovalEvent, atMs: number): void {
    const approval = evolveApproval(asked, recorded(grant, atMs));
    const status = asked.status === 'failed' ? 'failed' : 'succeeded';
    const sending = { approvalId: asked.id, claimId: '', sendByMs: atMs, settleAtMs: atMs };
    this.see({ approval, event: grant, atMs });
    this.see({ approval, event: { type: 'ExecutionSending', data: sending }, atMs });
    this.see({ approval, event: ending(approval, status), atMs });
    const { exposure } = asked.proposal.preview;
    if (exposure && status === 'succeeded' && !approval.decision?.asCut) {
      this.used(exposure.currency).add(atMs, toMicros(exposure.amount));
    }
  }

  /** People do as they did. What ran unasked then, they are taken to approve. */
  private leaveToPeople(real: Approval): void {
    const { id: approvalId, args, proposal, edits, result, status } = real;
    const approval = { ...real, decision: undefined };
    if (real.origin?.kind === 'undo') {
      const event: ApprovalEvent = { type: 'ApprovalRequested', data: { ...real, approvalId } };
      this.see({ approval, event, atMs: real.requestedAtMs });
    }
    for (const { memberId, note, atMs } of edits) {
      const data = { approvalId, memberId, args, proposal, note };
      this.expect({ approval: asAsked(approval), event: { type: 'ApprovalEdited', data }, atMs });
    }
    if (result) this.expect({ approval, event: ending(real, status as Ending), atMs: result.atMs });
  }

  private expect(happening: Happening): void {
    const place = this.ahead.findLastIndex(({ atMs }) => atMs > happening.atMs) + 1;
    this.ahead.splice(place, 0, happening);
  }

  private see({ approval, event: draft, atMs }: Happening): void {
    const { approvals, ownTools } = this.state;
    const event = recorded(draft, atMs);
    const allowanceUse = evolveAllowanceUse(approvals.allowanceUse, approval, event);
    this.state = {
      ...this.state,
      approvals: { ...approvals, allowanceUse },
      ownTools: ownToolsSlice.evolve(ownTools, event),
    };
  }

  private used(currency: string): RollingSum {
    const sum =
      this.usedByCurrency.get(currency) ??
      new RollingSum(NO_ALLOWANCE_USE.exposureByApproval.spanMs);
    this.usedByCurrency.set(currency, sum);
    return sum;
  }
}
