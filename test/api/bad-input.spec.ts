import { afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { PASSWORD } from '../support/clients.js';
import { ROADS, sendMcp, sendRaw, type Wire, withHeaders } from '../support/mcp.js';
import { firstCampaign, useWorld } from '../support/world.js';
import { operationsOf, toJson, wrongInputs } from './wrong-input.js';

const world = useWorld({ env: { UNPAID_CALLS_PER_MINUTE: '1000000' } });
let owner, agent, approval, operations, tools, good, before;

const observe = async () => ({
  balance: await owner.balance(),
  writes: await world.control('GET', 'writes'),
  changes: (await world.events(owner.session.tenantId)).filter(
    ({ type }) => !type.startsWith('Call'),
  ),
  logins: await world.sql.query('SELECT email FROM logins'),
});

beforeAll(async () => {
  ({ owner, agent } = await world.newTenant());
  const campaign = await firstCampaign(agent);
  const { reason: _reason, ...ids } = campaign.target;
  const [{ id: groupId }] = (await agent.result('get_campaign', ids)).groups;
  approval = await agent.result('adjust_budget', campaign.budget('61'));
  const { token } = await owner.ok('POST', '/v1/invitations', { role: 'viewer' });
  const credentials = { email: 'new@example.com', password: PASSWORD };
  // Each would go through but for the one thing that is made wrong. The rest start from {}.
  good = {
    get_campaign: ids,
    adjust_budget: campaign.budget('62'),
    adjust_bid: { ...campaign.target, currency: 'USD', bids: [{ groupId, amount: '1.30' }] },
    manage_campaign: { ...campaign.target, action: 'pause' },
    create_ad: {
      ...campaign.target,
      groupId,
      headlines: ['Fresh tea', 'Small batches', 'Ships today'],
      descriptions: ['Picked this spring.', 'Order by noon.'],
      url: 'https://tea.example/fresh',
    },
    add_negative_keywords: { ...campaign.target, phrases: ['jobs'] },
    remove_negative_keywords: { ...campaign.target, groupId, phrases: ['free'] },
    get_account_balance: { accountId: ids.accountId },
    get_approval: { approvalId: approval.id },
    cancel_approval: { approvalId: approval.id },
    create_dashboard: { title: 'Week', widgets: [{ type: 'text', text: 'Hi' }] },
    'PATCH /v1/dashboards/{id}': { title: 'Month' },
    'POST /v1/dashboards/{id}/links': { version: 1 },
    'POST /v1/auth/signup': { ...credentials, tenantName: 'New' },
    'POST /v1/auth/join': { ...credentials, token },
    'POST /v1/auth/login': { email: owner.email, password: PASSWORD },
    'POST /v1/auth/forgot-password': { email: owner.email },
    'POST /v1/auth/reset-password': { token, password: PASSWORD },
    'POST /v1/me/password': { currentPassword: PASSWORD, newPassword: PASSWORD },
    'POST /v1/model-endpoints': {
      name: 'Model',
      protocol: 'openai',
      url: world.sandbox.url,
      model: 'scripted',
    },
    'PATCH /v1/model-endpoints/{id}': { name: 'Model' },
    'POST /v1/runs': { task: 'Go', keyId: agent.keyId },
    'POST /v1/upstreams': { alias: 'desk', url: `${world.sandbox.url}/mcp` },
    'PUT /v1/upstreams/{id}/tools/{name}': { tier: 'read' },
    'PUT /v1/upstreams/{id}/credentials': { headers: {} },
    'POST /v1/me/second-factor/setup': { currentPassword: PASSWORD },
    'POST /v1/me/second-factor/confirm': { code: '123456' },
    'POST /v1/me/second-factor/recovery-codes': { currentPassword: PASSWORD },
    'POST /v1/me/second-factor/remove': { currentPassword: PASSWORD },
    'PUT /v1/sign-in-policy': { requiresSecondFactor: false },
    'PATCH /v1/channels/{id}': { name: 'Ours' },
    'POST /v1/channels/telegram-chats': { botToken: '1:sandbox-token-of-a-bot' },
    'POST /v1/decision-tokens': { name: 'queue' },
    'POST /v1/keys': { name: 'agent' },
    'POST /v1/oauth/requests/{id}/allow': { name: 'agent' },
    'PUT /v1/keys/{id}/fee-cap': { dailyFeeCap: '1' },
    'POST /v1/top-ups': { amount: '20', currency: 'USD' },
    'PUT /v1/low-balance': { threshold: '1' },
    'POST /v1/invitations': { role: 'viewer' },
    'POST /v1/connections': { platform: 'google_ads', sandbox: true },
    'POST /v1/connections/consent': { platform: 'google_ads' },
    'POST /v1/connections/consent/finish': { platform: 'google_ads', answer: { state: 's' } },
    'PATCH /v1/accounts/{id}': { goalIds: ['1'] },
    'PATCH /v1/accounts': { accountIds: [ids.accountId], client: 'Tea' },
    'PATCH /v1/clients/{id}': { label: 'Tea' },
    'PATCH /v1/members/{id}': { role: 'viewer' },
    'POST /v1/restore/review': { keepKeyIds: [], keepMemberIds: [], keepAllowances: true },
    'POST /v1/policy/replay': {
      twoApprovers: [{ currency: 'USD', above: '1' }],
      unaskedCuts: { maxPerDay: 1 },
    },
    'PUT /v1/policy': { allowances: [{ currency: 'USD', threshold: '1', dailyCap: '2' }] },
    'POST /v1/approvals/{id}/approve': { version: 1 },
    'POST /v1/approvals/{id}/reject': { version: 1, reason: 'Too much' },
    'POST /v1/approvals/{id}/edit': { version: 1, args: { amount: '63' } },
    'POST /v1/approvals/{id}/preview': { version: 1, args: { amount: '63' } },
    'POST /v1/campaigns/pause': { campaigns: [ids] },
    'POST /v1/approvals/{id}/settle': { outcome: 'failed' },
  };
  const all = operationsOf(await owner.ok('GET', '/openapi.json'));
  operations = all.filter(({ path }) => path.startsWith('/v1/'));
  tools = (await agent.ok('GET', '/v1/tools')).items;
  before = await observe();
});

afterEach(async () => expect(await observe()).toEqual(before));

const hasParameter =
  (where: string) =>
  ({ parameters }) =>
    parameters.some((p) => p.in === where);
const bodySchemaOf = ({ requestBody }) => requestBody?.content['application/json'].schema;

function send({ method, path, security }, wire: Wire, { id, query = '' } = {}) {
  const isForAgents = security?.[0].apiKey;
  const filled = path.replace(
    /\{\w+\}/,
    () => id ?? (isForAgents ? 'list_campaigns' : approval.id),
  );
  const authorization = `Bearer ${(isForAgents ? agent : owner).token}`;
  return sendRaw(world.url + filled + query, withHeaders({ ...wire, method }, { authorization }));
}

function expectProblem(label: string, { status, headers, body }, wanted: number, names = '') {
  expect({ label, status, type: headers['content-type'], body }).toEqual({
    label,
    status: wanted,
    type: expect.stringMatching(/^application\/problem\+json/),
    body: expect.objectContaining({ status: wanted, detail: expect.stringContaining(names) }),
  });
  expect(body.detail.length).toBeLessThan(4_000);
}

async function forEach<Case>(cases: Iterable<Case>, check: (each: Case) => Promise<unknown>) {
  const all = [...cases];
  expect(all.length).toBeGreaterThan(0);
  await Promise.all(all.map(check));
}

describe('every route', () => {
  it('names the field that is wrong in its body', async () => {
    for (const operation of operations.filter((each) => bodySchemaOf(each)?.properties)) {
      await forEach(
        wrongInputs(bodySchemaOf(operation), good[operation.name]),
        async ({ what, field, input }) => {
          const reply = await send(operation, { body: toJson(input) });
          expectProblem(`${operation.name}: ${what} in ${field}`, reply, 400, field);
        },
      );
    }
  });

  it.each([
    ['broken JSON', { body: '{"a":' }, 400, 'body'],
    ['a list', { body: '[{}]' }, 400, 'object'],
    ['a number', { body: '5' }, 400, 'object'],
    ['a string', { body: '"text"' }, 400, 'object'],
    ['__proto__', { body: '{"__proto__":{"role":"owner"}}' }, 400, '__proto__'],
    ['a constructor', { body: '{"constructor":{"prototype":{}}}' }, 400, 'constructor'],
    [
      'a form',
      { body: 'a=1', headers: { 'content-type': 'application/x-www-form-urlencoded' } },
      415,
      'JSON',
    ],
    ['plain text', { body: '{}', headers: { 'content-type': 'text/plain' } }, 415, 'JSON'],
    // The server hangs up on reading the length, so sending the bytes would race with its reply.
    ['more than 1 MiB', { headers: { 'content-length': String(2 ** 20 + 1) } }, 413, '1 MiB'],
  ])('refuses %s as its body', (_what, wire, status, names) =>
    forEach(operations.filter(bodySchemaOf), async (operation) =>
      expectProblem(operation.name, await send(operation, wire), status, names),
    ),
  );

  it.each(['', 'null'])('does not take the body %j for one with every default', (body) =>
    forEach(
      operations.filter((each) => bodySchemaOf(each)?.properties),
      async (operation) =>
        expectProblem(operation.name, await send(operation, { body }), 400, 'body'),
    ),
  );

  it('names the parameter that is wrong in its query', async () => {
    const values = [
      '',
      '-1',
      '1.5',
      '1e2',
      '0x10',
      'text',
      '9'.repeat(30),
      '%00',
      '%FF',
      '1&NAME=2',
    ];
    for (const operation of operations.filter(hasParameter('query'))) {
      const inQuery = operation.parameters.filter((parameter) => parameter.in === 'query');
      const cases = inQuery.flatMap(({ name, schema }) =>
        // Free text, such as a search, has only a length to keep to.
        (schema.maxLength ? ['%00', '1&NAME=2', 'x'.repeat(schema.maxLength + 1)] : values).map(
          (value) => [name, `?${name}=${value.replace('NAME', name)}`],
        ),
      );
      await forEach(
        [...cases, ['limit', '?limit=0'], ['limit', '?limit=1001']],
        async ([name, query]) =>
          expectProblem(operation.name + query, await send(operation, {}, { query }), 400, name),
      );
    }
  });

  it.each([
    ['none', 404],
    ['__proto__', 404],
    ['constructor', 404],
    ["'%20OR%201=1--", 404],
    ['..%2F..', 404],
    ['%F0%9F%99%82', 404],
    ['%00', 400],
    ['%ED%A0%80', 400],
    ['%', 400],
    ['too long', 400],
  ])('answers the id %s with %d', (text, status) => {
    const id = text === 'too long' ? 'x'.repeat(201) : text;
    return forEach(operations.filter(hasParameter('path')), async (operation) =>
      expectProblem(
        operation.name,
        await send(operation, { body: good[operation.name] }, { id }),
        status,
      ),
    );
  });
});

describe('every tool', () => {
  const roads = Object.values(ROADS);

  it('names the argument that is wrong, in the same words over REST and MCP', async () => {
    let turn = 0;
    for (const { name, inputSchema } of tools) {
      await forEach(wrongInputs(inputSchema, good[name]), async ({ what, field, input }) => {
        const label = `${name}: ${what} in ${field}`;
        const wire = roads[turn++ % roads.length](name, input);
        const rest = await send(
          { method: 'POST', path: `/v1/tools/${name}`, security: [{ apiKey: [] }] },
          { body: toJson(input) },
        );
        expectProblem(label, rest, 400, field);
        const { body } = await sendMcp(agent, { ...wire, body: toJson(wire.body) });
        expect({ label, ...body }).toMatchObject({
          label,
          result: { isError: true, content: [{ text: `invalid_input: ${rest.body.detail}` }] },
        });
      });
    }
  }, 60_000);

  it.each([
    ['__proto__', '[{"groupId":"1","amount":"1","__proto__":{}}]'],
    ['bids.0.groupId', '[{"groupId":"\\u0000","amount":"1"}]'],
    ['bids', `${'['.repeat(20_000)}${']'.repeat(20_000)}`],
  ])('names %s when the fault is hidden in JSON text', async (field, bids) => {
    const { status, body } = await agent.call('adjust_bid', { ...good.adjust_bid, bids });
    expect([status, body.detail]).toEqual([400, expect.stringContaining(field)]);
  });

  it("holds a person's edit to the same checks", async () => {
    const edit = operations.find(({ path }) => path.endsWith('/edit'));
    const { required: _required, ...schema } = tools.find(
      ({ name }) => name === approval.tool,
    ).inputSchema;
    await forEach(wrongInputs(schema), async ({ what, field, input }) => {
      const reply = await send(edit, { body: toJson({ version: 1, args: input }) });
      expectProblem(`${what} in ${field}`, reply, 400, field);
    });
  });
});
