import { beforeAll, expect, it } from '@jest/globals';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { appCode } from '../support/authenticator.js';
import { Agent, Http, PASSWORD } from '../support/clients.js';
import { resetTokenIn, useMailbox } from '../support/mailbox.js';
import { useRoutes } from '../support/routes.js';
import { useUpstreams } from '../support/upstream.js';
import { firstCampaign, useWorld } from '../support/world.js';
import { operationsOf } from './wrong-input.js';

const routesOf = useRoutes();
const mail = useMailbox();
const world = useWorld({ env: mail.env, takesSandboxPayments: true });
const startUpstream = useUpstreams();
const ajv = new Ajv2020({ strict: false, validateFormats: false });
let document;

beforeAll(async () => {
  document = await new Http(world.url).ok('GET', '/openapi.json');
});

function expectToFit(label: string, schema: object, value: unknown) {
  ajv.validate({ ...schema, components: document.components }, value);
  expect({ label, errors: ajv.errors }).toEqual({ label, errors: null });
}

it('is valid OpenAPI 3.1', async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
});

it('lists every route but the pages and OAuth’s own, with its access and path parameters', () => {
  const served = routesOf(world.nodes[0]).filter(
    ({ url }) => !/^\/(app|oauth|\.well-known|$)/.test(url),
  );
  const described = operationsOf(document).map(
    ({ method, path, description, parameters = [] }) => ({
      method,
      url: parameters.reduce((url, { name }) => url.replace(`{${name}}`, `:${name}`), path),
      access: /^Access: `(\w+)`/.exec(description)?.[1],
    }),
  );
  expect(new Set(described)).toEqual(new Set(served));
});

it('says that an allowance needs both of its limits', () => {
  const { schema } = document.paths['/v1/policy'].put.requestBody.content['application/json'];
  expect(schema.properties.allowances.items.required).toEqual([
    'currency',
    'threshold',
    'dailyCap',
  ]);
});

it('describes the real request and reply of every REST route', async () => {
  const untried = new Set(operationsOf(document).map(({ name }) => name));
  async function call(caller: Http, name: string, { id = '', body } = {}, status?: number) {
    const { method, path, requestBody, responses } = operationsOf(document).find(
      (o) => o.name === name,
    );
    const ids = [id].flat();
    const reply = await caller.send(
      method,
      path.replaceAll(/\{\w+\}/g, () => ids.shift()),
      body,
    );
    expect([name, reply.status]).toEqual([name, status ?? Number(Object.keys(responses)[0])]);
    if (!status) untried.delete(name);
    if (body) expectToFit(name, requestBody.content['application/json'].schema, body);
    const { content } = responses[status ? 'default' : reply.status];
    const type = reply.headers.get('content-type')?.split(';')[0];
    // An export has two, and the first is its default.
    expect([name, Object.keys(content ?? {})[0]]).toEqual([name, type]);
    if (type) expectToFit(name, content[type].schema, reply.body);
    if (path.startsWith('/v1/')) {
      expect(reply.headers.get('cache-control')).toBe('no-store');
      expect(reply.headers.get('x-content-type-options')).toBe('nosniff');
    }
    return reply.body;
  }

  const anyone = new Http(world.url);
  const login = { email: 'owner@example.com', password: PASSWORD };
  await call(anyone, 'POST /v1/auth/signup', { body: { ...login, tenantName: 'Acme' } });
  const { refreshToken } = await call(anyone, 'POST /v1/auth/login', { body: login });
  const session = await call(anyone, 'POST /v1/auth/refresh', { body: { refreshToken } });
  const owner = new Http(world.url, session.accessToken);
  const platform = 'google_ads';
  const connection = await call(owner, 'POST /v1/connections', {
    body: { platform, sandbox: true },
  });
  const [account] = connection.accounts;
  const client = { clientId: 'sandbox-client', clientSecret: 'sandbox-secret' };
  const consent = await call(owner, 'POST /v1/connections/consent', { body: { platform, client } });
  const { headers } = await fetch(consent.url, { redirect: 'manual' });
  const answer = Object.fromEntries(new URL(headers.get('location')!).searchParams);
  await call(owner, 'POST /v1/connections/consent/finish', { body: { platform, answer } });
  await call(owner, 'PATCH /v1/accounts/{id}', { id: account.id, body: { goalIds: ['1'] } });
  const { items: labelled } = await call(owner, 'PATCH /v1/accounts', {
    body: { accountIds: [account.id], client: 'Tea', monthlyTarget: '3000' },
  });
  await call(owner, 'PATCH /v1/clients/{id}', { ...labelled[0].client, body: { label: 'Teas' } });
  const key = await call(owner, 'POST /v1/keys', { body: { name: 'agent', access: 'write' } });
  const agent = new Agent(world.url, key.key, key.id);

  const campaign = await firstCampaign(agent);
  const propose = (amount: string) =>
    call(agent, 'POST /v1/tools/{name}', { id: 'adjust_budget', body: campaign.budget(amount) });
  const decide = (verb: string, { id }, body: object) =>
    call(owner, `POST /v1/approvals/{id}/${verb}`, { id, body });
  await decide('reject', await propose('60'), { version: 1, reason: 'Too much' });
  const edited = await decide('edit', await propose('61'), { version: 1, args: { amount: '62' } });
  await decide('preview', edited, { version: 2, args: { amount: '63' } });
  await decide('approve', edited, { version: 2 });
  await agent.result('get_approval', { approvalId: edited.id, waitSeconds: 20 });
  await call(
    owner,
    'POST /v1/approvals/{id}/settle',
    { id: edited.id, body: { outcome: 'failed' } },
    409,
  );
  await call(owner, 'POST /v1/approvals/{id}/undo', edited);
  const until = new Date(Date.now() + 3_600_000).toISOString();
  const temporary = await agent.result('adjust_budget', { ...campaign.budget('64'), until });
  await decide('approve', temporary, { version: 1 });
  await agent.result('get_approval', { approvalId: temporary.id, waitSeconds: 20 });
  await call(owner, 'POST /v1/approvals/{id}/keep', temporary);
  await call(anyone, 'GET /v1/balance', {}, 401);

  const allowances = [{ currency: 'USD', threshold: '1', dailyCap: '2' }];
  await call(owner, 'POST /v1/policy/replay', { body: { allowances } });
  await call(owner, 'PUT /v1/policy', { body: { allowances } });
  await call(owner, 'PUT /v1/low-balance', { body: { threshold: '2' } });
  await call(owner, 'POST /v1/watch/checks', {}, 409);
  await call(owner, 'PUT /v1/watch', { body: { enabled: true, spikeMultiple: 20, fundsDays: 0 } });
  await call(owner, 'POST /v1/watch/checks');
  await call(owner, 'PUT /v1/keys/{id}/fee-cap', { id: key.id, body: { dailyFeeCap: '5' } });
  const topUp = await call(owner, 'POST /v1/top-ups', { body: { amount: '20', currency: 'USD' } });
  await call(owner, 'POST /v1/top-ups/{id}/check', topUp);
  await call(anyone, 'POST /v1/webhooks/stripe', {}, 400);
  await call(owner, 'PUT /v1/freeze');
  const campaigns = [campaign.id, '1'].map((campaignId) => ({
    accountId: campaign.target.accountId,
    campaignId,
  }));
  await call(owner, 'POST /v1/campaigns/pause', { body: { campaigns } });
  await call(owner, 'DELETE /v1/freeze');
  const kept = { keepKeyIds: [], keepMemberIds: [], keepAllowances: true };
  await call(owner, 'POST /v1/restore/review', { body: kept }, 409);
  const invite = () => call(owner, 'POST /v1/invitations', { body: { role: 'viewer' } });
  const join = async (email: string) =>
    call(anyone, 'POST /v1/auth/join', {
      body: { ...login, email, token: (await invite()).token },
    });
  const [heir, leaver, invitation] = [
    await join('a@example.com'),
    await join('b@example.com'),
    await invite(),
  ];

  const dashboards = await agent.result('create_dashboard', {
    title: 'Week',
    widgets: [{ type: 'metric', query: { metrics: ['spend'] } }],
  });
  const link = await call(owner, 'POST /v1/dashboards/{id}/links', {
    id: dashboards.id,
    body: { version: 1 },
  });
  await call(anyone, 'POST /v1/shared-dashboard', { body: { token: link.url.split('=')[1] } });
  await call(owner, 'PATCH /v1/dashboards/{id}', { id: dashboards.id, body: { title: 'Month' } });

  const endpoint = await call(owner, 'POST /v1/model-endpoints', {
    body: {
      name: 'Model',
      protocol: 'openai',
      url: `${world.sandbox.url}/model`,
      model: 'scripted',
    },
  });
  await call(owner, 'PATCH /v1/model-endpoints/{id}', { id: endpoint.id, body: { name: 'Ours' } });
  const runs = await call(owner, 'POST /v1/runs', { body: { task: 'Go', keyId: agent.keyId } });
  await call(owner, 'POST /v1/runs/{id}/cancel', { id: runs.id });
  await call(owner, 'DELETE /v1/model-endpoints/{id}', { id: endpoint.id });
  const { url } = await startUpstream();
  const upstreams = await call(owner, 'POST /v1/upstreams', { body: { alias: 'desk', url } });
  await call(owner, 'POST /v1/upstreams/{id}/refresh', upstreams);
  await call(owner, 'PUT /v1/upstreams/{id}/credentials', {
    id: upstreams.id,
    body: { headers: { 'x-key': 'k' } },
  });
  await call(owner, 'PUT /v1/upstreams/{id}/tools/{name}', {
    id: [upstreams.id, 'refund'],
    body: {
      tier: 'write',
      rules: [{ kind: 'limit', argument: 'amount', threshold: '1', dailyCap: '2' }],
    },
  });

  const botToken = '1:sandbox-token-of-a-bot';
  await call(owner, 'POST /v1/channels/telegram-chats', { body: { botToken } });
  const { channel: channels } = await call(owner, 'POST /v1/channels', {
    body: { kind: 'telegram', name: 'Chat', botToken, chatId: '-100', mode: 'webhook' },
  });
  await call(owner, 'PATCH /v1/channels/{id}', { id: channels.id, body: { topics: [] } });
  await call(owner, 'POST /v1/channels/{id}/test', channels);
  const { command } = await call(owner, 'POST /v1/channels/{id}/link-code', channels);
  await world.control('POST', 'telegram/bots/1/messages', { userId: 7, text: command });
  await call(
    owner,
    'DELETE /v1/chat-links/{id}',
    (await call(owner, 'GET /v1/chat-links')).items[0],
  );
  const decider = await call(owner, 'POST /v1/decision-tokens', { body: { name: 'queue' } });
  await call(owner, 'DELETE /v1/decision-tokens/{id}', decider);
  // Only the chat services can sign these, as their emulators do in the channels' spec.
  await call(anyone, 'POST /v1/webhooks/telegram/{id}', channels, 401);
  await call(anyone, 'POST /v1/webhooks/slack/{id}', channels, 404);
  for (const service of ['telegram', 'slack']) untried.delete(`POST /v1/webhooks/${service}/{id}`);

  const reports = { id: (await agent.result('build_report')).csv.url.split('/').at(-1) };
  const subjects = {
    approvals: edited,
    connections: connection,
    accounts: account,
    reports,
    upstreams,
    'top-ups': topUp,
    statements: { id: new Date().toISOString().slice(0, 7) },
    audit: { id: /csx_\w+/.exec((await call(owner, 'GET /v1/audit/export-link')).path)[0] },
    dashboards,
    channels,
    runs,
  };
  // A request to connect needs its browser's cookie, and has a spec of its own.
  for (const { name, method, path, security } of operationsOf(document)) {
    const id = /\/(recent|changes)$/.test(path)
      ? [campaign.target.accountId, campaign.id]
      : subjects[path.split('/')[2]]?.id;
    if (path.startsWith('/v1/oauth/requests/')) untried.delete(name);
    else if (method === 'GET') await call(security?.[0].apiKey ? agent : owner, name, { id });
  }

  await call(owner, 'DELETE /v1/upstreams/{id}', upstreams);
  await call(owner, 'DELETE /v1/channels/{id}', channels);
  await call(owner, 'DELETE /v1/dashboard-links/{id}', link);
  await call(owner, 'DELETE /v1/dashboards/{id}', dashboards);
  await call(owner, 'DELETE /v1/clients/{id}', labelled[0].client);
  await call(owner, 'DELETE /v1/invitations/{id}', invitation);
  await call(owner, 'DELETE /v1/connections/{id}', connection);
  await call(owner, 'DELETE /v1/keys/{id}', key);
  const factor = 'POST /v1/me/second-factor';
  async function enrol({ accessToken }) {
    const member = new Http(world.url, accessToken);
    const { secret } = await call(member, `${factor}/setup`, {
      body: { currentPassword: PASSWORD },
    });
    return call(member, `${factor}/confirm`, {
      body: { code: appCode(secret, world.clock.nowMs()) },
    });
  }
  const enrolled = await enrol(heir);
  const holder = new Http(world.url, enrolled.session.accessToken);
  const proofBy = ({ recoveryCodes: [code] }) => ({ body: { currentPassword: PASSWORD, code } });
  const renewed = await call(holder, `${factor}/recovery-codes`, proofBy(enrolled));
  await call(holder, `${factor}/remove`, proofBy(renewed));
  await enrol(leaver);
  await call(owner, 'DELETE /v1/members/{id}/second-factor', { id: leaver.memberId });
  await call(owner, 'PUT /v1/sign-in-policy', { body: { requiresSecondFactor: false } });
  await call(owner, 'PATCH /v1/members/{id}', { id: leaver.memberId, body: { role: 'admin' } });
  await call(owner, 'DELETE /v1/members/{id}', { id: leaver.memberId });
  await call(owner, 'POST /v1/members/{id}/transfer-ownership', { id: heir.memberId });
  await call(anyone, 'POST /v1/auth/logout', { body: { refreshToken: session.refreshToken } });
  await call(owner, 'POST /v1/me/password', {
    body: { currentPassword: PASSWORD, newPassword: PASSWORD },
  });
  await call(anyone, 'POST /v1/auth/forgot-password', { body: { email: login.email } });
  const token = resetTokenIn(await mail.next(login.email));
  await call(anyone, 'POST /v1/auth/reset-password', { body: { token, password: PASSWORD } });

  // MCP has a conformance suite. Settling needs an unknown outcome, and answers as approving does.
  // The billing specs send signed webhooks.
  untried.delete('POST /v1/webhooks/stripe');
  // The restore drill makes one.
  untried.delete('POST /v1/restore/review');
  expect(untried).toEqual(
    new Set(['POST /mcp', 'POST /mcp/{key}', 'POST /v1/approvals/{id}/settle']),
  );
});
