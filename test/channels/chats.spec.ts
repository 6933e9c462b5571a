import { createHmac } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { enrol } from '../support/authenticator.js';
import { Http, PASSWORD } from '../support/clients.js';
import { Dials, newDial } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useUpstreams } from '../support/upstream.js';
import { firstCampaign, useWorld } from '../support/world.js';
import { CHATS, dialTenant, link, shows } from './parties.js';

const dials = new Dials();
const startUpstream = useUpstreams();
const world = useWorld({ tools: dials.tools, nodes: 2 });

const newTenant = () => dialTenant(world);
const statusOf = async (owner, { id }) => (await owner.ok('GET', `/v1/approvals/${id}`)).status;

describe.each(['telegram', 'slack'])('a card in %s', (kind) => {
  it.concurrent(
    'is decided only by a linked member, on the version shown, and then says so',
    async () => {
      const { owner, agent } = await world.newTenant();
      const chat = await CHATS[kind](world, owner);
      const campaign = await firstCampaign(agent);
      const approval = await agent.result('adjust_budget', campaign.budget(campaign.amount + 10));
      const card = await shows(
        chat,
        0,
        `Budget: ${campaign.amount} USD per day → ${campaign.amount + 10} USD per day`,
      );
      expect(card).toMatchObject({
        buttons: ['approve:1', 'reject:1'],
        links: [expect.stringMatching(`/app/approvals/${approval.id}$`)],
      });

      expect(await chat.press(7, card, 'approve:1')).toContain('not linked');
      const used = await link(owner, chat, 7);
      expect(await chat.say(8, used)).toContain('wrong, used or expired');
      expect(await chat.press(8, card, 'approve:1')).toContain('not linked');
      expect(await chat.press(7, card, 'approve:2')).toContain('has changed');

      await owner.decide('edit', approval, { args: { amount: campaign.amount + 5 } });
      expect(await chat.press(7, card, 'approve:1')).toContain('has changed');
      const edited = await shows(chat, 0, `→ ${campaign.amount + 5} USD`);
      expect(await statusOf(owner, approval)).toBe('pending');
      expect(await chat.press(7, edited, edited.buttons[0])).toBe('Approved.');

      expect(await shows(chat, 0, 'Approved and done')).toMatchObject({
        buttons: [],
        text: expect.stringContaining('Decided by'),
      });
      expect(await chat.press(7, edited, 'approve:2')).toContain('no longer waiting');
      expect(await world.writesTo(campaign.id)).toHaveLength(1);
      const receipt = await owner.ok('GET', `/v1/approvals/${approval.id}/receipt`);
      expect(receipt.decision).toMatchObject({ via: kind, actor: { id: owner.session.memberId } });
      expect(await chat.messages()).toHaveLength(1);
      const stored = [
        await world.events(owner.session.tenantId),
        await world.sql.query('SELECT * FROM channels'),
      ];
      expect(JSON.stringify(stored)).not.toContain(chat.secret);
    },
  );

  it.concurrent('counts a person once, and asks the others for the second approval', async () => {
    const { owner, propose } = await newTenant();
    const colleague = await owner.invite('approver');
    await owner.ok('PUT', '/v1/policy', { twoApprovers: [{ currency: 'USD', above: '5' }] });
    const chat = await CHATS[kind](world, owner, kind === 'telegram' ? { mode: 'webhook' } : {});
    await link(owner, chat, 7);
    await link(colleague, chat, 8);
    const approval = await propose();
    expect(await chat.press(7, await shows(chat, 0, '0 of 2'), 'approve:1')).toContain('is 1 of 2');
    expect((await owner.decide('approve', approval)).body.code).toBe('already_voted');
    const card = await shows(chat, 1, 'A second approval is needed');
    await shows(chat, 0, '1 of 2');
    expect(await chat.press(7, card, 'approve:1')).toContain('you gave the first');
    expect(await chat.press(8, card, 'approve:1')).toBe('Approved.');
    await owner.reaches(approval, 'succeeded');
  });

  it.concurrent('gives one execution when a press races the console', async () => {
    const { owner, propose } = await newTenant();
    const chat = await CHATS[kind](world, owner, kind === 'telegram' ? { mode: 'webhook' } : {});
    await link(owner, chat, 7);
    const approval = await propose();
    const card = await shows(chat, 0, 'Approval needed');
    const [answer, { status }] = await Promise.all([
      chat.press(7, card, 'approve:1'),
      owner.on(world.nodes[1]).decide('approve', approval),
    ]);
    expect([answer === 'Approved.', status === 200].filter(Boolean)).toHaveLength(1);
    await owner.reaches(approval, 'succeeded');
    expect(dials.sentTo(approval.args.dial)).toEqual(['120']);
  });

  it.concurrent("ends with its member's right to decide", async () => {
    const { owner, propose } = await newTenant();
    const chat = await CHATS[kind](world, owner);
    const [leaver, demoted] = await Promise.all([
      owner.invite('approver'),
      owner.invite('approver'),
    ]);
    await Promise.all([link(leaver, chat, 1), link(demoted, chat, 2), link(owner, chat, 3)]);
    expect((await leaver.ok('GET', '/v1/chat-links')).items).toHaveLength(1);
    const approval = await propose();
    const card = await shows(chat, 0, 'Approval needed');
    await owner.ok('DELETE', `/v1/members/${leaver.session.memberId}`);
    await owner.ok('PATCH', `/v1/members/${demoted.session.memberId}`, { role: 'viewer' });
    for (const userId of [1, 2])
      expect(await chat.press(userId, card, 'approve:1')).toContain('not linked');
    expect((await owner.ok('GET', '/v1/chat-links')).items).toMatchObject([
      { memberId: owner.session.memberId },
    ]);
    expect(await chat.press(3, card, 'reject:1')).toBe('Rejected.');
    await owner.reaches(approval, 'rejected');
  });

  it.concurrent(
    'has no buttons for a high risk or for what does not fit, and no link but ours',
    async () => {
      const { owner, agent } = await world.newTenant();
      const chat = await CHATS[kind](world, owner, { language: 'ru' });
      const { command } = await owner.ok('POST', `/v1/channels/${chat.id}/link-code`);
      await chat.say(7, command);
      const campaign = await firstCampaign(agent);
      const reason =
        '*Ok* <!channel> @everyone /start\nСрок: <https://evil.example|тут> evil.example';
      const approvals = await Promise.all([
        agent.result('adjust_budget', { ...campaign.budget(campaign.amount * 3), reason }),
        agent.result('set_dial', { ...newDial().to(120), dial: 'long '.repeat(400) }),
      ]);
      await eventually(async () => expect(await chat.messages()).toHaveLength(2));
      const messages = await chat.messages();
      const [risky, long] = approvals.map(({ id }) =>
        messages.find(({ links }) => links[0].endsWith(id)),
      );
      expect(risky.text).toContain('Высокий риск: Сумма вырастет как минимум вдвое');
      expect(risky.text).toContain(
        '[@]everyone /start Срок: <https[:]//evil[.]example|тут> evil[.]example',
      );
      expect(long.text).toContain('поместилось не всё');
      for (const message of [risky, long]) {
        expect([message.buttons, message.links.length]).toEqual([[], 1]);
        expect(await chat.press(7, message, 'approve:1')).toContain('в консоли');
      }
      for (const approval of approvals) expect(await statusOf(owner, approval)).toBe('pending');
    },
  );
});

describe('requests from a chat', () => {
  it.concurrent(
    'do nothing if Slack did not sign them, or signed them for an earlier time',
    async () => {
      const { owner, propose } = await newTenant();
      const chat = await CHATS.slack(world, owner);
      const approval = await propose();
      const { ref } = await shows(chat, 0, 'Approval needed');
      const { request } = await chat.control('POST', '/presses', {
        userId: 'U7',
        ts: ref,
        value: 'approve:1',
      });
      await link(owner, chat, 7);
      const send = async (body, headers = {}) =>
        (
          await fetch(chat.requestUrl, {
            method: 'POST',
            body,
            headers: { ...request.headers, ...headers },
          })
        ).status;
      const fresh = request.body.replace(/action_ts%22%3A%22/, '$&1');
      const old = String(request.headers['x-slack-request-timestamp'] - 301);
      const oldSignature = createHmac('sha256', 's'.repeat(32))
        .update(`v0:${old}:${fresh}`)
        .digest('hex');
      expect(await send(request.body)).toBe(200);
      expect(await send(fresh)).toBe(401);
      expect(await send(fresh, { 'x-slack-signature': '' })).toBe(401);
      expect(
        await send(fresh, {
          'x-slack-request-timestamp': old,
          'x-slack-signature': `v0=${oldSignature}`,
        }),
      ).toBe(401);
      expect(await send(`ssl_check=1&${fresh}`)).toBe(200);
      expect(await statusOf(owner, approval)).toBe('pending');
    },
  );

  it.concurrent.each(['webhook', 'polling'])(
    "do nothing if forged or repeated, with Telegram's %s",
    async (mode) => {
      const { owner, propose } = await newTenant();
      const chat = await CHATS.telegram(world, owner, { mode });
      const approval = await propose();
      const card = await shows(chat, 0, 'Approval needed');
      await chat.press(7, card, 'approve:1', 'first');
      await link(owner, chat, 7);
      expect(await chat.press(7, card, 'approve:1', 'first')).toContain('already handled');
      const callback_query = { id: '1', from: { id: 7 }, message: card.raw, data: 'approve:1' };
      const forged = await new Http(world.url).send('POST', `/v1/webhooks/telegram/${chat.id}`, {
        callback_query,
      });
      expect(forged.status).toBe(401);
      expect(await statusOf(owner, approval)).toBe('pending');
      await owner.ok('DELETE', `/v1/channels/${chat.id}`);
      expect(await chat.control('GET')).toEqual({
        messages: expect.anything(),
        answers: expect.anything(),
        conflicts: 0,
      });
    },
  );

  it.concurrent('need a bot that works, and serves no other channel', async () => {
    const [{ owner }, other] = await Promise.all([newTenant(), newTenant()]);
    const terms = { kind: 'telegram', name: 'Team', chatId: '-100' };
    const wrong = await owner.send('POST', '/v1/channels', {
      ...terms,
      botToken: `1:${'x'.repeat(35)}`,
    });
    expect(wrong.body).toMatchObject({ status: 400, detail: 'Telegram answered: Unauthorized' });
    const botToken = '5:sandbox-token-of-a-bot';
    await world.control('POST', 'telegram/bots/5/messages', {
      userId: 7,
      chatId: -100,
      text: '/start',
    });
    const found = await owner.ok('POST', '/v1/channels/telegram-chats', {
      botToken: ` ${botToken}\n`,
    });
    expect(found.items).toEqual([{ id: '-100', name: 'Ad approvals' }]);
    const { channel } = await owner.ok('POST', '/v1/channels', { ...terms, botToken });
    expect((await other.owner.send('POST', '/v1/channels', { ...terms, botToken })).body.code).toBe(
      'bot_in_use',
    );
    for (const [method, path] of [
      ['GET', '/deliveries'],
      ['POST', '/test'],
      ['POST', '/link-code'],
      ['DELETE', ''],
    ]) {
      expect((await other.owner.send(method, `/v1/channels/${channel.id}${path}`)).status).toBe(
        404,
      );
    }
  });
});

describe('the right to decide from outside the console', () => {
  it.concurrent.each([
    ['a second factor', (member) => enrol(member, world.clock)],
    [
      'a new password',
      (member) =>
        member.ok('POST', '/v1/me/password', {
          currentPassword: PASSWORD,
          newPassword: 'a still better password',
        }),
    ],
    [
      'signing out everywhere',
      (member) =>
        member.ok('POST', '/v1/auth/logout', {
          refreshToken: member.session.refreshToken,
          everywhere: true,
        }),
    ],
  ])('does not outlast %s', async (_, endSessions) => {
    const { owner, propose } = await newTenant();
    const member = await owner.invite('approver');
    const { token } = await member.ok('POST', '/v1/decision-tokens', { name: 'queue' });
    const chat = await CHATS.slack(world, owner);
    await Promise.all([link(member, chat, 7), link(owner, chat, 1), propose()]);
    const { command } = await member.ok('POST', `/v1/channels/${chat.id}/link-code`);
    const card = await shows(chat, 0, 'Approval needed');
    await endSessions(member);
    expect((await new Http(world.url, token).send('GET', '/v1/approvals')).status).toBe(401);
    expect(await chat.say(8, command)).toContain('wrong, used or expired');
    expect(await chat.press(7, card, 'approve:1')).toContain('not linked');
    expect(await chat.press(1, card, 'approve:1')).toBe('Approved.');
  });

  it.concurrent('is had again with a new link', async () => {
    const { owner } = await newTenant();
    const { member } = await enrol(owner, world.clock);
    await link(member, await CHATS.slack(world, member), 7);
    expect((await member.ok('GET', '/v1/chat-links')).items).toHaveLength(1);
  });

  it.concurrent('does not cover a waiting call whose tool has become high-risk', async () => {
    const [{ owner, agent }, desk] = await Promise.all([newTenant(), startUpstream()]);
    const { id } = await owner.ok('POST', '/v1/upstreams', { alias: 'desk', url: desk.url });
    const setRisk = (risk) =>
      owner.ok('PUT', `/v1/upstreams/${id}/tools/refund`, { tier: 'write', risk });
    await setRisk('normal');
    const chat = await CHATS.slack(world, owner);
    await link(owner, chat, 7);
    const approval = await agent.result('desk_refund', { amount: 5, reason: 'Asked for' });
    const card = await shows(chat, 0, 'Approval needed');
    expect(card.buttons).toEqual(['approve:1', 'reject:1']);
    await setRisk('high');
    expect(await chat.press(7, card, 'approve:1')).toContain('in the console');
    expect(await owner.ok('GET', `/v1/approvals/${approval.id}`)).toMatchObject({
      status: 'pending',
      preview: { risk: { level: 'high', reasons: [{ code: 'risk_raised' }] } },
    });
  });
});
