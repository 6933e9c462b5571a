import { expectOk, Member } from './member.mjs';

const CAMPAIGNS_PER_ACCOUNT = 3;
const PLATFORMS = ['google_ads', 'yandex_direct', 'vk_ads'];
const CURRENCIES = ['USD', 'EUR', 'JPY', 'RUB'];

// An agent's usual step is a few units, and its leap is far above the threshold.
const ALLOWANCES = CURRENCIES.map((currency) => ({
  currency,
  threshold: '100',
  dailyCap: '1000000',
  maxStepPercent: 10_000,
}));
const TWO_APPROVERS = CURRENCIES.map((currency) => ({ currency, above: '500' }));
// Few, since every rise in a campaign asks after one.
const UNASKED_CUTS = { maxPerDay: 2 };

/** A tenant, as its members and its agents reach it. */
export class Tenant {
  campaigns = [];
  keys = [];
  #policies = 0;

  constructor(name, client, traffic) {
    Object.assign(this, { name, client, traffic });
    this.owner = new Member(this, 'owner');
    this.approvers = ['ann', 'bob'].map((first) => new Member(this, first));
    this.members = [this.owner, ...this.approvers];
  }

  async open(keyCount) {
    await this.owner.signIn('/v1/auth/signup', { tenantName: this.name });
    for (const approver of this.approvers) {
      const call = { path: '/v1/invitations', body: { role: 'approver' } };
      const { token } = await this.must({ action: 'invite' }, call);
      await approver.signIn('/v1/auth/join', { token });
    }
    for (const platform of PLATFORMS) {
      const body = { platform, sandbox: true };
      await this.must({ action: 'connect' }, { path: '/v1/connections', body });
    }
    for (let slot = 0; slot < keyCount; slot++) this.keys.push(await this.createKey());
    await this.setPolicy();
    await this.#findCampaigns();
  }

  async #findCampaigns() {
    const [key] = this.keys;
    const call = { tool: 'list_campaigns', body: { status: 'active' } };
    const { items } = expectOk(await this.asAgent(key, { action: 'read' }, call));
    for (const { id, accountId, budget, accepts } of items) {
      const earlier = this.campaigns.filter((each) => each.accountId === accountId).length;
      if (!budget || !accepts.includes('budget') || earlier >= CAMPAIGNS_PER_ACCOUNT) continue;
      // After one rejection or edit a target always asks, so some are spared both.
      const isSpared = earlier > 0;
      this.campaigns.push({
        id,
        accountId,
        ...budget,
        isSpared,
        amountsUsed: 0,
        users: 0,
        heldUntilMs: 0,
      });
    }
  }

  asAgent(key, note, call) {
    const noted = { tenant: this.name, keyId: key.id, ...note };
    const send = () => this.client.send(noted, { ...call, token: key.key });
    return this.client.insist(send, () => this.traffic.isOver);
  }

  async must(note, call) {
    return expectOk(await this.client.insist(() => this.owner.send(note, call)));
  }

  get(path) {
    return this.must({ action: 'look' }, { method: 'GET', path });
  }

  async list(path) {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await this.get(`${path}${cursor && `&cursor=${cursor}`}`);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }

  async createKey() {
    const call = { path: '/v1/keys', body: { name: 'Agent', access: 'write' } };
    const reply = await this.client.insist(() => this.owner.send({ action: 'create-key' }, call));
    reply.record.keyId = expectOk(reply).id;
    return reply.body;
  }

  /** Each policy has a lifetime of its own, by which the log can be searched for it. */
  setPolicy(changes) {
    const policy = {
      approvalTtlSeconds: 100_000 + this.#policies++,
      allowances: ALLOWANCES,
      unaskedCuts: UNASKED_CUTS,
      twoApprovers: TWO_APPROVERS,
      ...changes,
    };
    return this.must(
      { action: 'set-policy', policy },
      { method: 'PUT', path: '/v1/policy', body: policy },
    );
  }

  setFreeze(isFrozen) {
    const call = { method: isFrozen ? 'PUT' : 'DELETE', path: '/v1/freeze' };
    return this.must({ action: isFrozen ? 'freeze' : 'unfreeze' }, call);
  }
}
