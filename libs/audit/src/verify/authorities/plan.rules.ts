import {
  type Approval,
  type ApprovalEvent,
  isApprovalEvent,
  isPlan,
  itemsOf,
  type PlanItem,
} from '#libs/gate';
import { digestOf, type Json, type Recorded, toMicros } from '#libs/kernel';
import type { Authority, Case, Grant } from './authority.js';
import { PERSON } from './person.rules.js';
import { faultUnder } from './under.rules.js';

type Step = Recorded<ApprovalEvent>;
type Of<Type> = Extract<Step, { type: Type }>;

/** A plan that a person approved, by the verifier's own record of how far it has got. */
interface Run {
  readonly plan: Approval;
  readonly grant: Grant;
  readonly left: PlanItem[];
  running?: { readonly item: PlanItem; approvalId?: string; status?: string; isUnknown?: true };
  landed: number;
  isStopped: boolean;
}

const same = (one: unknown, other: unknown): boolean =>
  digestOf(one as Json) === digestOf(other as Json);

/** The rules on two approvers and on clients read only the plan's own figures. */
function faultInBundle({ proposal }: Pick<Approval, 'proposal'>): string | undefined {
  const items = itemsOf({ proposal }).map((item) => item.proposal);
  if (items.some((item) => isPlan({ proposal: item }))) return 'holds another plan';
  if (items.some(({ isCut }, at) => isCut && at > 0 && !items[at - 1]?.isCut)) {
    return 'puts a rise before a cut';
  }
  if (items.some(({ lane }) => !proposal.lanes?.includes(lane))) return 'hides one of its accounts';
  const { exposure } = proposal.preview;
  if (!exposure) return undefined;
  let micros = toMicros(exposure.amount);
  for (const { preview } of items) {
    if (preview.exposure?.currency !== exposure.currency) return 'understates its exposure';
    micros -= toMicros(preview.exposure.amount);
  }
  return micros < 0n ? 'understates its exposure' : undefined;
}

function faultInEdit(plan: Approval, { data }: Of<'ApprovalEdited'>): string | undefined {
  const kept = itemsOf(data);
  const were = itemsOf(plan).filter(({ number }) => kept.some((item) => item.number === number));
  return isPlan(data) && isPlan(plan) && same(kept, were)
    ? faultInBundle(data)
    : 'is edited in another way than by dropping items';
}

function faultInEnding(run: Run | undefined, { data }: Of<'ApprovalEnded'>): string | undefined {
  if (run?.running) return 'ends while one of its items is open';
  if (data.status !== 'succeeded') {
    return run?.landed ? 'says that nothing changed, though an item landed' : undefined;
  }
  // What a person settles after a restore is judged as it is for any approval.
  if (data.result.code === 'settled') return undefined;
  const isPartial = data.result.code === 'partly_applied';
  const isTrue = run?.landed && (isPartial || run.landed === itemsOf(run.plan).length);
  return isTrue ? undefined : 'succeeds, but its items did not';
}

/** Lets each item of the version that was approved run: once, in order, and never after a failure. */
export class PlanAuthority implements Authority {
  readonly name = 'plan';
  private readonly runs = new Map<string, Run>();
  private readonly runsByItem = new Map<string, Run>();

  isNamedBy({ data }: Grant): boolean {
    return this.runsByItem.has(data.approvalId);
  }

  faultIn(write: Case): string | undefined {
    const { grant } = this.runsByItem.get(write.approval.id) as Run;
    return (
      faultUnder(grant.data.approvalId, grant.data, write) ?? PERSON.faultIn({ ...write, grant })
    );
  }

  faultInEvent(event: Recorded, approval: Approval | undefined): string | undefined {
    if (!isApprovalEvent(event)) return undefined;
    const fault = approval ? this.faultInStep(approval, event) : this.faultInRequest(event);
    return fault && `approval ${event.data.approvalId} ${fault}`;
  }

  see(event: Recorded, approval: Approval | undefined): void {
    if (!isApprovalEvent(event)) return;
    const { type, data } = event;
    if (type === 'ApprovalRequested' && data.origin?.kind === 'plan') {
      const run = this.runs.get(data.origin.approvalId);
      if (!run?.running) return;
      run.running.approvalId = data.approvalId;
      this.runsByItem.set(data.approvalId, run);
    } else if (approval && isPlan(approval)) this.seeOfPlan(approval, event);
    else this.seeOfItem(event);
  }

  private seeOfPlan(plan: Approval, event: Step): void {
    const run = this.runs.get(plan.id);
    if (event.type === 'ApprovalGranted') {
      const left = [...itemsOf(plan)];
      this.runs.set(plan.id, { plan, grant: event, left, landed: 0, isStopped: false });
    }
    if (!run) return;
    if (event.type === 'PlanItemStarted') run.running = { item: run.left.shift() as PlanItem };
    if (event.type === 'PlanItemEnded') run.running = undefined;
    if (event.type === 'ExecutionUnconfirmed') run.isStopped = true;
    if (event.type === 'ApprovalEnded') this.runs.delete(plan.id);
  }

  private seeOfItem({ type, data }: Step): void {
    const run = this.runsByItem.get(data.approvalId);
    if (!run?.running) return;
    if (type === 'ExecutionUnconfirmed' && data.isUnknown) {
      run.running.isUnknown = true;
      run.isStopped = true;
    }
    if (type !== 'ApprovalEnded') return;
    run.running.status = data.status;
    if (data.status === 'succeeded') run.landed++;
    run.isStopped ||= data.status !== 'succeeded' || data.result.code === 'partly_applied';
    this.runsByItem.delete(data.approvalId);
  }

  private faultInRequest({ type, data }: Step): string | undefined {
    if (type !== 'ApprovalRequested') return undefined;
    if (data.origin?.kind !== 'plan') return isPlan(data) ? faultInBundle(data) : undefined;
    const { plan, running } = this.runs.get(data.origin.approvalId) ?? {};
    if (!plan || running?.item.number !== data.origin.item || running.approvalId) {
      return 'is an item whose turn it is not, in any approved plan';
    }
    const { tool, args, proposal } = running.item;
    const approved = [tool, args, proposal, plan.keyId, plan.expiresAtMs];
    return same([data.tool, data.args, data.proposal, data.keyId, data.expiresAtMs], approved)
      ? undefined
      : 'differs from the item that was approved';
  }

  private faultInStep(approval: Approval, event: Step): string | undefined {
    const run = this.runs.get(approval.id);
    switch (event.type) {
      case 'ApprovalEdited':
        if (this.runsByItem.has(approval.id)) return 'is edited after its plan was approved';
        return isPlan(approval) || isPlan(event.data) ? faultInEdit(approval, event) : undefined;
      case 'PlanItemStarted':
        if (!run) return 'starts an item, but is no approved plan';
        if (run.isStopped) return 'starts an item after one that failed or was unknown';
        return run.running || run.left[0]?.number !== event.data.item
          ? `starts item ${event.data.item} out of turn`
          : undefined;
      case 'PlanItemEnded': {
        const { item, status } = event.data;
        const isTrue = run?.running?.item.number === item && run.running.status === status;
        return isTrue ? undefined : `misreports how item ${item} ended`;
      }
      case 'ExecutionClaimed':
      case 'ExecutionDeferred':
        return isPlan(approval) ? 'is a plan, and is executed as one write' : undefined;
      case 'ExecutionUnconfirmed':
        return !isPlan(approval) || event.data.isForgotten || run?.running?.isUnknown
          ? undefined
          : 'is called unknown, though none of its items is';
      case 'ApprovalEnded':
        return isPlan(approval) ? faultInEnding(run, event) : undefined;
      default:
        return undefined;
    }
  }
}
