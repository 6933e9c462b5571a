import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { accept } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { operationsOf } from '../api/wrong-input.js';
import { openLive } from '../cluster/live-stream.js';
import { order } from '../runs/runner.js';
import { Http } from '../support/clients.js';
import { Dials, newDial, pausePoint } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { callMcp } from '../support/mcp.js';
import { useUpstreams } from '../support/upstream.js';
import { useWorld } from '../support/world.js';
import {
  type Agency,
  furnish,
  furnishAcross,
  joinLimited,
  newAgency,
  spendDashboard,
  withRuns,
} from './agency.js';
import { type Operation, ownRequest, requestsWith, send } from './requests.js';

const dials = new Dials();
const startUpstream = useUpstreams();
const world = useWorld({ tools: dials.tools, env: { UNPAID_CALLS_PER_MINUTE: '1000000' } });

const codeOf = ({ status, body }) => [status, body.code];
const idsIn = async (caller: Http, path: string) =>
  (await caller.ok('GET', path)).items.map(({ id }) => id);

// It reads its routes from /openapi.json and its tools from the list, so a new one is swept too.
describe('a member, a decision token and a key of one client', () => {
  let agency: Agency, ours, theirs, across, known, extras;
  let routes: Operation[], tools: Operation[], foreignIds: string[], markers: string[];

  beforeAll(async () => {
    agency = await newAgency(world);
    const { owner, agent, a, b, accounts } = agency;
    const runs = await withRuns(world, agency);
    [ours, theirs] = await Promise.all([a, b].map((each) => furnish(world, agency, each, runs)));
    across = await furnishAcross(agency, runs);
    await owner.ok('PUT', '/v1/watch', { enabled: true, clientIds: [b.id] });
    await eventually(async () =>
      expect((await owner.ok('GET', '/v1/watch')).isChecking).toBe(false),
    );
    // Whether a check finds anything depends on the hour, so each client is given a finding.
    const findings = [a, b].map(({ account: { id: accountId, name: accountName } }) => ({
      type: 'WatchFound',
      data: { kind: 'low_funds', accountId, accountName, date: '2027-01-01', facts: [] },
    }));
    const system = { tenantId: agency.tenantId, actor: { type: 'system' }, cause: 'test' };
    await world.nodes[0].app.get(Tenants).command(system, () => accept(...findings));

    const unlabelled = accounts[2];
    foreignIds = [...Object.values<string>(theirs.ids), ...across.ids, unlabelled.id, b.label];
    const names = [b.account, unlabelled, ...b.campaigns].map(({ name }) => name);
    markers = [...foreignIds, ...names, b.member.email];

    const { groups } = await a.key.result('get_campaign', {
      accountId: a.account.id,
      campaignId: a.campaignId,
    });
    known = {
      ...ours.ids,
      ...a.change(7),
      groupId: groups[0].id,
      month: new Date().toISOString().slice(0, 7),
      dailyFeeCap: '5',
      widgets: spendDashboard('Ours', [a.account.id]).widgets,
    };
    // What a schema cannot say. A route or tool that refuses the least input must get a line here.
    extras = {
      'POST /v1/approvals/{id}/edit': { args: { amount: a.change(8).amount } },
      'POST /v1/approvals/{id}/preview': { args: { amount: a.change(8).amount } },
      'PATCH /v1/dashboards/{id}': { title: 'Renamed' },
      set_dial: { lane: a.account.id },
      update_dashboard: { title: 'Renamed' },
      create_ad: {
        headlines: ['Fresh tea', 'Small batches', 'Ships today'],
        descriptions: ['Picked this spring.', 'Order by noon.'],
        url: 'https://tea.example/fresh',
      },
      propose_plan: { items: [{ tool: 'adjust_budget', args: a.change(9) }] },
    };
    routes = operationsOf(await owner.ok('GET', '/openapi.json'))
      .filter(({ security }) => security?.[0].member)
      // These change only the caller's own password and second factor.
      .filter(({ method, description }) => method === 'GET' || !description.includes('own_login'))
      .map((route) => ({ ...route, body: route.requestBody?.content['application/json'].schema }));
    tools = (await agent.ok('GET', '/v1/tools')).items.map(({ name, inputSchema: body }) => ({
      name,
      method: 'POST',
      path: `/v1/tools/${name}`,
      body,
    }));
  }, 120_000);

  const own = (operation: Operation, ids = known) =>
    ownRequest(operation, ids, extras[operation.name]);
  const reads = () => routes.filter(({ method }) => method === 'GET');
  const tracesIn = (text: string) => markers.filter((marker) => text.includes(marker));

  /** With each value of each choice in the query, such as an export's format. */
  function variantsOf(route: Operation, ids?: object) {
    const choices = (route.parameters ?? []).flatMap(({ name, schema }) =>
      (schema.enum ?? []).map((value) => ({ [name]: value })),
    );
    return [{}, ...choices].map((query) => ({ ...own(route, ids), query }));
  }

  it('are searched for markers that the owner does find', async () => {
    const replies = await Promise.all(
      reads().map((route) => send(agency.owner, route, own(route, { ...known, ...theirs.ids }))),
    );
    expect(tracesIn(replies.map(({ text }) => text).join())).toEqual(markers);
  });

  it('read no trace of another through any route', async () => {
    const approvalIds = [
      known.approvalId,
      known.doneId,
      known.rejectedId,
      `${across.ran.id}-item-1`,
    ];
    const admitted = new Set();
    for (const caller of [agency.a.member, ours.token]) {
      for (const route of reads()) {
        const each = route.path.includes('/approvals/{id}') ? approvalIds : [known.approvalId];
        for (const request of each.flatMap((approvalId) =>
          variantsOf(route, { ...known, approvalId }),
        )) {
          const { status, text } = await send(caller, route, request);
          expect([route.name, request, tracesIn(text)]).toEqual([route.name, request, []]);
          if (status === 200) admitted.add(route.name);
        }
      }
    }
    const promised = reads().filter(({ description }) =>
      /limited to clients|own_login/.test(description),
    );
    // A request to connect opens only with the cookie of the browser that began it.
    const unopened = promised.map(({ name }) => name).filter((name) => !admitted.has(name));
    expect(unopened).toEqual(['GET /v1/oauth/requests/{id}']);
  }, 60_000);

  it('read none through the links that they can make', async () => {
    const anyone = new Http(world.url);
    const linkTo = (format: string) =>
      agency.a.member.ok('GET', `/v1/audit/export-link?format=${format}`);
    const texts = [
      await anyone.ok('GET', (await linkTo('csv')).path),
      // The query is the holder's to change, so the limit cannot rest on it.
      await anyone.ok('GET', (await linkTo('jsonl')).path.split('?')[0]),
      await anyone.ok('GET', `/v1/reports/${ours.report}`),
      JSON.stringify(await anyone.ok('POST', '/v1/shared-dashboard', { token: ours.linkToken })),
    ];
    for (const text of texts) {
      expect(text).toContain(agency.a.campaigns[0].name);
      expect(tracesIn(text)).toEqual([]);
    }
  });

  it('still see all of their own', async () => {
    const { member } = agency.a;
    const item = `${across.ran.id}-item-1`;
    const { approvalId, rejectedId, doneId, runId, dashboardId, keyId } = ours.ids;
    expect(await idsIn(member, '/v1/approvals')).toEqual([item, approvalId, rejectedId, doneId]);
    expect(await member.ok('GET', '/v1/approvals/counts')).toEqual({ pending: 1, unknown: 0 });
    expect(await idsIn(member, '/v1/runs')).toEqual([runId]);
    expect(await idsIn(member, '/v1/dashboards')).toEqual([dashboardId]);
    expect(await idsIn(member, '/v1/keys')).toEqual([keyId]);
    expect((await idsIn(member, '/v1/members')).toSorted()).toEqual(
      [member, agency.owner].map(({ session }) => session.memberId).toSorted(),
    );
    expect((await member.ok('GET', '/v1/watch')).findings).toMatchObject([
      { account: { id: agency.a.account.id } },
    ]);
    const { items } = await member.ok('GET', '/v1/activity');
    expect(items.map(({ status }) => status)).toEqual(
      expect.arrayContaining(['completed', 'failed', 'proposed', 'approved', 'rejected']),
    );
  });

  it("leave the owner's filter with a client's approvals and the plans that touch it", async () => {
    const query = `?clientId=${agency.b.id}`;
    const { approvalId, rejectedId, doneId } = theirs.ids;
    const [waiting, trimmed] = across.ids;
    const { items } = await agency.owner.ok('GET', `/v1/approvals${query}`);
    // Those with no key are the night watch's.
    expect(items.filter(({ key }) => key).map(({ id }) => id)).toEqual([
      trimmed,
      waiting,
      across.ran.id,
      approvalId,
      rejectedId,
      doneId,
    ]);
    expect((await agency.owner.ok('GET', `/v1/approvals/counts${query}`)).pending).toBe(
      items.filter(({ status }) => status === 'pending').length,
    );
  });

  it("get for another's id exactly what they get for one that does not exist", async () => {
    const changes = async () =>
      (await world.events(agency.tenantId)).filter(
        ({ type }) => !/^(Call|Dashboard(Created|Changed))/.test(type),
      );
    const before = await changes();
    // A dashboard's filter takes any campaign id, so those requests do make or change one.
    const volatile = /"(id|readAt|updatedAt|expiresAt|url|path)":"[^"]*"|"version":\d+/g;
    async function compare(caller: Http, operation: Operation, id: string) {
      const ghost = `${id.slice(0, -4)}${/\d$|-/.test(id) ? '9090' : 'xyzw'}`;
      const answers = (value: string) =>
        Promise.all(
          [...requestsWith(operation, own(operation), value)].map(async (request) => {
            const { status, text } = await send(caller, operation, request);
            return [status, text.replaceAll(value, 'ID').replaceAll(volatile, '')];
          }),
        );
      const [real, absent] = await Promise.all([answers(id), answers(ghost)]);
      expect([operation.name, id, real]).toEqual([operation.name, id, absent]);
    }
    for (const operation of [...routes, ...tools]) {
      const caller = tools.includes(operation) ? agency.a.key : agency.a.member;
      const isOpen = tools.includes(operation) || /limited to clients/.test(operation.description);
      await Promise.all(
        foreignIds.slice(0, isOpen ? undefined : 1).map((id) => compare(caller, operation, id)),
      );
    }
    expect(await changes()).toEqual(before);
  }, 180_000);

  it('find no trace in the answer of any tool, or of any change that they make', async () => {
    const ends = (name: string) => Number(/^DELETE|delete_|cancel|reject/.test(name));
    const changes = routes.filter(({ method }) => method !== 'GET');
    for (const operation of [...tools, ...changes].toSorted(
      (x, y) => ends(x.name) - ends(y.name),
    )) {
      const caller = tools.includes(operation) ? agency.a.key : agency.a.member;
      const { status, text } = await send(caller, operation, own(operation));
      expect([operation.name, tracesIn(text)]).toEqual([operation.name, []]);
      if (status === 400 || status >= 500) throw new Error(`${operation.name}: ${text}`);
      if (!tools.includes(operation)) continue;
      const overMcp = await callMcp(agency.a.key, operation.name, own(operation).body);
      expect([operation.name, tracesIn(overMcp.content[0].text)]).toEqual([operation.name, []]);
    }
  }, 60_000);
});

describe('live updates', () => {
  it("tell a limited member nothing while another client's agent works", async () => {
    const { owner, a, b } = await newAgency(world);
    const [limited, whole] = [await openLive(a.member), await openLive(owner)];
    const theirs = await b.propose(1);
    await b.member.decide('approve', theirs);
    await b.member.reaches(theirs, 'succeeded');
    await b.key.result('create_dashboard', spendDashboard('Week'));
    await b.member.newAgent();
    await joinLimited(owner, [b.id]);
    await owner.ok('PATCH', `/v1/clients/${b.id}`, { label: 'Beech' });
    await a.propose(1);
    await eventually(() => expect(limited.text()).toContain('approvals'));
    expect(limited.text()).toBe('data: {}\n\ndata: {"changed":["approvals"]}\n\n');
    expect(whole.revisions().length).toBeGreaterThan(2);
    for (const stream of [limited, whole]) stream.close();
  });
});

describe("a client's channel", () => {
  it("hears nothing of a plan whose other clients' items were dropped, until its own item runs", async () => {
    const { owner, agent, a, b } = await newAgency(world);
    const heard: string[] = [];
    const hook = createServer((request, response) => {
      void textOf(request).then((notice) => response.end(() => heard.push(notice)));
    }).listen(0, '127.0.0.1');
    await once(hook.unref(), 'listening');
    await owner.ok('POST', '/v1/channels', {
      kind: 'webhook',
      name: 'Alder',
      url: `http://127.0.0.1:${hook.address().port}`,
      topics: ['approvals', 'decisions'],
      clientIds: [a.id],
    });
    const plan = await agent.result('propose_plan', {
      reason: 'Move money from Birch to Alder',
      items: [a, b].map((client) => ({ tool: 'adjust_budget', args: client.change(1) })),
    });
    const { body: edited } = await owner.decide('edit', plan, { args: { drop: [2] } });
    await owner.decide('approve', edited);
    await owner.reaches(plan, 'succeeded');
    const last = await a.propose(2);
    await eventually(() => expect(heard.join()).toContain(last.id));
    hook.close();
    expect(heard.filter((notice) => /Birch/.test(notice) || notice.includes(b.account.id))).toEqual(
      [],
    );
  });
});

async function withOwnTool(owner: Http) {
  const { url } = await startUpstream();
  const upstream = await owner.ok('POST', '/v1/upstreams', { alias: 'desk', url });
  await owner.ok('PUT', `/v1/upstreams/${upstream.id}/tools/refund`, { tier: 'write' });
  return upstream;
}

describe('what reaches further than one client', () => {
  it("leaves nothing in that client's export but its approvals", async () => {
    const agency = await newAgency(world);
    const { owner, agent, a, b } = agency;
    await withOwnTool(owner);
    const { items: tools } = await agent.ok('GET', '/v1/tools');
    const refund = tools.find(({ name }) => name.endsWith('refund')).name;
    await agent.result('propose_plan', {
      reason: 'Alder gets what we refund',
      items: [
        { tool: 'adjust_budget', args: a.change(1) },
        { tool: refund, args: { amount: 5, order: '1', note: 'To Birch' } },
      ],
    });
    const mixedUp = { ...a.change(2), campaignId: b.campaignId, reason: 'It sells well' };
    expect((await agent.call('adjust_budget', mixedUp)).status).toBe(404);
    const runs = await withRuns(world, agency);
    const run = await runs.start(order('adjust_budget', { ...a.change(3), reason: 'It sells' }));
    const [asked] = await eventually(async () => {
      const { items } = await a.member.ok('GET', '/v1/approvals');
      expect(items).toHaveLength(1);
      return items;
    });
    await a.member.decide('reject', asked, { reason: 'No' });
    await runs.until(run, { status: 'succeeded' });

    const found = async (member: Http, query: string, markers: string[]) => {
      const text = await member.ok('GET', `/v1/audit/export?${query}`);
      return markers.filter((marker) => text.includes(marker));
    };
    const markers = [asked.id, 'To Birch', run.id];
    expect({
      theirs: await found(a.member, '', [...markers, b.campaignId]),
      one: await found(a.member, `approvalId=${asked.id}`, [...markers, 'CallAccepted']),
      forThem: await found(owner, `clientId=${a.id}`, markers),
      whole: await found(owner, '', markers),
    }).toEqual({
      theirs: [asked.id],
      one: [asked.id, 'CallAccepted'],
      forThem: [asked.id],
      whole: markers,
    });
  });

  it("keeps a plan's reason from a client that one of its accounts goes to later", async () => {
    const { owner, agent, assign, a, b } = await newAgency(world);
    await assign(b.account.id, a.label);
    const plan = await agent.result('propose_plan', {
      reason: 'Move money from the tea shop',
      items: [a, b].map((client) => ({ tool: 'adjust_budget', args: client.change(1) })),
    });
    await a.member.decide('approve', plan);
    await owner.reaches(plan, 'succeeded');
    await assign(b.account.id, b.label);

    for (const path of ['approvals', 'audit/export', `approvals/${plan.id}-item-2/receipt`]) {
      const text = JSON.stringify(await b.member.ok('GET', `/v1/${path}`));
      expect(text).toContain(`${plan.id}-item-2`);
      expect([path, text.includes('tea shop')]).toEqual([path, false]);
    }
  });

  it('is named as the origin of an item only to those who can open it', async () => {
    const { owner, agent, a, b } = await newAgency(world);
    async function firstItemOf(clients: (typeof a)[], by: number) {
      const items = clients.map((client) => ({ tool: 'adjust_budget', args: client.change(by) }));
      const plan = await agent.result('propose_plan', { reason: 'They sell well', items });
      await owner.decide('approve', plan);
      await owner.reaches(plan, 'succeeded');
      const originFor = async (member: Http) =>
        (await member.ok('GET', `/v1/approvals/${plan.id}-item-1`)).origin.approvalId === plan.id;
      return [await originFor(owner), await originFor(a.member)];
    }
    expect(await firstItemOf([a, b], 1)).toEqual([true, false]);
    expect((await a.member.ok('GET', '/v1/approvals')).items[0].origin).toEqual({
      kind: 'plan',
      item: 1,
    });
    expect(await firstItemOf([a], 2)).toEqual([true, true]);
  });

  it("includes a limited key's own text on a dashboard, if it has own tools", async () => {
    const { owner, a } = await newAgency(world);
    const upstream = await withOwnTool(owner);
    const given = await owner.newAgent({ clientIds: [a.id], upstreamIds: [upstream.id] });
    const figures = await given.result('create_dashboard', spendDashboard('Figures'));
    const widgets = [{ type: 'text', text: 'The help desk says that Birch is leaving' }];
    const notes = await given.result('create_dashboard', { title: 'Notes', widgets });
    expect(await idsIn(a.member, '/v1/dashboards')).toEqual([figures.id]);
    await given.result('update_dashboard', { dashboardId: figures.id, widgets });
    expect(await idsIn(a.member, '/v1/dashboards')).toEqual([]);
    expect((await given.result('list_dashboards')).items).toMatchObject([
      { id: notes.id },
      { id: figures.id },
    ]);
  });
});

describe('a limit', () => {
  it("keeps a member from undoing, keeping or voting on another's change", async () => {
    const { owner, a, b } = await newAgency(world);
    const until = new Date(Date.now() + 864e5).toISOString();
    const done = await b.propose(1, b.key, { until });
    await b.member.decide('approve', done);
    await b.member.reaches(done, 'succeeded');
    const undo = await b.member.ok('POST', `/v1/approvals/${done.id}/undo`);
    await owner.ok('PUT', '/v1/policy', { twoApprovers: [{ currency: 'CHF', above: '1' }] });
    await b.member.decide('approve', undo);
    const replies = [
      await a.member.send('POST', `/v1/approvals/${done.id}/undo`),
      await a.member.send('POST', `/v1/approvals/${done.id}/keep`),
      await a.member.decide('approve', undo),
    ];
    for (const reply of replies) expect(codeOf(reply)).toEqual([404, 'approval_not_found']);
    expect((await owner.reaches(undo, 'pending')).votes.given).toBe(1);
    expect(JSON.stringify(await a.member.ok('GET', '/v1/activity'))).not.toContain(undo.id);
  });

  it('leaves the lists working, whatever text its key has sent', async () => {
    const { a } = await newAgency(world);
    for (const search of ['\0', '\uD800']) await a.key.call('list_campaigns', { search });
    await a.key.call('list_campaigns', { '\0': 1 });
    for (const list of ['activity', 'calls']) {
      expect(await idsIn(a.member, `/v1/${list}`)).toHaveLength(4);
    }
  });

  it.each([
    ['its approver is limited to another client', 'approver_removed'],
    ['the account moves to another client', 'key_out_of_reach'],
  ])('stops a write that a worker already holds, once %s', async (_what, code) => {
    const { owner, assign, a, b } = await newAgency(world);
    const key = await owner.newAgent({ clientIds: [a.id] });
    const { dial, to } = newDial();
    const approval = await key.result('set_dial', { ...to(110), lane: a.account.id });
    const rechecking = pausePoint();
    dials.onPreview.push(rechecking.wait);
    await a.member.decide('approve', approval);
    await rechecking.reached;
    if (code === 'key_out_of_reach') await assign(a.account.id, b.label);
    else await owner.ok('PATCH', `/v1/members/${a.member.session.memberId}`, { clientIds: [b.id] });
    rechecking.release();
    expect((await owner.reaches(approval, 'cancelled')).result.code).toBe(code);
    expect(dials.sentTo(dial)).toEqual([]);
  });

  it("leaves out the tenant's own tools, unless an admin gives them to a key", async () => {
    const { owner, a } = await newAgency(world);
    const upstream = await withOwnTool(owner);
    const given = await owner.newAgent({ clientIds: [a.id], upstreamIds: [upstream.id] });
    const refundOf = async (key: Http) =>
      (await key.ok('GET', '/v1/tools')).items.find(({ name }) => name.endsWith('refund'));
    expect(await refundOf(a.key)).toBeUndefined();

    const { name, inputSchema } = await refundOf(given);
    const operation = { name, method: 'POST', path: `/v1/tools/${name}`, body: inputSchema };
    const approval = await given.result(name, ownRequest(operation, {}).body);
    expect((await given.result('list_approvals')).items).toMatchObject([{ id: approval.id }]);
    expect(codeOf(await a.member.decide('approve', approval))).toEqual([404, 'approval_not_found']);
    const { items } = await a.member.ok('GET', '/v1/activity');
    expect(items.filter(({ key }) => key.id === given.keyId)).toEqual([]);
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'succeeded');
  });

  it('cannot be widened by its member, nor by a change of role or a deleted client', async () => {
    const { owner, a, b } = await newAgency(world);
    const path = `/v1/members/${a.member.session.memberId}`;
    const makeKey = (terms: object) => a.member.send('POST', '/v1/keys', { name: 'k', ...terms });
    expect((await makeKey({ clientIds: null })).body.clientIds).toEqual([a.id]);
    const refusals = [
      await makeKey({ clientIds: [a.id, b.id] }),
      await makeKey({ clientIds: [] }),
      await makeKey({ upstreamIds: ['any'] }),
      await a.member.send('POST', '/v1/invitations', { role: 'viewer' }),
      await a.member.send('PUT', '/v1/freeze'),
      await a.key.call('get_balance'),
      await owner.send('PATCH', path, { role: 'admin' }),
      await owner.send('POST', `${path}/transfer-ownership`),
      await owner.send('POST', '/v1/invitations', { role: 'admin', clientIds: [a.id] }),
      await owner.send('PATCH', `/v1/members/${owner.session.memberId}`, { clientIds: [a.id] }),
    ];
    expect(refusals.map(({ body }) => body.code)).toEqual([
      'client_not_found',
      'invalid_input',
      'beyond_clients',
      'forbidden',
      'beyond_clients',
      'beyond_clients',
      'role_cannot_be_limited',
      'role_cannot_be_limited',
      'role_cannot_be_limited',
      'member_is_owner',
    ]);

    const { token } = await owner.ok('POST', '/v1/invitations', {
      role: 'viewer',
      clientIds: [a.id],
    });
    await owner.ok('DELETE', `/v1/clients/${a.id}`);
    // A new client of the same label is another client.
    await owner.ok('PATCH', `/v1/accounts/${a.account.id}`, { client: a.label });
    const login = { token, email: `late-${a.id}@example.com`, password: 'correct horse battery' };
    const late = new Http(world.url, (await owner.ok('POST', '/v1/auth/join', login)).accessToken);
    for (const member of [a.member, late]) {
      expect((await member.ok('GET', '/v1/me')).clientIds).toEqual([]);
      expect(await idsIn(member, '/v1/accounts')).toEqual([]);
    }
    for (const key of [a.key, await a.member.newAgent()]) {
      expect((await key.result('list_accounts')).items).toEqual([]);
    }
  });

  it('narrows the keys of its member, and ends what they approved and shared elsewhere', async () => {
    const { owner, agent, a, b } = await newAgency(world);
    const member = await owner.invite('approver');
    const key = await member.newAgent();
    const [asked, approved, kept] = [
      await b.propose(1, key),
      await b.propose(2, agent),
      await a.propose(1, key),
    ];
    const report = (await key.result('build_report')).csv.url.split('/').at(-1);
    const { id } = await key.result('create_dashboard', spendDashboard('All'));
    await member.ok('POST', `/v1/dashboards/${id}/links`, { version: 1 });
    await owner.ok('PUT', '/v1/freeze');
    await member.decide('approve', approved);

    await owner.ok('PATCH', `/v1/members/${member.session.memberId}`, { clientIds: [a.id] });
    await owner.ok('DELETE', '/v1/freeze');
    expect((await owner.reaches(asked, 'cancelled')).result.code).toBe('key_out_of_reach');
    expect((await owner.reaches(approved, 'cancelled')).result.code).toBe('approver_removed');
    expect((await key.result('list_approvals')).items).toMatchObject([
      { id: kept.id, status: 'pending' },
    ]);
    expect(codeOf(await key.call('get_approval', { approvalId: asked.id }))).toEqual([
      404,
      'approval_not_found',
    ]);
    expect((await key.result('list_dashboards')).items).toEqual([]);
    expect(await idsIn(owner, `/v1/dashboards/${id}/links`)).toEqual([]);
    expect((await key.send('GET', `/v1/reports/${report}`)).status).toBe(404);

    await owner.ok('PATCH', `/v1/members/${member.session.memberId}`, { clientIds: null });
    expect((await key.result('list_accounts')).items).toMatchObject([{ id: a.account.id }]);
  });

  it("stops counting a member's first approval once it leaves them the account no more", async () => {
    const { owner, agent, a, b } = await newAgency(world);
    await owner.ok('PUT', '/v1/policy', { twoApprovers: [{ currency: 'USD', above: '1' }] });
    const approval = await a.propose(5, agent);
    expect((await a.member.decide('approve', approval)).body.votes.given).toBe(1);
    await owner.ok('PATCH', `/v1/members/${a.member.session.memberId}`, { clientIds: [b.id] });
    expect((await owner.decide('approve', approval)).body).toMatchObject({
      status: 'pending',
      votes: { memberIds: [owner.session.memberId] },
    });
  });

  it('follows an account to another client, with its history', async () => {
    const agency = await newAgency(world);
    const { owner, a, b } = agency;
    const { ids, report, linkToken } = await furnish(
      world,
      agency,
      a,
      await withRuns(world, agency),
    );
    await agency.assign(a.account.id, '  bIRCH ');

    const lists = ['approvals', 'activity', 'calls', 'accounts', 'campaigns', 'dashboards', 'runs'];
    for (const list of lists) {
      const text = JSON.stringify(await a.member.ok('GET', `/v1/${list}`));
      const traces = [a.account.id, a.campaignId, ids.doneId, ids.runId, ids.dashboardId];
      expect([list, traces.filter((trace) => text.includes(trace))]).toEqual([list, []]);
    }
    expect((await a.key.result('list_approvals')).items).toEqual([]);
    expect((await owner.send('GET', `/v1/reports/${report}`)).status).toBe(404);
    expect((await owner.send('POST', '/v1/shared-dashboard', { token: linkToken })).status).toBe(
      404,
    );

    expect((await b.member.ok('GET', '/v1/approvals')).items).toMatchObject([
      { id: ids.approvalId, status: 'cancelled' },
      { id: ids.rejectedId },
      { id: ids.doneId, status: 'succeeded' },
    ]);
    const receipt = await b.member.ok('GET', `/v1/approvals/${ids.doneId}/receipt`);
    expect(JSON.stringify(receipt)).not.toContain(a.member.email);
    expect((await b.key.result('list_changes')).items).toHaveLength(1);
  });
});

describe('clients', () => {
  it('are made, renamed and given targets as people type them, all or nothing', async () => {
    const { owner, agent, accounts, a, b } = await newAgency(world);
    const change = (accountIds: string[], terms: object) =>
      owner.send('PATCH', '/v1/accounts', { accountIds, ...terms });
    const [first, second, third] = accounts.map(({ id }) => id);
    const refusals = [
      await change([first, second], { client: 'Cedar', monthlyTarget: '100' }),
      await change([first, 'none'], { client: 'Cedar' }),
      await change([first], { client: ' \u200B ' }),
      await owner.send('PATCH', `/v1/clients/${a.id}`, { label: 'BIRCH' }),
    ];
    expect(refusals.map(({ body }) => body.detail)).toEqual([
      'monthlyTarget: these accounts are in JPY and USD. Set it for one currency at a time.',
      'accountIds: "none" is not connected.',
      expect.stringContaining('client: must not be blank'),
      expect.stringContaining('another client has this label'),
    ]);
    await owner.ok('PATCH', `/v1/clients/${a.id}`, { label: ' Чай\u00A0 Плюс ' });
    await change([third], { client: 'чай плюс', monthlyTarget: 90_000 });
    expect((await owner.ok('GET', '/v1/clients')).items).toEqual([
      { id: b.id, label: 'Birch', accountIds: [second] },
      { id: a.id, label: 'Чай Плюс', accountIds: [first, third] },
    ]);
    expect((await agent.result('list_accounts', { client: 'ЧАЙ ПЛЮС' })).items).toMatchObject([
      { id: first, client: { id: a.id, label: 'Чай Плюс' } },
      { id: third, monthlyTarget: { currency: accounts[2].currency } },
    ]);
    const { items } = await agent.result('list_campaigns', { client: b.id });
    expect(new Set(items.map(({ accountId }) => accountId))).toEqual(new Set([second]));
  });
});
