import { describe, expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { accept, MINUTE_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { mayHear } from '../../libs/notifications/src/notices/audience.rules.js';
import { Http } from '../support/clients.js';
import { allowance } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useMailbox } from '../support/mailbox.js';
import { useWorld } from '../support/world.js';
import { CHATS, link, logOf, shows, useReceiver } from './parties.js';

const mailbox = useMailbox();
const addWebhook = useReceiver();
const world = useWorld({ env: mailbox.env });

/** Two clients on two platforms, and an approver who is limited to the first. */
async function newAgency() {
  const { owner, agent, tenantId } = await world.newTenant();
  await owner.ok('POST', '/v1/connections', { platform: 'yandex_direct', sandbox: true });
  const { items: accounts } = await owner.ok('GET', '/v1/accounts');
  async function clientOn(platform, label) {
    const account = accounts.find((each) => each.platform === platform);
    const accountId = account.id;
    const { client } = await owner.ok('PATCH', `/v1/accounts/${accountId}`, { client: label });
    const { items } = await agent.result('list_campaigns', { accountId, status: 'active' });
    const pausing = (index) => ({ accountId, campaignId: items[index].id, action: 'pause' });
    const pause = (index = 0) =>
      agent.result('manage_campaign', { ...pausing(index), reason: `For ${label}` });
    return { ...client, accountId, pausing, pause, traces: [label, client.id, accountId] };
  }
  const acme = await clientOn('google_ads', 'Acme');
  const bolt = await clientOn('yandex_direct', 'Bolt');
  const limited = await owner.invite('approver');
  await owner.ok('PATCH', `/v1/members/${limited.session.memberId}`, { clientIds: [acme.id] });
  return { owner, agent, tenantId, acme, bolt, limited };
}

const tracesIn = (value, { traces }) =>
  traces.filter((each) => JSON.stringify(value).includes(each));
const csvAt = async (member, path) =>
  parse(await member.ok('GET', path), { columns: true, bom: true });

describe('a channel limited to a client', () => {
  it.concurrent('hears of its accounts, and of nothing else', async () => {
    const { owner, acme, bolt, tenantId } = await newAgency();
    const [ours, all] = [
      await addWebhook(owner, { clientIds: [acme.id] }),
      await addWebhook(owner),
    ];
    await owner.decide('reject', await bolt.pause(), { reason: 'No' });
    await owner.ok('PUT', '/v1/policy', allowance({ currency: 'EUR' }));
    const approval = await acme.pause();
    const { items: connections } = await owner.ok('GET', '/v1/connections');
    await world.nodes[0].app
      .get(Tenants)
      .command({ tenantId, actor: { type: 'system' }, cause: 'test' }, () =>
        accept(
          ...connections.map(({ id }) => ({
            type: 'AdReconnectNeeded',
            data: { connectionId: id },
          })),
        ),
      );
    await eventually(() => expect(all.events()).toHaveLength(6));
    await ours.hears('approval.requested', 'connection.needs_renewal');
    expect(ours.events().map(({ data }) => data)).toMatchObject([
      { approvalId: approval.id },
      { accounts: [{ id: acme.accountId }] },
    ]);
    expect(tracesIn(ours.events(), bolt)).toEqual([]);
    expect(await logOf(owner, ours)).toHaveLength(2);
  });

  it.concurrent('loses what was queued for an account that has moved away', async () => {
    const { owner, acme } = await newAgency();
    const ours = await addWebhook(owner, { clientIds: [acme.id] });
    ours.answer(() => 500);
    await acme.pause();
    await eventually(async () => expect((await logOf(owner, ours))[0].attempts).toBe(1));
    await owner.ok('PATCH', `/v1/accounts/${acme.accountId}`, { client: 'Bolt' });
    ours.answer(() => 204);
    await owner.ok('POST', `/v1/channels/${ours.id}/test`);
    await eventually(async () => expect(await logOf(owner, ours)).toHaveLength(1));
    await ours.hears('channel.test');
  });

  it.concurrent('is the only kind that a limited member can see, link and decide in', async () => {
    const { owner, acme, bolt, limited } = await newAgency();
    const chat = await CHATS.slack(world, owner, { clientIds: [acme.id] });
    const both = await CHATS.slack(world, owner, { clientIds: [acme.id, bolt.id] });
    expect((await limited.ok('GET', '/v1/channels')).items).toMatchObject([{ id: chat.id }]);
    expect((await limited.send('POST', `/v1/channels/${both.id}/link-code`)).status).toBe(404);
    await link(limited, chat, 7);
    await acme.pause(1);
    expect(await chat.press(7, await shows(chat, 0, 'For Acme'), 'reject:1')).toBe('Rejected.');

    const path = `/v1/channels/${both.id}`;
    expect((await owner.send('PATCH', path, { clientIds: ['none'] })).status).toBe(404);
    await owner.ok('DELETE', `/v1/clients/${bolt.id}`);
    expect((await owner.ok('PATCH', path, { name: 'Left' })).clientIds).toEqual([acme.id]);
    expect((await owner.ok('PATCH', path, { clientIds: null })).clientIds).toBeNull();
  });

  it.concurrent("takes no press from a limited member on another client's card", async () => {
    const { owner, acme, bolt, limited } = await newAgency();
    const chat = await CHATS.slack(world, owner, { clientIds: [acme.id] });
    await link(limited, chat, 7);
    await owner.ok('PATCH', `/v1/channels/${chat.id}`, { clientIds: null });
    const approval = await bolt.pause();
    const card = await shows(chat, 0, 'For Bolt');
    expect(await chat.press(7, card, 'reject:1')).toMatch(/console/);
    await owner.reaches(approval, 'pending');
  });

  it("hears the night watch's findings on its own accounts", () => {
    const hears = (accountId) =>
      mayHear({}, new Set(['ours']), { type: 'watch.spike', kind: 'spike', accountId });
    expect([hears('ours'), hears('other')]).toEqual([true, false]);
  });

  it('hears no kind of news that the rule does not name', () => {
    const notice = { type: 'something.new', approvalId: 'a' };
    expect(mayHear({}, new Set(['account']), notice, ['account'])).toBe(false);
    expect(mayHear({}, 'all', notice)).toBe(true);
  });
});

it('mails a limited member only their part of a digest', async () => {
  const { owner, acme, bolt, limited } = await newAgency();
  const memberIds = [owner, limited].map(({ session }) => session.memberId);
  const { channel } = await owner.ok('POST', '/v1/channels', {
    kind: 'email',
    name: 'Us',
    memberIds,
  });
  await bolt.pause();
  expect((await mailbox.next(owner.email)).recipients).toEqual([owner.email]);
  await Promise.all([bolt.pause(1), acme.pause()]);
  await eventually(async () => expect(await logOf(owner, channel)).toHaveLength(3));
  world.clock.advance(MINUTE_MS + 1_000);
  expect((await mailbox.next(owner.email)).subject).toContain('Approval needed: 2');
  const letter = await mailbox.next(limited.email);
  expect(letter).toMatchObject({
    recipients: [limited.email],
    subject: 'Countersign: Approval needed',
  });
  expect(letter.text).toContain('For Acme');
  expect(tracesIn(letter, bolt)).toEqual([]);
});

it("bills a client for its own calls, and leaves a call for several on the agency's statement", async () => {
  const { owner, agent, acme, bolt, limited } = await newAgency();
  const theirs = await owner.newAgent({ name: 'Theirs', clientIds: [acme.id] });
  await theirs.result('get_metrics');
  await agent.result('get_metrics', { clients: ['acme'] });
  await agent.result('get_metrics', { accountIds: [acme.accountId, bolt.accountId] });
  const approval = await agent.result('propose_plan', {
    reason: 'Both are idle',
    items: [1, 2].map((index) => ({ tool: 'manage_campaign', args: acme.pausing(index) })),
  });
  await owner.ok('GET', '/v1/usage');
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  const path = `/v1/statements/${(await limited.ok('GET', '/v1/statements')).items[0].month}`;

  const statement = await csvAt(limited, path);
  expect(
    statement
      .map(({ tool, keyName, amount, client }) => [tool, keyName, amount, client])
      .sort((a, b) => (a.join() < b.join() ? -1 : 1)),
  ).toEqual([
    ['', '', '-0.075', ''],
    ['get_metrics', 'Theirs', '-0.005', 'Acme'],
    ['get_metrics', 'agent', '-0.005', 'Acme'],
    ['list_campaigns', 'agent', '-0.005', 'Acme'],
    ['manage_campaign', 'agent', '-0.06', 'Acme'],
  ]);
  expect(statement[0]).not.toHaveProperty('balance');
  const whole = await csvAt(owner, path);
  expect(whole.filter(({ type, client }) => type === 'fees' && !client)).toMatchObject([
    { tool: 'get_metrics', calls: '1' },
  ]);
  expect(whole.at(-1).balance).toBe((await owner.balance()).available);

  await owner.ok('PATCH', `/v1/accounts/${acme.accountId}`, { client: 'Bolt' });
  expect(await csvAt(owner, `${path}?clientId=${acme.id}`)).toEqual(statement);
  const refusals = [bolt.id, 'Bolt', 'none'].map((id) =>
    limited.send('GET', `${path}?clientId=${id}`),
  );
  for (const { body } of await Promise.all(refusals)) expect(body.code).toBe('client_not_found');
});

it("exports a client's calls and approvals, and no other event", async () => {
  const { owner, agent, acme, bolt, limited } = await newAgency();
  await agent.result('get_metrics', { clients: ['Acme', 'Bolt'], accountIds: [acme.accountId] });
  const [ours, other] = [await acme.pause(), await bolt.pause()];
  for (const each of [ours, other]) await owner.decide('reject', each, { reason: 'No' });

  const rows = await csvAt(limited, '/v1/audit/export?format=csv');
  expect(rows.map(({ type }) => type)).toEqual([
    'ApprovalRequested',
    'ApprovalEnded',
    'EndOfExport',
  ]);
  // The owner also gets the calls that the agency's own key made for this client.
  const filtered = await csvAt(owner, `/v1/audit/export?format=csv&clientId=${acme.id}`);
  expect(filtered.slice(0, 3)).toMatchObject([
    { tool: 'list_campaigns' },
    { type: 'CallCompleted' },
    { type: 'CallAccepted', tool: 'manage_campaign' },
  ]);
  expect(filtered.slice(3, -1)).toEqual(rows.slice(0, -1));
  expect((await csvAt(owner, '/v1/audit/export?format=csv&clientId=ACME')).slice(0, -1)).toEqual(
    filtered.slice(0, -1),
  );
  const { path } = await limited.ok('GET', '/v1/audit/export-link');
  const signed = await new Http(world.url).ok('GET', path);
  expect(signed).toContain(ours.id);
  expect(tracesIn([rows, signed], bolt)).toEqual([]);
  const about = ({ id }) => limited.send('GET', `/v1/audit/export?approvalId=${id}`);
  expect([(await about(ours)).status, (await about(other)).status]).toEqual([200, 404]);

  await owner.ok('DELETE', `/v1/clients/${acme.id}`);
  expect(await limited.ok('GET', '/v1/audit/export')).not.toContain('"body"');
});

it('gives the pace of the clients that a member reaches', async () => {
  const { owner, acme, limited } = await newAgency();
  await owner.ok('PATCH', `/v1/accounts/${acme.accountId}`, { monthlyTarget: '900000000' });
  expect((await owner.ok('GET', '/v1/pace')).items).toHaveLength(2);
  expect((await limited.ok('GET', '/v1/pace')).items).toMatchObject([
    { clientId: acme.id, pace: { verdict: 'under_pace' }, accounts: [{ id: acme.accountId }] },
  ]);
});
