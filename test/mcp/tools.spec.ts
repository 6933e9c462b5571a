import { EventEmitter, once } from 'node:events';
import { describe, expect, it } from '@jest/globals';
import { z } from 'zod';
import { eventually } from '../support/eventually.js';
import { callMcp, legacy, ROADS, sendMcp } from '../support/mcp.js';
import { firstCampaign, useWorld } from '../support/world.js';

const readTool = {
  title: 'Test',
  description: 'Test.',
  tier: 'read',
  access: 'read',
  price: 'read',
};
const echo = {
  ...readTool,
  name: 'echo',
  input: z.strictObject({ flag: z.boolean().optional(), text: z.string().optional() }),
  run: (args) => Promise.resolve(args),
};
const faulty = {
  ...readTool,
  name: 'faulty',
  input: z.strictObject({}),
  run: () => Promise.reject(new Error('password=hunter2')),
};
const latch = new EventEmitter();
const slow = {
  ...readTool,
  name: 'slow',
  input: z.strictObject({}),
  run: () => new Promise((finish) => latch.emit('running', finish) || finish({})),
};
const world = useWorld({ tools: [echo, faulty, slow] });

async function newTenant() {
  const tenant = await world.newTenant();
  const campaign = await firstCampaign(tenant.agent);
  const call = (name: string, args?: unknown) => callMcp(tenant.agent, name, args);
  return { ...tenant, campaign, call };
}

const refusal = (pattern: RegExp) => ({
  isError: true,
  content: [{ type: 'text', text: expect.stringMatching(pattern) }],
});

describe('the list of tools', () => {
  const UNPORTABLE = ['$ref', '$defs', 'prefixItems', 'oneOf', 'anyOf', 'allOf'];

  function faultsOf(schema, path: string): string[] {
    const { type, items, properties = {} } = schema;
    // Another tool's arguments cannot be listed. Below the root, a choice between types is safe.
    if (path === 'propose_plan.items[].args') {
      return Object.keys(schema).join() === 'anyOf' ? [] : [`${path} must be only a choice`];
    }
    return [
      ...UNPORTABLE.filter((word) => word in schema).map((word) => `${path} has ${word}`),
      ...(typeof type === 'string' ? [] : [`${path} needs one type`]),
      ...(type === 'array' && !items ? [`${path} needs items`] : []),
      ...(type === 'object' && schema.additionalProperties !== false ? [`${path} is open`] : []),
      ...(items ? faultsOf(items, `${path}[]`) : []),
      ...Object.entries(properties).flatMap(([name, each]) => faultsOf(each, `${path}.${name}`)),
    ];
  }

  it('is linted by rules that catch what clients choke on', () => {
    const properties = { a: { type: 'array' }, b: { type: ['null', 'string'] } };
    expect(faultsOf({ type: 'object', anyOf: [], properties }, 't')).toEqual([
      't has anyOf',
      't is open',
      't.a needs items',
      't.b needs one type',
    ]);
  });

  it('holds only names, schemas and hints that every client accepts', async () => {
    const { agent } = await world.newTenant();
    const { tools } = (await sendMcp(agent, legacy('tools/list'))).body.result;
    expect(tools.map(({ name }) => name)).toContain('adjust_bid');
    expect(tools.flatMap(({ name, inputSchema }) => faultsOf(inputSchema, name))).toEqual([]);
    for (const tool of tools) {
      const isWrite = 'idempotencyKey' in tool.inputSchema.properties;
      expect(tool).toEqual({
        name: expect.stringMatching(/^[a-z0-9_]{1,40}$/),
        title: expect.stringMatching(/\w/),
        description: expect.stringMatching(/\w/),
        inputSchema: expect.objectContaining({ type: 'object' }),
        annotations: {
          readOnlyHint: !isWrite && !/^(cancel|create|update|delete)_/.test(tool.name),
          destructiveHint: isWrite || /^(update|delete)_dashboard$/.test(tool.name),
          idempotentHint: tool.name !== 'create_dashboard',
          openWorldHint: expect.any(Boolean),
        },
      });
    }
  });

  it('marks as required exactly the arguments that a call cannot do without', async () => {
    const { agent, call } = await newTenant();
    const { items: tools } = await agent.ok('GET', '/v1/tools');
    const missedBy = async (name: string, args: object) => {
      const { text } = (await call(name, args)).content[0];
      const problems = /^invalid_input: (.*)/.exec(text)?.[1].split('; ') ?? [];
      return problems.map((problem) => problem.split(':')[0]);
    };
    for (const { name, inputSchema } of tools) {
      expect([name, inputSchema.required ?? []]).toEqual([name, await missedBy(name, {})]);
    }
    const { bids } = tools.find(({ name }) => name === 'adjust_bid').inputSchema.properties;
    const missed = await missedBy('adjust_bid', { bids: [{}] });
    expect(bids.items.required.map((field) => `bids.0.${field}`)).toEqual(
      missed.filter((field) => field.startsWith('bids')),
    );
  });
});

describe('results', () => {
  it('give the id, the link and the next step both as text and as structure', async () => {
    const { call, campaign } = await newTenant();
    const { content, structuredContent } = await call('adjust_budget', campaign.budget('61'));
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(structuredContent.url).toBe(`${world.url}/app/approvals/${structuredContent.id}`);
    expect(structuredContent.message).toMatch(/Nothing has changed yet.*Do not send it again/);
  });

  it("word a refusal as text alone, with REST's code and detail", async () => {
    const { owner, agent, call, campaign } = await newTenant();
    const same = async (code: string, name: string, args: object) => {
      const { body } = await agent.call(name, args);
      expect(body.code).toMatch(code);
      const content = [{ type: 'text', text: `${body.code}: ${body.detail}` }];
      expect(await call(name, args)).toEqual({ isError: true, content });
    };
    await same('invalid_input', 'list_campaigns', { status: 'lively' });
    await same('approval_not_found', 'get_approval', { approvalId: 'none' });
    await same('wrong_currency', 'adjust_budget', { ...campaign.budget('61'), currency: 'EUR' });
    await owner.ok('PUT', '/v1/freeze');
    await same('frozen', 'adjust_budget', campaign.budget('61'));
  });

  it("withhold a failing tool's own message, and its fee", async () => {
    const { owner, call } = await newTenant();
    const before = await owner.balance();
    const result = await call('faulty');
    expect(result).toEqual(refusal(/^internal_error: /));
    expect(JSON.stringify(result)).not.toContain('hunter2');
    expect(await owner.balance()).toEqual(before);
  });
});

it.each(Object.entries(ROADS))(
  'sees a call through after its client hangs up: %s',
  async (_name, road) => {
    const { owner, agent } = await world.newTenant();
    const { headers, body } = road('slow');
    const hangUp = new AbortController();
    const running = once(latch, 'running');
    const reply = fetch(`${world.url}/mcp/${agent.token}`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: hangUp.signal,
    }).then((response) => response.text());
    const [finish] = await running;
    hangUp.abort();
    await expect(reply).rejects.toMatchObject({ name: 'AbortError' });
    expect(await owner.balance()).toEqual({ available: '9.995', reserved: '0.005' });
    finish({});
    await eventually(async () =>
      expect(await owner.balance()).toEqual({ available: '9.995', reserved: '0.00' }),
    );
  },
);

describe('repeats', () => {
  it('turns one write sent several times at once into one approval and one change', async () => {
    const { owner, agent, campaign } = await newTenant();
    const replies = await Promise.all(
      Object.values(ROADS).map((road) =>
        sendMcp(agent, road('adjust_budget', campaign.budget('61'))),
      ),
    );
    const approvals = replies.map(({ body }) => body.result.structuredContent);
    expect(new Set(approvals.map(({ id }) => id)).size).toBe(1);
    await owner.decide('approve', approvals[0]);
    await owner.reaches(approvals[0], 'succeeded');
    expect(await world.writesTo(campaign.id)).toHaveLength(1);
    expect(await owner.balance()).toEqual({ available: '9.965', reserved: '0.00' });
  });

  it('asks again when an approved tool is called with other arguments', async () => {
    const { owner, call, campaign } = await newTenant();
    const first = (await call('adjust_budget', campaign.budget('61'))).structuredContent;
    await owner.decide('approve', first);
    await owner.reaches(first, 'succeeded');
    const second = (await call('adjust_budget', campaign.budget('62'))).structuredContent;
    expect(second.status).toBe('pending');
    expect(second.id).not.toBe(first.id);
    expect(await world.writesTo(campaign.id)).toHaveLength(1);
  });
});

describe('arguments', () => {
  it('gates a list sent as JSON text as the same write as the real list', async () => {
    const { call, campaign } = await newTenant();
    const { reason: _reason, ...ids } = campaign.target;
    const [{ id: groupId }] = (await call('get_campaign', ids)).structuredContent.groups;
    const propose = async (bids: unknown) =>
      (await call('adjust_bid', { ...campaign.target, currency: 'USD', bids })).structuredContent;

    const asText = await propose(`[{"groupId": ${groupId}, "keywordId": null, "amount": 1.30}]`);
    expect(asText.status).toBe('pending');
    expect(asText.args.bids).toEqual([{ groupId, amount: '1.3' }]);
    expect((await propose([{ groupId, amount: '1.30' }])).id).toBe(asText.id);
  });

  it('takes null as "not set", and a number as text', async () => {
    const { call } = await newTenant();
    const args = { accountId: null, status: null, cursor: null, limit: '2' };
    expect((await call('list_campaigns', args)).structuredContent.items).toHaveLength(2);
    expect(await call('get_approval', { approvalId: null })).toEqual(
      refusal(/approvalId: is required/),
    );
  });

  it('reads "false" as false, but leaves text as text', async () => {
    const { call } = await newTenant();
    const { structuredContent } = await call('echo', { flag: 'false', text: 'false' });
    expect(structuredContent).toEqual({ flag: false, text: 'false' });
  });

  it.each([
    ['a budget of 0', { amount: 0 }, /amount: must be more than zero/],
    ['an id that has lost digits', { campaignId: 2 ** 57 }, /campaignId: /],
    ['a made-up dry_run', { dry_run: true }, /dry_run/],
    ['a made-up dry_run of null', { dry_run: null }, /dry_run/],
  ])('refuses %s, and asks nobody', async (_what, wrong, pattern) => {
    const { owner, call, campaign } = await newTenant();
    const before = await owner.balance();
    expect(await call('adjust_budget', { ...campaign.budget('61'), ...wrong })).toEqual(
      refusal(pattern),
    );
    expect((await owner.ok('GET', '/v1/approvals')).items).toEqual([]);
    expect(await owner.balance()).toEqual(before);
  });
});
