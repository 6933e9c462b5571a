import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../until.mjs';
import { freshBudget } from './amounts.mjs';
import { decide } from './approvers.mjs';

const ON_ITS_WAY = ['approved', 'executing'];
const SHARES = { plan: 0.1, temporary: 0.15 };
const TEMPORARY_MS = [500, 2_000];
const MAX_LEEWAY_MS = 10_000;

/** One agent, which has people decide on what it proposes. */
export class Agent {
  /** How long its last change took. */
  #paceMs = 1_000;

  constructor(tenant, slot, random) {
    Object.assign(this, { tenant, slot, random });
  }

  async run(signal) {
    const { tenant, random } = this;
    const { traffic } = tenant;
    for (;;) {
      await until(signal, () => traffic.isOver || traffic.approvals < traffic.allowed);
      if (traffic.isOver) return;
      this.key = tenant.keys[this.slot];
      const campaigns = this.#choose(random.chance(SHARES.plan) ? random.between(2, 3) : 1);
      for (const campaign of campaigns) campaign.users++;
      await (campaigns.length > 1 ? this.#plan(campaigns) : this.#change(campaigns[0]));
      for (const campaign of campaigns) campaign.users--;
      if (random.chance(0.05)) await this.#read(campaigns[0]);
    }
  }

  /** A write to a budget that is in use makes another stale, which should happen only at times. */
  #choose(count) {
    const all = this.random.shuffled(this.tenant.campaigns);
    const isFree = ({ users, heldUntilMs }) => users === 0 && heldUntilMs < Date.now();
    if (!this.random.chance(0.05)) all.sort((left, right) => isFree(right) - isFree(left));
    return all.slice(0, count);
  }

  call(tool, body, note) {
    return this.tenant.asAgent(this.key, note, { tool, body, overMcp: this.random.chance(0.5) });
  }

  #read({ accountId }) {
    return this.call('list_campaigns', { accountId }, { action: 'read' });
  }

  /** At times makes a change temporary: as short as is likely to be made in time on this machine. */
  #maybeUntil(campaign) {
    const { random } = this;
    if (!random.chance(SHARES.temporary)) return {};
    const leewayMs = Math.min(2 * this.#paceMs, MAX_LEEWAY_MS);
    const untilMs = Date.now() + leewayMs + random.between(...TEMPORARY_MS);
    campaign.heldUntilMs = untilMs + this.#paceMs;
    return { until: new Date(untilMs).toISOString() };
  }

  async #change(campaign) {
    const startMs = Date.now();
    const step = this.random.chance(0.12) ? 'leap' : 'rise';
    const args = { ...freshBudget(campaign, step, this.random), ...this.#maybeUntil(campaign) };
    await this.#follow(await this.#propose('adjust_budget', args, args), [campaign]);
    this.#paceMs = Date.now() - startMs;
  }

  async #plan(campaigns) {
    const { random } = this;
    const items = campaigns.map((campaign) => {
      const step = random.pick(['cut', 'cut', 'rise', 'rise', 'rise', 'leap']);
      const args = { ...freshBudget(campaign, step, random), ...this.#maybeUntil(campaign) };
      return { tool: 'adjust_budget', args };
    });
    const proposed = await this.#propose('propose_plan', { items }, items[0].args);
    const plan = proposed && (await this.tenant.get(`/v1/approvals/${proposed.id}`));
    // One of its budgets moves while it waits, so that the item fails and must stop the rest.
    if (plan && random.chance(0.3)) {
      const { campaignId } = random.pick(plan.items.slice(0, -1)).args;
      await this.#change(campaigns.find(({ id }) => id === campaignId));
    }
    await this.#follow(plan, campaigns);
  }

  async #propose(tool, args, { campaignId, amount }) {
    const body = { ...args, idempotencyKey: `${campaignId}-${amount}`, reason: 'Chaos run' };
    const send = () => this.call(tool, body, { action: 'propose', ...args });
    // Some clients send a call twice, which then reaches both nodes at once.
    const replies = await Promise.all(this.random.chance(0.1) ? [send(), send()] : [send()]);
    const approval = replies.find(({ outcome }) => outcome === 'ok')?.body;
    if (approval) this.tenant.traffic.approvals++;
    return approval;
  }

  async #follow(proposed, campaigns) {
    if (!proposed) return sleep(100);
    const isPending = proposed.status === 'pending';
    const approval = isPending ? await decide(this, proposed, campaigns) : proposed;
    if (!ON_ITS_WAY.includes(approval?.status)) return;
    const args = { approvalId: approval.id, waitSeconds: 2 };
    await this.call('get_approval', args, { action: 'look' });
  }
}
