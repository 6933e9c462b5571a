import type { Reference, Request } from './reference.js';

export type Item = { dial: number; amount: number; untilMs?: number };

const NO_DIAL = -1;

const waitingIn = ({ items = [] }: Request) => items.filter(({ status }) => status === 'waiting');

/** Plans as the manual tells them. A plan and its items are all requests. */
export class ReferencePlans {
  constructor(private readonly world: Reference) {}

  /** Gives the plan's id, or a refusal's code. */
  propose(id: string, key: number, asked: Item[]) {
    const { world } = this;
    const refusal =
      world.whyKeyMayNotWrite(key) ??
      (world.canPayFor(asked.length) ? undefined : 'insufficient_balance') ??
      asked.map(({ dial, amount }) => world.whyNotSettable(dial, amount)).find(Boolean);
    if (refusal) return refusal;
    const plan = world.add(id, key, NO_DIAL, 0);
    const items = asked.map(({ dial, amount, untilMs }, at) =>
      world.add(`${id}-item-${at + 1}`, key, dial, amount, { plan, untilMs, status: 'waiting' }),
    );
    const cuts = items.filter(({ amount, before }) => amount < before);
    plan.items = [...cuts, ...items.filter((item) => !cuts.includes(item))];
    return id;
  }

  /** Says whether the item was dropped. */
  drop(plan: Request, number: number) {
    const item = plan.items!.find(({ id }) => id.endsWith(`-${number}`));
    if (!item || plan.items!.length === 1) return false;
    if (plan.approvers.length > 0) this.world.reached.add('plan: a drop voids a vote');
    item.status = 'dropped';
    this.world.policy.object(item);
    const items = plan.items!.filter((other) => other !== item);
    Object.assign(plan, { items, version: plan.version + 1, approvers: [] });
    return true;
  }

  /** The item that a running plan is at. Any other request stands for itself. */
  inHand(request: Request) {
    return this.world.open.find(({ plan }) => plan === request) ?? request;
  }

  startNext(plan: Request) {
    const { by, approvers } = plan;
    plan.status = 'executing';
    Object.assign(waitingIn(plan)[0]!, { status: 'approved', by, approvers });
  }

  follow(ended: Request) {
    for (const item of waitingIn(ended)) {
      item.status = 'skipped';
      if (ended.items!.concat(ended).some(({ status }) => status === 'rejected')) {
        this.world.policy.object(item);
      }
    }
    const { plan } = ended;
    if (!plan) return;
    const { reached } = this.world;
    if (ended.status !== 'succeeded') return this.stop(plan, ended.status, `is ${ended.status}`);
    if (waitingIn(plan).length === 0) {
      const ids = plan.items!.map(({ id }) => id);
      if (ids.join() !== ids.sort().join()) reached.add('plan: a later cut runs first');
      if (plan.version > 1) reached.add('plan: runs without a dropped item');
      if (plan.by === 'two') reached.add('plan: runs on two approvals');
      return this.world.end(plan, 'succeeded');
    }
    if (plan.status === 'unknown') return this.stop(plan, 'failed', 'was unknown');
    const lapse = this.world.lapseOf(plan);
    if (lapse) this.stop(plan, lapse, 'lands as the plan lapses');
    else this.startNext(plan);
  }

  private stop(plan: Request, status: string, why: string) {
    const { reached } = this.world;
    const isPartial = plan.items!.some((item) => item.status === 'succeeded');
    if (waitingIn(plan).length > 0) reached.add(`plan: stops at an item that ${why}`);
    if (isPartial) reached.add('plan: is partly applied');
    this.world.end(plan, isPartial ? 'succeeded' : status);
  }
}
