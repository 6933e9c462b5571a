import { randomUUID } from 'node:crypto';
import { OAuthClient } from '../../oauth/oauth-client.js';
import { scriptedRuns } from '../../runs/runner.js';
import { type Agent, Http, Member, PASSWORD } from '../../support/clients.js';
import type { World } from '../../support/world.js';

const PLATFORMS = ['google_ads', 'yandex_direct', 'vk_ads'];

const idOf = async (made: Promise<{ id: string }>) => (await made).id;
const lastPartOf = (url: string) => url.split('?')[0]!.split(/[/=]/).at(-1)!;

/** How to make one thing of a collection. Any other collection's ids are taken from its list. */
const MAKERS: Record<string, (stage: Stage) => Promise<string>> = {
  approvals: ({ agent, scene, label }) => {
    const { accountId, campaignId, currency, period, amount } = scene;
    const change = { accountId, campaignId, currency, period, reason: label };
    const another = (Number(amount) + ++scene.proposals).toString();
    return idOf(agent.result('adjust_budget', { ...change, amount: another }));
  },
  keys: async ({ owner, label }) => (await owner.newAgent({ name: label })).keyId,
  members: async ({ owner }) => (await owner.invite('admin')).session.memberId,
  invitations: ({ owner }) => idOf(owner.ok('POST', '/v1/invitations', { role: 'viewer' })),
  'decision-tokens': ({ owner, label }) =>
    idOf(owner.ok('POST', '/v1/decision-tokens', { name: label })),
  async clients({ owner, label, scene }) {
    await owner.ok('PATCH', `/v1/accounts/${scene.accountId}`, { client: label });
    const { items } = await owner.ok('GET', '/v1/clients');
    return items.find((client) => client.label === label).id;
  },
  'top-ups': ({ owner }) =>
    idOf(owner.ok('POST', '/v1/top-ups', { amount: '20', currency: 'USD' })),
  dashboards: ({ agent, label }) =>
    idOf(
      agent.result('create_dashboard', { title: label, widgets: [{ type: 'text', text: label }] }),
    ),
  'dashboard-links': async (stage) => (await stage.sharedDashboard()).id,
  'model-endpoints': async (stage) => (await scriptedRuns(stage.sandboxUrl, stage)).endpoint.id,
  runs: async (stage) => idOf((await scriptedRuns(stage.sandboxUrl, stage)).start(stage.label)),
  upstreams: ({ owner, partyUrl }) => {
    const alias = `u${randomUUID().slice(0, 8)}`;
    return idOf(owner.ok('POST', '/v1/upstreams', { alias, url: `${partyUrl}/mcp` }));
  },
  channels: async ({ owner, label, partyUrl }) => {
    const terms = { kind: 'webhook', name: label, url: `${partyUrl}/hook` };
    return (await owner.ok('POST', '/v1/channels', terms)).channel.id;
  },
  reports: async ({ agent, scene }) => {
    const report = await agent.result('build_report', { accountIds: [scene.accountId] });
    return /\/v1\/reports\/([^"]+)/.exec(JSON.stringify(report))![1]!;
  },
  downloads: async ({ owner }) => lastPartOf((await owner.ok('GET', '/v1/audit/export-link')).path),
  async requests(stage) {
    const client = await OAuthClient.registered(stage.url);
    await client.begin();
    stage.cookie = client.cookie;
    return client.requestId;
  },
};

/** A tenant with real things, made when a call first needs one. Each bears its `label`. */
export class Stage {
  owner!: Member;
  agent!: Agent;
  /** Values that belong together, by the name of the field that takes them. */
  scene;
  cookie = '';
  private hasDesk = false;
  readonly made = new Map<string, string>();

  constructor(
    readonly url: string,
    readonly sandboxUrl: string,
    readonly partyUrl: string,
    readonly label: string,
  ) {}

  static async open(world: World, partyUrl: string, label: string, platform = PLATFORMS[0]) {
    const stage = new Stage(world.url, world.sandbox.url, partyUrl, label);
    const owner = (stage.owner = await Member.signUp(world.url, { tenantName: label }));
    await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
    const agent = (stage.agent = await owner.newAgent({ name: label }));
    const [campaign] = (await agent.result('list_campaigns', { status: 'active' })).items;
    const ids = { accountId: campaign.accountId, campaignId: campaign.id };
    const [group] = (await agent.result('get_campaign', ids)).groups;
    stage.scene = {
      ...ids,
      ...campaign.budget,
      amount: String(Number(campaign.budget.amount) * 2),
      groupId: group.id,
      platform,
      proposals: 0,
      version: 1,
      keyId: agent.keyId,
      tenantId: owner.session.tenantId,
      email: owner.email,
      password: PASSWORD,
      currentPassword: PASSWORD,
      newPassword: PASSWORD,
      botToken: '77:sandbox-token-of-a-bot',
      month: new Date().toISOString().slice(0, 7),
      reason: label,
    };
    return stage;
  }

  static platformOf = (seed: number) => PLATFORMS[seed % PLATFORMS.length];

  async thingOf(collection: string): Promise<string | undefined> {
    if (collection === 'accounts') return this.scene.accountId;
    if (collection === 'campaigns') return this.scene.campaignId;
    const id = this.made.get(collection) ?? (await this.make(collection));
    if (id && collection !== 'downloads') this.made.set(collection, id);
    return id;
  }

  /** Two tools of the tenant's own: a read and a write. */
  async addDesk() {
    if (this.hasDesk) return;
    this.hasDesk = true;
    const desk = { alias: 'desk', url: `${this.partyUrl}/mcp` };
    const { id } = await this.owner.ok('POST', '/v1/upstreams', desk);
    await this.owner.ok('PUT', `/v1/upstreams/${id}/tools/fetch_page`, { tier: 'read' });
    await this.owner.ok('PUT', `/v1/upstreams/${id}/tools/refund`, { tier: 'write' });
  }

  async sharedDashboard() {
    const path = `/v1/dashboards/${await MAKERS.dashboards!(this)}/links`;
    const { id, url } = await this.owner.ok('POST', path, { version: 1 });
    return { id, token: lastPartOf(url) };
  }

  async newRefreshToken() {
    const login = { email: this.owner.email, password: PASSWORD };
    return (await new Http(this.url).ok('POST', '/v1/auth/login', login)).refreshToken;
  }

  /** A generated call may have signed the owner out, demoted them, or taken what the scene rests on. */
  async isUsable() {
    const [me, accounts] = [
      await this.owner.send('GET', '/v1/me'),
      await this.agent.call('list_accounts'),
    ];
    if (me.body.role !== 'owner' || !JSON.stringify(accounts.body).includes(this.scene.accountId)) {
      return false;
    }
    return (await this.owner.send('DELETE', '/v1/freeze')).status < 300;
  }

  private async make(collection: string) {
    if (MAKERS[collection]) return MAKERS[collection](this);
    return (await this.owner.send('GET', `/v1/${collection}`)).body.items?.at(-1)?.id;
  }
}
