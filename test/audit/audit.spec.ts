import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, jest } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import which from 'which';
import { accept, DAY_MS, HOUR_MS, MINUTE_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { Http, Member, PASSWORD } from '../support/clients.js';
import { allowance, Dials, newDial } from '../support/dials.js';
import { runCli, tempFolder } from '../support/process.js';
import { tamperWhileRunning } from '../support/store-faults.js';
import { firstCampaign, useWorld } from '../support/world.js';
import { verify } from './history.js';

const world = useWorld({ tools: new Dials().tools });
const folder = tempFolder();
const usd = (amount: string) => ({ amount, currency: 'USD' });
const now = () => new Date(world.clock.nowMs()).toISOString();
const eventsIn = (file: string) =>
  file
    .split('\n')
    .slice(1, -2)
    .map((line) => JSON.parse(line).event);
const saved = (name: string, text: string) => (writeFileSync(join(folder, name), text), name);

const append = (tenantId: string, ...events: { type: string; data: object }[]) =>
  world.nodes[0].app
    .get(Tenants)
    .decide({ tenantId, actor: { type: 'system' }, cause: 'test' }, () => accept(...events));

async function stage() {
  const { owner, agent, tenantId } = await world.newTenant();
  const approver = await owner.invite('approver');
  const campaign = await firstCampaign(agent);
  const edited = await agent.result('adjust_budget', campaign.budget('300'));
  const whilePending = now();
  const earlierHead = await owner.ok('GET', '/v1/audit/head');
  world.clock.advance(1_000);
  const edit = { version: 1, args: { amount: '61', reason: 'Much less' } };
  await approver.ok('POST', `/v1/approvals/${edited.id}/edit`, edit);
  await fetch(`${world.url}/v1/approvals/${edited.id}/approve`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${approver.token}`,
      'content-type': 'application/json',
      'countersign-client': 'console',
    },
    body: '{"version":2}',
  });
  await owner.reaches(edited, 'succeeded');
  await owner.ok('PUT', '/v1/policy', allowance());
  const unasked = await agent.result('set_dial', newDial().to(110));
  const rejected = await agent.result('set_dial', newDial().to(900));
  await owner.decide('reject', rejected, { reason: 'No' });
  await owner.ok('PUT', '/v1/policy', allowance({ threshold: '1' }));
  await owner.newAgent({ name: '=HYPERLINK("x");+1' });
  const posting = { kind: 'credit', micros: '2500000' };
  // More than a page of them.
  const filler = Array.from({ length: 300 }, () => ({ type: 'Filler', data: { tool: {} } }));
  const data = { giftId: 'g', title: '@Чай', totalMicros: '2500000', endsAtMs: 0, posting };
  await append(tenantId, ...filler, { type: 'NotYetInvented', data });
  await owner.ok('DELETE', `/v1/keys/${agent.keyId}`);
  return { owner, approver, agent, tenantId, edited, unasked, rejected, whilePending, earlierHead };
}

let staged: Awaited<ReturnType<typeof stage>>;
let whole: string;
const exported = (query = '') => staged.owner.ok('GET', `/v1/audit/export?${query}`);
beforeAll(async () => {
  staged = await stage();
  whole = await exported();
}, 60_000);

describe('an export', () => {
  it('holds the whole log, and replays to the live balance', async () => {
    expect(eventsIn(whole)).toEqual(await world.events(staged.tenantId));
    const { fingerprint } = await new Http(world.url).ok('GET', '/v1/audit/public-key');
    expect(await verify(whole, { fingerprint, earlier: staged.earlierHead })).toMatchObject({
      valid: true,
      totals: {
        ...(await staged.owner.ok('GET', '/v1/balance')),
        funded: usd('12.50'),
        spent: usd('0.065'),
        sent: { revert: 0, person: 1, rule: 0, cut: 0, allowance: 1 },
      },
    });
  });

  it('is filtered by approval, tool, actor and time, and stays signed', async () => {
    const typesIn = async (query: string) => {
      const file = await exported(query);
      expect(await verify(file)).toMatchObject({ valid: true, totals: null });
      expect(await verify(file.split('\n').toSpliced(-3, 1).join('\n'))).toMatchObject({
        valid: false,
      });
      return eventsIn(file)
        .map(({ type }) => type.replace(/^(Approval|Execution)/, ''))
        .join(' ');
    };
    const run = 'Granted Claimed Sending Ended';
    expect(await typesIn(`approvalId=${staged.edited.id}`)).toBe(
      `CallAccepted Requested Edited ${run}`,
    );
    expect(await typesIn('tool=set_dial')).toBe(
      `CallAccepted Requested ${run} CallAccepted Requested Ended`,
    );
    expect(await typesIn('tool=list_campaigns')).toBe('CallAccepted CallCompleted');
    expect(await typesIn(`actor=${staged.approver.email.toUpperCase()}`)).toBe(
      'MemberJoined Edited Granted',
    );
    const ofEdited = `approvalId=${staged.edited.id}`;
    expect(await typesIn(`${ofEdited}&to=${staged.whilePending}`)).toBe('CallAccepted Requested');
    const later = new Date(Date.parse(staged.whilePending) + 500 + 3 * HOUR_MS).toISOString();
    const typed = later.replace('T', ' ').replace('Z', '+03:00');
    expect(await typesIn(`${ofEdited}&from=${typed}`)).toBe(`Edited ${run}`);
  });

  it.each([
    ['from=01/02/2027', 'from: must be a date such as'],
    ['from=2027-01-01T10:00', 'with its zone'],
    ['from=2027-02-01&to=2027-01-01', 'to: must not be before'],
    ['actor=nobody@example.com', 'no member has this e-mail address'],
  ])('refuses %s', async (query, words) => {
    expect(await staged.owner.send('GET', `/v1/audit/export?${query}`)).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(words) },
    });
  });

  it('as CSV has a row for each event, whatever its type, and no cell is a formula', async () => {
    const rows = parse(await exported('format=csv'), { columns: true, bom: true });
    expect(rows.map(({ type }) => type)).toEqual([
      ...eventsIn(whole).map(({ type }) => type),
      'EndOfExport',
    ]);
    expect(rows.find(({ type }) => type === 'NotYetInvented')).toMatchObject({
      summary: 'title: @Чай, total: 2.50, endsAt: 1970-01-01T00:00:00.000Z',
      posting: 'credit',
      amount: '2.50',
      currency: 'USD',
    });
    expect(rows.find(({ type }) => type === 'ApprovalGranted')).toMatchObject({
      actorName: staged.approver.email,
      via: 'console',
      tool: 'adjust_budget',
    });
    expect(rows.find(({ type }) => type === 'CallAccepted').actorName).toBe('agent');
    expect(rows.find(({ type }) => type === 'PolicySet').summary).toContain(
      'allowances: (currency: USD, threshold: 50',
    );
    const pieces = rows.flatMap(Object.values).flatMap((cell) => cell.split(';'));
    expect(pieces.filter((piece) => /^[=+@-]/.test(piece))).toEqual([]);
  });

  it('downloads by a link that works once, for a minute, while its member is one', async () => {
    const { owner } = await world.newTenant();
    const viewer = await owner.invite('viewer');
    const link = async () => (await viewer.ok('GET', '/v1/audit/export-link?format=csv')).path;
    const statusOf = async (path: string) => (await new Http(world.url).send('GET', path)).status;
    const [once, late] = [await link(), await link()];
    expect([await statusOf(once), await statusOf(once)]).toEqual([200, 404]);
    world.clock.advance(60_000);
    expect(await statusOf(late)).toBe(404);
    const orphan = await link();
    await owner.ok('DELETE', `/v1/members/${viewer.session.memberId}`);
    expect(await statusOf(orphan)).toBe(401);
  });

  it("knows nothing of another tenant's approval", async () => {
    const { owner } = await world.newTenant();
    const { id } = staged.edited;
    for (const path of [`/v1/audit/export?approvalId=${id}`, `/v1/approvals/${id}/receipt`]) {
      expect((await owner.send('GET', path)).status).toBe(404);
    }
  });
});

describe('a receipt', () => {
  const receiptOf = ({ id }) => staged.owner.ok('GET', `/v1/approvals/${id}/receipt`);

  it('tells who proposed, edited and decided, through what, and what came of it', async () => {
    const receipt = await receiptOf(staged.edited);
    const approver = { type: 'member', name: staged.approver.email };
    expect(receipt).toMatchObject({
      status: 'succeeded',
      proposal: {
        actor: { type: 'key', name: 'agent' },
        args: { amount: '300' },
        reason: 'It converts well',
      },
      edits: [
        { actor: approver, via: 'rest', version: 2, note: 'Much less', args: { amount: '61' } },
      ],
      decision: { actor: approver, via: 'console', outcome: 'approved', by: 'member', version: 2 },
      policy: { allowances: [], set: null },
      result: { code: 'applied', details: expect.any(Object) },
      fee: { amount: usd('0.03'), status: 'captured' },
    });
    expect(receipt.events).toHaveLength(6);
    for (const { revision, hash } of receipt.events) {
      expect(JSON.parse(whole.split('\n')[revision + 1]).hash).toBe(hash);
    }
  });

  it('shows the policy of that moment, and not of today', async () => {
    const policy = { ...allowance(), set: { actor: { name: staged.owner.email } } };
    expect(await receiptOf(staged.unasked)).toMatchObject({
      decision: { by: 'allowance', actor: { type: 'system' }, via: null },
      policy,
    });
    expect(await receiptOf(staged.rejected)).toMatchObject({
      decision: { outcome: 'rejected', by: 'member' },
      policy,
      sentAt: null,
      fee: { status: 'released' },
    });
  });
});

describe('the state as of a time', () => {
  const stateAt = (at: string) => staged.owner.send('GET', `/v1/audit/state?at=${at}`);

  it('is what was in force then', async () => {
    expect((await stateAt(staged.whilePending)).body).toMatchObject({
      revision: staged.earlierHead.head.revision,
      hash: staged.earlierHead.head.hash,
      balance: { available: usd('9.965'), reserved: usd('0.03') },
      policy: { allowances: [] },
      keys: [{ id: staged.agent.keyId }],
      pendingApprovals: [{ id: staged.edited.id, version: 1 }],
    });
    expect((await stateAt(now().slice(0, 10))).body).toMatchObject({
      balance: await staged.owner.ok('GET', '/v1/balance'),
      policy: allowance({ threshold: '1' }),
      keys: [{ name: '=HYPERLINK("x");+1' }],
      pendingApprovals: [],
    });
    expect((await stateAt('2020-01-01')).body.code).toBe('before_first_event');
  });
});

describe('the command', () => {
  const audit = (member: Member | undefined, ...args: string[]) =>
    runCli(['audit', ...args], {
      cwd: folder,
      stdin: `${PASSWORD}\n`,
      env: { COUNTERSIGN_URL: member?.url, COUNTERSIGN_EMAIL: member?.email },
    });

  it('exports, and verifies against a key and a saved head', async () => {
    expect(await audit(staged.owner, 'export', '-o', 'log.jsonl')).toMatchObject({ code: 0 });
    const { pem, fingerprint } = await staged.owner.ok('GET', '/v1/audit/public-key');
    const key = saved('key.pem', pem);
    const head = saved('head.json', JSON.stringify(staged.earlierHead, null, 2));
    const { code, stdout } = await audit(
      undefined,
      'verify',
      'log.jsonl',
      '--public-key',
      key,
      '--head',
      head,
    );
    expect(stdout).toContain(
      '12.50 USD paid in = 0.065 USD spent + 0.00 USD reserved + 12.435 USD available',
    );
    expect(stdout).toContain('Every execution was allowed: 1 by person, 1 by allowance.');
    expect(stdout).toContain('History is unchanged up to revision');
    expect(stdout).toContain(fingerprint);
    expect(code).toBe(0);
  });

  it('fails on a changed file, and names the line', async () => {
    const line = whole.split('\n').findIndex((text) => text.includes('"Much less"')) + 1;
    const file = saved('changed.jsonl', whole.replace('"Much less"', '"More"'));
    expect(await audit(undefined, 'verify', file)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: `countersign: Line ${line} was changed.\n`,
    });
  });

  // EventStoreDB lets no event be changed under a running server.
  const onPostgres = world.eventStoreUrl ? it.skip : it;
  onPostgres('saves nothing of a damaged log, which the server will not sign', async () => {
    const owner = await Member.signUp(world.url);
    await tamperWhileRunning(world, owner.session.tenantId, (event) => [
      { ...event, body: event.body.replace('Test', 'Tent') },
    ]);
    const { code, stderr } = await audit(owner, 'export', '-o', 'damaged.jsonl');
    expect([code, stderr]).toEqual([1, expect.stringContaining('broke off')]);
    expect(existsSync(join(folder, 'damaged.jsonl'))).toBe(false);
  });
});

const hasPython = Boolean(which.sync('python3', { nothrow: true }) ?? process.env.CI);
if (!hasPython)
  process.stderr.write('Skipped the script in docs/audit.md: python3 is not on PATH.\n');

(hasPython ? it : it.skip)('the Python script in the docs checks the chain', async () => {
  const [, script] = /```python\n(.*?)```/s.exec(readFileSync('docs/audit.md', 'utf8'));
  const check = (file: string) => {
    const args = ['-I', '-c', script, saved('python.jsonl', file)];
    const { status, stdout, stderr } = spawnSync('python3', args, {
      cwd: folder,
      encoding: 'utf8',
    });
    return `${status} ${stdout}${stderr}`.trim();
  };
  const lines = whole.split('\n');
  const { hash } = JSON.parse(lines.at(-2)).head;
  expect(check(whole)).toBe(`0 The chain holds, and ends at ${hash}`);
  expect(check(`\uFEFF${whole.replaceAll('\n', '\r\n')}`)).toContain(hash);
  expect(check(await exported('tool=set_dial'))).toMatch(/^0 The chain holds/);
  expect(check(whole.replace('"Test"', '"Tent"'))).toBe('1 Line 2 breaks the chain');
  expect(check(lines.toSpliced(-3, 1).join('\n'))).toMatch(/^1 The head does not end/);
  expect(check(lines.slice(0, -2).join('\n'))).toBe('1 The file was cut short');
});

it('the signing key outlives a restart, yields to the setting, and is never replaced', async () => {
  const keyOf = async (env = {}) => {
    const node = await world.startNode(env);
    const { body } = await new Http(node.url).send('GET', '/v1/audit/public-key');
    await node.stop();
    return body.publicKey ?? body.code;
  };
  expect(await keyOf({ ENCRYPTION_KEYS: 'f'.repeat(64) })).toBe('signing_key_unavailable');
  expect(await keyOf()).toBe(staged.earlierHead.publicKey);
  // The first test vector of RFC 8032.
  const AUDIT_SIGNING_KEY = '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60';
  expect(Buffer.from(await keyOf({ AUDIT_SIGNING_KEY }), 'base64').toString('hex')).toMatch(
    /d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a$/,
  );
});

it('a question about a time reads only that part of a long log, and misses nothing', async () => {
  const { owner, agent, tenantId } = await world.newTenant();
  const stream = `tenant-${tenantId}`;
  const campaign = await firstCampaign(agent);
  await owner.ok('PUT', '/v1/watch', { enabled: false });
  await owner.ok('PATCH', `/v1/accounts/${campaign.target.accountId}`, { client: 'Tea' });
  const [client] = (await owner.ok('GET', '/v1/clients')).items;
  async function pass(ms: number) {
    world.clock.advance(1_000);
    await append(tenantId, ...Array(2_000).fill({ type: 'Filler', data: {} }));
    world.clock.advance(ms);
  }
  const approved = async (approval) => {
    await owner.decide('approve', approval);
    return owner.reaches(approval, 'succeeded');
  };

  await pass(MINUTE_MS);
  const undone = await approved(await agent.result('adjust_budget', campaign.budget('300')));
  const waiting = await agent.result('set_dial', newDial().to(900));
  const call = { callId: 'slow', keyId: agent.keyId, tool: 'slow_read', args: {} };
  await append(tenantId, { type: 'CallAccepted', data: { ...call, deadlineAtMs: 1e15 } });
  await pass(MINUTE_MS);
  const from = now();
  await append(tenantId, { type: 'CallFailed', data: { callId: 'slow', code: 'late' } });
  await owner.decide('reject', waiting, { reason: 'No' });
  await approved(await owner.ok('POST', `/v1/approvals/${undone.id}/undo`));
  world.clock.advance(MINUTE_MS);
  const to = now();
  world.clock.advance(1_000);
  await pass(-MINUTE_MS);
  // As by a node whose clock is behind: it is in the span, but after a milestone that is past it.
  await agent.result('read_dial');
  for (let days = 0; days < 3; days++) await pass(2 * DAY_MS);
  await pass(0);
  await pass(0);

  const span = `from=${from}&to=${to}`;
  const paths = [
    ...['', '&tool=slow_read', '&tool=set_dial', `&clientId=${client.id}`].map(
      (filter) => `audit/export?format=csv&${span}${filter}`,
    ),
    `audit/export?format=csv&approvalId=${undone.id}`,
    `audit/state?at=${from}`,
    `activity?${span}`,
    `approvals?since=${from}`,
  ];
  async function ask(path: string) {
    const read = jest.spyOn(world.store, 'read');
    const answer = await owner.ok('GET', `/v1/${path}`);
    const revisions = (await Promise.all(read.mock.results.map(({ value }) => value))).flat();
    read.mockRestore();
    return { answer, eventsRead: revisions.length };
  }
  const quick = [];
  for (const path of paths) quick.push(await ask(path));
  await world.sql.query('DELETE FROM milestones WHERE stream = $1', [stream]);
  for (const [index, path] of paths.entries()) {
    const slow = await ask(path);
    expect([path, quick[index].answer]).toEqual([path, slow.answer]);
    if (path.startsWith('audit'))
      expect(quick[index].eventsRead).toBeLessThan(slow.eventsRead - 1_500);
  }
  const [all, ofCall, ofDial, ofClient] = quick.map(({ answer }) => answer);
  expect(all).toContain('read_dial');
  expect(ofCall).toContain('CallFailed');
  expect(ofDial).toContain('ApprovalEnded');
  expect(ofClient).toContain('ChangeUndone');
}, 60_000);
