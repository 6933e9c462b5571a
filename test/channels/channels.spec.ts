import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Redis } from 'ioredis';
import { Webhook } from 'standardwebhooks';
import { DecideApproval } from '#libs/gate';
import { accept, DAY_MS, HOUR_MS, MINUTE_MS } from '#libs/kernel';
import { Deployment, deleteTenant, rebuildReadModels } from '#libs/recovery';
import { Tenants } from '#libs/tenant';
import { CommandBus } from '@nestjs/cqrs';
import { Sweeper } from '../../libs/notifications/src/channels/sweeper.js';
import {
  doubtOpenApprovals,
  suspendTenant,
} from '../../libs/recovery/src/restore/restore.rules.js';
import { Http } from '../support/clients.js';
import { allowance, Dials, newDial } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useMailbox } from '../support/mailbox.js';
import { describeWithRedis, RedisServer } from '../support/redis.js';
import { useWorld } from '../support/world.js';
import { CHATS, dialTenant, link, logOf, shows, useReceiver } from './parties.js';

const dials = new Dials();
const mailbox = useMailbox();
const addWebhook = useReceiver();
const world = useWorld({ tools: dials.tools, env: mailbox.env, nodes: 2 });

const newTenant = () => dialTenant(world);
const inside = (service) => world.nodes[0].app.get(service);

describe('a webhook', () => {
  it.concurrent(
    'follows requests, signed, and its token decides them until it is revoked',
    async () => {
      const { owner, propose, tenantId } = await newTenant();
      const before = await propose();
      const { id: delegationId, token } = await owner.ok('POST', '/v1/decision-tokens', {
        name: 'queue',
      });
      const hook = await addWebhook(owner);
      await propose();
      await hook.hears('approval.requested');
      const [{ body, headers }] = hook.requests();
      const { data } = new Webhook(hook.secret).verify(body, headers);
      expect(() => new Webhook(hook.secret).verify(body.replace('120', '121'), headers)).toThrow();
      const system = new Http(world.nodes[1].url, token);
      await system.ok('POST', `/v1/approvals/${data.approval.id}/approve`, {
        version: data.approval.version,
      });
      await hook.hears('approval.requested', 'approval.approved', 'approval.succeeded');
      expect(
        (await owner.ok('GET', `/v1/approvals/${data.approval.id}/receipt`)).decision.via,
      ).toBe('token');

      await owner.ok('DELETE', `/v1/decision-tokens/${delegationId}`);
      expect((await system.send('GET', '/v1/approvals')).status).toBe(401);
      // As a request that passed the guard just before the revocation.
      const actor = { type: 'member', id: owner.session.memberId, delegationId };
      const late = new DecideApproval(
        { tenantId, actor, cause: 'test' },
        { kind: 'approve', approvalId: before.id, version: 1 },
      );
      expect(await inside(CommandBus).execute(late)).toMatchObject({ code: 'delegation_ended' });
    },
  );

  it.concurrent("loses a removed member's tokens, and lets nobody revoke another's", async () => {
    const { owner } = await newTenant();
    const member = await owner.invite('approver');
    const [ours, theirs] = await Promise.all(
      [owner, member].map((each) => each.ok('POST', '/v1/decision-tokens', { name: 'queue' })),
    );
    expect((await member.send('DELETE', `/v1/decision-tokens/${ours.id}`)).status).toBe(404);
    await new Http(world.url, theirs.token).ok('GET', '/v1/approvals');
    await owner.ok('DELETE', `/v1/members/${member.session.memberId}`);
    expect((await new Http(world.url, theirs.token).send('GET', '/v1/approvals')).status).toBe(401);
    expect((await owner.ok('GET', '/v1/decision-tokens')).items).toMatchObject([{ id: ours.id }]);
  });

  it.concurrent(
    'hears of problems, a low balance, a dead connection and a looser policy',
    async () => {
      const { owner, agent, tenantId } = await world.newTenant();
      const hook = await addWebhook(owner, {
        topics: ['problems', 'balance', 'connections', 'policy'],
      });
      await owner.ok('PUT', '/v1/policy', allowance());
      await owner.ok('PUT', '/v1/policy', allowance({ threshold: '5' }));
      await owner.ok('PUT', '/v1/low-balance', { threshold: '9.99' });
      const approval = await agent.result('set_dial', newDial().to(120));
      dials.values.set(approval.args.dial, '90');
      await owner.decide('approve', approval);
      await owner.reaches(approval, 'stale');
      const [{ id: connectionId, accounts }] = (await owner.ok('GET', '/v1/connections')).items;
      const caller = { tenantId, actor: { type: 'system' }, cause: 'test' };
      await inside(Tenants).command(caller, () =>
        accept({ type: 'AdReconnectNeeded', data: { connectionId } }),
      );
      await hook.hears(
        'policy.loosened',
        'balance.low',
        'approval.stale',
        'connection.needs_renewal',
      );
      expect(hook.events().map(({ data }) => data)).toMatchObject([
        { memberId: owner.session.memberId, changes: [{ code: 'allowance_added' }] },
        { available: { amount: '9.97', currency: 'USD' } },
        { approval: { status: 'stale' } },
        { accounts: accounts.map(({ name }) => ({ name })) },
      ]);
    },
  );

  it.concurrent('that hangs delays no other channel, call or execution', async () => {
    const { owner, propose } = await newTenant();
    const [hung, sound] = await Promise.all([addWebhook(owner), addWebhook(owner)]);
    hung.answer(() => 'hang');
    const approval = await propose();
    await eventually(() => expect(hung.requests()).toHaveLength(1));
    await owner.decide('approve', approval);
    await sound.hears('approval.requested', 'approval.approved', 'approval.succeeded');
    // No attempt has ended, so all of that happened while the first one hung.
    expect(await logOf(owner, hung)).toMatchObject(
      Array(3).fill({ status: 'queued', attempts: 0 }),
    );
    await owner.ok('DELETE', `/v1/channels/${hung.id}`);
  });

  it.concurrent('follows no redirect, and shows no path', async () => {
    const { owner } = await newTenant();
    const hook = await addWebhook(owner);
    hook.answer(() => 307);
    expect(await owner.ok('POST', `/v1/channels/${hook.id}/test`)).toEqual({
      status: 'failed',
      detail: 'It answered with status 307.',
    });
    expect((await owner.send('POST', `/v1/channels/${hook.id}/test`)).status).toBe(429);
    expect(await logOf(owner, hook)).toMatchObject([{ type: 'channel.test', status: 'failed' }]);
    expect(hook.target).toBe(new URL(hook.url).origin);
  });
});

describeWithRedis('a Redis stream', () => {
  const server = new RedisServer();
  let redis: Redis;
  beforeAll(async () => {
    await server.start();
    redis = new Redis(server.url, { db: 2 });
    await redis.acl(
      'SETUSER',
      'ours',
      'on',
      '>p@ss wörd',
      '~countersign-events:*',
      '+xadd',
      '+select',
    );
  });
  afterAll(() => (redis.disconnect(), server.kill()));
  const add = async (owner, password = 'p@ss wörd') => {
    const url = `${server.url.replace('//', `//ours:${encodeURIComponent(password)}@`)}/2`;
    return (await owner.ok('POST', '/v1/channels', { kind: 'redis', name: 'Queue', url })).channel;
  };

  it("holds one tenant's events, and tells a wrong password without repeating it", async () => {
    const tenants = await Promise.all([newTenant(), newTenant()]);
    for (const { owner, propose, tenantId } of tenants) {
      await add(owner);
      const { id } = await propose(120, { reason: 'Ёлки\r\n$5' });
      const entries = await eventually(async () => {
        const all = await redis.xrange(`countersign-events:${tenantId}`, '-', '+');
        expect(all).toHaveLength(1);
        return all;
      });
      expect(JSON.parse(entries[0][1][5])).toMatchObject({
        tenantId,
        data: { approval: { id, reason: 'Ёлки\r\n$5' } },
      });
    }
    const [{ owner }] = tenants;
    const wrong = await add(owner, 'wrong');
    expect((await owner.ok('POST', `/v1/channels/${wrong.id}/test`)).detail).toBe(
      'Redis refused AUTH: WRONGPASS.',
    );
  });

  it('and a webhook reach no private address unless the operator opens it', async () => {
    const node = await world.startNode({ OUTBOUND_ALLOWED_RANGES: undefined, ROLE: 'api' });
    try {
      const { owner, tenantId } = await newTenant();
      const [stream, hook] = [await add(owner), await addWebhook(owner)];
      for (const { id } of [stream, hook]) {
        expect((await owner.on(node).ok('POST', `/v1/channels/${id}/test`)).detail).toContain(
          'is private',
        );
      }
      expect([await redis.exists(`countersign-events:${tenantId}`), hook.requests()]).toEqual([
        0,
        [],
      ]);
    } finally {
      await node.stop();
    }
  });
});

describe('a workspace', () => {
  it('without a channel gets no event of ours, and a rebuild fires nothing', async () => {
    const { owner, propose, tenantId } = await newTenant();
    await owner.decide('reject', await propose(), { reason: 'No' });
    const hook = await addWebhook(owner);
    await propose();
    await hook.hears('approval.requested');
    await rebuildReadModels(inside(Deployment), () => {});
    await owner.ok('PUT', '/v1/policy', allowance());
    await hook.hears('approval.requested', 'policy.loosened');
    const types = (await world.events(tenantId)).map(({ type }) => type);
    expect(types.indexOf('NoticesQueued')).toBeGreaterThan(types.indexOf('ChannelAdded'));
  });

  it('that is restored says so once, and its channels, links and tokens stop', async () => {
    const { owner, propose, tenantId } = await newTenant();
    const { token } = await owner.ok('POST', '/v1/decision-tokens', { name: 'queue' });
    const hook = await addWebhook(owner);
    hook.answer(({ type }) => (type === 'approval.requested' ? 500 : 204));
    await Promise.all([propose(), propose()]);
    await eventually(async () =>
      expect(await logOf(owner, hook)).toMatchObject([{}, { attempts: 1 }]),
    );
    const caller = { tenantId, actor: { type: 'operator' }, cause: 'cli:restore' };
    await inside(Tenants).command(caller, (state) =>
      suspendTenant(state, { backupAtMs: null, sessionEpoch: 0 }),
    );
    await inside(Tenants).command(caller, doubtOpenApprovals);
    world.clock.advance(5_000);
    await hook.hears('workspace.restored');
    await eventually(async () =>
      expect((await logOf(owner, hook)).map(({ status }) => status)).toEqual([
        'sent',
        'skipped',
        'skipped',
      ]),
    );
    expect((await owner.ok('GET', '/v1/channels')).items).toMatchObject([{ paused: true }]);
    expect((await new Http(world.url, token).send('GET', '/v1/approvals')).status).toBe(401);
  });

  it("leaves no row once deleted, and no removed member's chat name once swept", async () => {
    const { owner, propose, tenantId } = await newTenant();
    const chat = await CHATS.slack(world, owner);
    const leaver = await owner.invite('approver');
    await Promise.all([link(owner, chat, 1), link(leaver, chat, 2), propose()]);
    await chat.press(3, await shows(chat, 0, 'Approval needed'), 'approve:1');
    await owner.ok('DELETE', `/v1/members/${leaver.session.memberId}`);
    await world.sql.query("UPDATE chat_links SET created_at = created_at - interval '1 hour'");
    await inside(Sweeper).sweep();
    const rowsIn = (table) =>
      world.sql.query(`SELECT * FROM ${table} WHERE channel_id = $1`, [chat.id]);
    expect(await rowsIn('chat_links')).toMatchObject([{ user_id: 'U1' }]);
    await deleteTenant(inside(Deployment), tenantId);
    const tables = [
      'chat_links',
      'chat_cards',
      'chat_presses',
      'channel_deliveries',
      'channel_progress',
    ];
    expect((await Promise.all(tables.map(rowsIn))).flat()).toEqual([]);
  });
});

// These move the clock further than a signature lasts, so they come last.
describe('in time', () => {
  it('a rate limit is waited out, and the burst behind it becomes one message', async () => {
    const { owner, propose } = await newTenant();
    const chat = await CHATS.telegram(world, owner);
    await chat.control('POST', '/faults', { fault: 'rate_limit' });
    await propose();
    const [first] = await eventually(async () => {
      const log = await logOf(owner, chat);
      expect(log).toMatchObject([{ attempts: 1, detail: expect.stringContaining('Too Many') }]);
      return log;
    });
    expect(Date.parse(first.nextTryAt) - Date.parse(first.createdAt)).toBeGreaterThanOrEqual(
      30_000,
    );
    await Promise.all(Array.from({ length: 11 }, () => propose()));
    await eventually(async () => expect(await logOf(owner, chat)).toHaveLength(12));
    world.clock.advance(30_000);
    expect(await shows(chat, 0, 'Approval needed: 12')).toMatchObject({
      buttons: [],
      text: expect.stringContaining('And 2 more'),
    });
    await eventually(async () =>
      expect(await logOf(owner, chat)).toMatchObject(Array(12).fill({ status: 'merged' })),
    );
    expect(await chat.messages()).toHaveLength(1);
  });

  it('mail goes to current members only, with a link that grants nothing, and reminds once', async () => {
    const [{ owner, propose }, other] = await Promise.all([newTenant(), newTenant()]);
    const leaver = await owner.invite('viewer');
    const add = (...members) =>
      owner.send('POST', '/v1/channels', {
        kind: 'email',
        name: 'Mail',
        memberIds: members.map(({ session }) => session.memberId),
      });
    expect((await add(other.owner)).body.detail).toContain('is not a member');
    const { channel } = (await add(owner, leaver)).body;
    await owner.ok('DELETE', `/v1/members/${leaver.session.memberId}`);
    const approval = await propose(120, { reason: 'See www.evil.example\r\nBcc: x@evil.example' });
    const letter = await mailbox.next(owner.email);
    expect(letter).toMatchObject({
      recipients: [owner.email],
      subject: 'Countersign: Approval needed',
    });
    expect(letter.text).toContain('«See www[.]evil[.]example Bcc: x[@]evil[.]example»');
    expect(letter.text.match(/http\S+/g)).toEqual([
      expect.stringMatching(`/app/approvals/${approval.id}$`),
    ]);
    world.clock.advance(23 * HOUR_MS);
    expect((await mailbox.next(owner.email)).subject).toBe('Countersign: Approval expires soon');
    world.clock.advance(HOUR_MS);
    await owner.reaches(approval, 'expired');
    expect((await logOf(owner, channel)).map(({ type }) => type)).toEqual([
      'approval.reminder',
      'approval.requested',
    ]);
  });

  it('a message is retried through a restart, steps aside if it keeps failing, and is given up after a day', async () => {
    const { owner, propose } = await newTenant();
    const hook = await addWebhook(owner, { topics: ['approvals', 'policy'] });
    const chat = await CHATS.telegram(world, owner, { topics: [] });
    hook.answer(({ type }) => (type === 'approval.requested' ? 500 : 204));
    await propose();
    const hasTried = (attempts) =>
      eventually(async () => expect((await logOf(owner, hook)).at(-1)).toMatchObject({ attempts }));
    await hasTried(1);
    await world.restart();
    await link(owner, chat, 7);
    await owner.ok('PUT', '/v1/policy', allowance());
    await world.sql.query(
      'UPDATE channel_deliveries SET attempts = 9 WHERE channel_id = $1 AND attempts > 0',
      [hook.id],
    );
    world.clock.advance(MINUTE_MS);
    await hasTried(10);
    expect(hook.events()).toEqual([]);
    expect((await owner.ok('GET', '/v1/channels')).items[0].error).toBe(
      'It answered with status 500.',
    );
    world.clock.advance(MINUTE_MS);
    await hook.hears('policy.loosened');
    world.clock.advance(DAY_MS);
    await eventually(async () =>
      expect(await logOf(owner, hook)).toMatchObject([{ status: 'sent' }, { status: 'failed' }]),
    );
    expect(new Set(hook.requests().map(({ headers }) => headers['webhook-id'])).size).toBe(2);
    const page = await owner.ok('GET', `/v1/channels/${hook.id}/deliveries?limit=1`);
    const rest = await owner.ok(
      'GET',
      `/v1/channels/${hook.id}/deliveries?limit=1&cursor=${page.nextCursor}`,
    );
    expect(rest).toMatchObject({ items: [{ status: 'failed' }], nextCursor: null });
  });
});
