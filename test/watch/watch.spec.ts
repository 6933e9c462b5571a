import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, toTimestamp } from '#libs/kernel';
import { Readings } from '../../libs/watch/src/checking/readings.js';
import { pauseToStretch } from '../../libs/watch/src/judging/funds.rules.js';
import { movesBetween, NO_MOVES } from '../../libs/watch/src/judging/raises.rules.js';
import { findSpike, isSpikeOver } from '../../libs/watch/src/judging/spike.rules.js';
import { History, proposalOf, SYSTEM, verify } from '../audit/history.js';
import { CHATS, shows, useReceiver } from '../channels/parties.js';
import { allowance } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useWorld } from '../support/world.js';
import { falseAlarms, recall } from './nights.js';

describe('a spike', () => {
  // A Saturday.
  const TODAY = 20_002;
  const LIMITS = { multiple: 2, minimum: 20 };
  const dayOf = (day: number, spend: number) => ({ day, spend, clicks: Math.ceil(spend) });
  const past = (count: number, spendOn = (_day: number) => 1_000) =>
    Array.from({ length: count }, (_, at) => TODAY - count + at).map((day) =>
      dayOf(day, spendOn(day)),
    );
  const judge = (spend: number, { days = past(28), hour = 20, ...more } = {}) =>
    findSpike(
      { days: [...days, dayOf(TODAY, spend)], byThisHour: [], moves: NO_MOVES, ...more },
      { day: TODAY, hour },
      LIMITS,
    );

  it('is twice the usual', () => {
    expect(judge(1_600)).toBeUndefined();
    expect(judge(2_100)).toEqual({ day: TODAY, spent: 2_100, usual: 1_000 });
  });

  it('is judged at night by what the campaign has spent by then on other nights', () => {
    const byThisHour = (spend: number) => past(7).map(({ day }) => ({ day, spend }));
    expect(judge(600, { hour: 3, byThisHour: byThisHour(50) })).toBeDefined();
    expect(judge(600, { hour: 3, byThisHour: byThisHour(500) })).toBeUndefined();
    expect(judge(600, { hour: 3 })).toBeUndefined();
  });

  it("is seen after midnight if yesterday's figures came late", () => {
    const days = past(28, (day) => (day === TODAY - 1 ? 3_000 : 1_000));
    expect(judge(10, { days, hour: 2 })).toMatchObject({ day: TODAY - 1, spent: 3_000 });
    expect(judge(10, { days, hour: 9 })).toBeUndefined();
  });

  it('is not a busy weekend, a new campaign, a tiny sum or a few dear clicks', () => {
    const weekends = past(28, (day) => ([2, 3].includes(day % 7) ? 3_000 : 1_000));
    expect(judge(3_200, { days: weekends })).toBeUndefined();
    expect(judge(9_000, { days: past(6) })).toBeUndefined();
    expect(
      judge(19, { days: past(28, () => 2).map((day) => ({ ...day, clicks: 500 })) }),
    ).toBeUndefined();
    expect(
      judge(300, { days: past(28, () => 100).map((day) => ({ ...day, clicks: 1 })) }),
    ).toBeUndefined();
  });

  it('is not a raised budget, unless the raise is huge and nobody approved it here', () => {
    const seen = (micros: number) => ({
      ...NO_MOVES,
      seen: movesBetween([1_000, micros].map((each) => ({ day: TODAY, micros: each }))),
    });
    expect(judge(3_000, { moves: seen(3_000) })).toBeUndefined();
    expect(judge(9_000, { moves: seen(10_000) })).toBeDefined();
    const raise = { day: TODAY - 3, ratio: 10 };
    expect(judge(9_000, { moves: { ...NO_MOVES, approved: [raise] } })).toBeUndefined();
    const reverted = [raise, { day: TODAY - 2, ratio: 0.1 }];
    expect(judge(9_000, { moves: { ...NO_MOVES, approved: reverted } })).toBeDefined();
  });

  it('is over after a calm whole day, or with its day if it was paused', () => {
    const isOver = (yesterday: number, daysAgo: number, wasPaused = false) =>
      isSpikeOver(
        {
          days: past(28, (day) => (day === TODAY - 1 ? yesterday : 1_000)),
          byThisHour: [],
          moves: NO_MOVES,
        },
        { day: TODAY - daysAgo, wasPaused },
        { day: TODAY, hour: 9 },
        LIMITS,
      );
    expect([
      isOver(1_000, 0),
      isOver(5_000, 1),
      isOver(5_000, 2),
      isOver(1_000, 0, true),
    ]).not.toContain(true);
    expect([isOver(1_100, 2), isOver(5_000, 1, true)]).toEqual([true, true]);
  });

  it('is found in generated campaigns, with few false alarms', () => {
    const isFull = process.env.WATCH_TABLES;
    // The thresholds were tuned on seeds 1 to 500.
    const [seed, count] = [1_000_000, isFull ? 1_000 : 20];
    const rows = (isFull ? [true, false] : [true]).map((knowsPace) => ({
      knowsPace,
      falseAlarms: falseAlarms(seed, count, knowsPace),
      recall: (isFull ? [10, 5, 3] : [10]).map((times) => recall(seed, count, knowsPace, times)),
    }));
    if (isFull) process.stdout.write(`${JSON.stringify(rows)}\n`);
    expect(rows[0].falseAlarms.watch).toBeLessThan(rows[0].falseAlarms.proRata / 20);
    expect(rows[0].recall[0].caught).toBeGreaterThan(0.9);
  }, 600_000);
});

it('pauses for low funds only to keep other campaigns running', () => {
  const spenders = (...dailies: number[]) => new Map(dailies.map((each, at) => [`${at}`, each]));
  expect(pauseToStretch(100, spenders(50, 300, 50))).toEqual({ campaignId: '1', hours: 24 });
  expect(pauseToStretch(100, spenders(300))).toBeUndefined();
  expect(pauseToStretch(0, spenders(50, 300))).toBeUndefined();
});

describe('the verifier', () => {
  const asked = ({ enabled = true, action = 'pause', actor = SYSTEM } = {}) => {
    const history = new History().allow().add('WatchSet', { enabled });
    const request = {
      keyId: null,
      origin: { kind: 'watch' },
      tool: 'manage_campaign',
      args: { action },
      proposal: proposalOf(99),
      expiresAtMs: history.nowMs + HOUR_MS,
    };
    return history.step('ApprovalRequested', 'a', request, actor);
  };

  it.each([
    ['which was off', asked({ enabled: false })],
    ['is not a pause', asked({ action: 'resume' })],
    ["passes for the night watch's", asked({ actor: { type: 'key', id: 'key' } })],
    ['no person approved it', asked().grant('a', null)],
  ])('refuses a request of the watch: %s', async (fault, history) => {
    expect((await verify(history.file())).problems[0].message).toContain(fault);
  });
});

describe('the night watch', () => {
  const addWebhook = useReceiver();
  const world = useWorld({ nodes: 2 });

  async function newTenant(platform = 'google_ads') {
    const { owner, agent, tenantId } = await world.newTenant();
    await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
    const { items } = await agent.result('list_campaigns', { status: 'active' });
    const campaign = items.find(({ accountId }) => accountId.startsWith(platform));
    const { accountId, id: campaignId } = campaign;
    const settled = () =>
      eventually(async () => {
        const watch = await owner.ok('GET', '/v1/watch');
        expect(watch.isChecking).toBe(false);
        return watch;
      });
    const start = async (settings = {}) => {
      await owner.ok('PUT', '/v1/watch', { enabled: true, ...settings });
      return settled();
    };
    const check = async () => {
      await Promise.all(world.nodes.map((node) => owner.on(node).ok('POST', '/v1/watch/checks')));
      return settled();
    };
    // The sandbox has incidents of its own, which show or not by the hour of the day.
    const spikesIn = ({ findings }) =>
      findings.filter((each) => each.kind === 'spike' && each.campaign.id === campaignId);
    const spike = (times = 6, id = campaignId) =>
      world.control('POST', 'spikes', { platform, campaignId: id, times });
    const target = { accountId, campaignId, reason: 'It is needed' };
    return { owner, agent, tenantId, campaign, target, start, check, spikesIn, spike };
  }
  const about = async (chat, name: string) =>
    (await chat.messages()).filter(({ text }) => text.includes(name));

  it.concurrent(
    'asks in one message, whatever the policy, and pauses during a freeze',
    async () => {
      const { owner, campaign, start, check, spikesIn, spike } = await newTenant();
      expect(await owner.ok('GET', '/v1/watch')).toMatchObject({
        enabled: false,
        nextCheckAt: null,
      });
      await owner.ok('PUT', '/v1/policy', allowance({ threshold: '99999', dailyCap: '99999' }));
      expect(spikesIn(await start())).toEqual([]);
      const chat = await CHATS.telegram(world, owner, { language: 'ru' });
      await chat.say(7, (await owner.ok('POST', `/v1/channels/${chat.id}/link-code`)).command);
      await owner.ok('PUT', '/v1/freeze');
      const balance = await owner.balance();

      await spike();
      const [{ pause, facts }] = spikesIn(await check());
      const approval = await owner.reaches(pause, 'pending');
      expect(approval).toMatchObject({
        key: null,
        origin: { kind: 'watch' },
        args: { action: 'pause' },
      });
      expect(approval.preview.warnings[0]).toBe(facts[0].text);
      const card = await shows(chat, 0, 'по времени кабинета потрачено');
      expect(card.text).toContain('Ночной дозор: остановить кампанию?');
      expect(await chat.press(7, card, 'approve:1')).toBe('Одобрено.');
      await owner.reaches(pause, 'succeeded');

      expect(spikesIn(await check())).toMatchObject([{ pause: { status: 'succeeded' } }]);
      expect(await world.writesTo(campaign.id)).toMatchObject([{ operation: 'pause' }]);
      expect(await about(chat, campaign.name)).toHaveLength(1);
      expect(await owner.balance()).toEqual(balance);
      expect(await verify(await owner.ok('GET', '/v1/audit/export'))).toMatchObject({
        valid: true,
      });
      expect(await owner.ok('GET', '/v1/audit/export?format=csv')).toMatch(
        /WatchFound.*facts: Spent/,
      );
      const { proposal } = await owner.ok('GET', `/v1/approvals/${pause.id}/receipt`);
      expect(proposal).toMatchObject({ actor: { type: 'system' }, origin: { kind: 'watch' } });
      const { items } = await owner.ok('GET', '/v1/activity?status=flagged');
      expect(items[0].approval.id).toBe(pause.id);
    },
  );

  it.concurrent("does not rely on an agent's pause, which the agent can withdraw", async () => {
    const { agent, target, start, check, spikesIn, spike } = await newTenant('yandex_direct');
    await start();
    await agent.result('manage_campaign', { ...target, action: 'pause' });
    await spike();
    expect(spikesIn(await check())).toMatchObject([{ pause: { status: 'pending' } }]);
  });

  it.concurrent('proposes no second pause, and keeps its first while either needs it', async () => {
    const { owner, target, start, check, spike } = await newTenant('yandex_direct');
    const [platform, { accountId }] = ['yandex_direct', target];
    await world.control('POST', 'funds', { platform, accountId, amount: 100 });
    const { findings } = await start({ spikeMultiple: 20 });
    const { campaign, pause } = findings.find(({ kind }) => kind === 'low_funds');
    const chat = await CHATS.slack(world, owner);
    await spike(100, campaign.id);
    expect((await check()).findings[0]).toMatchObject({ kind: 'spike', campaign, pause: null });
    expect((await shows(chat, 0, 'is already waiting')).text).toContain('a spend spike');

    await world.control('POST', 'funds', { platform, accountId, amount: 9_000_000 });
    const toppedUp = (await check()).findings.find(({ kind }) => kind === 'low_funds');
    expect(toppedUp).toMatchObject({ isOngoing: false, pause: { status: 'pending' } });
    const campaigns = [{ accountId, campaignId: campaign.id }];
    await owner.ok('POST', '/v1/campaigns/pause', { campaigns });
    await eventually(async () => expect(await world.writesTo(campaign.id)).toHaveLength(1));
    await check();
    expect((await owner.reaches(pause, 'cancelled')).result.code).toBe('no_longer_running');
  });

  it.concurrent('needs one approver where others need two, while it is a plain pause', async () => {
    const { owner, start, spikesIn, spike } = await newTenant();
    await owner.invite('approver');
    await owner.ok('PUT', '/v1/policy', { twoApprovers: [{ currency: 'USD', above: '1' }] });
    await spike();
    const [{ pause }] = spikesIn(await start());
    const edit = async (version: number, until: string | null) =>
      (await owner.decide('edit', { ...pause, version }, { args: { until } })).body;
    expect((await edit(1, toTimestamp(world.clock.nowMs() + HOUR_MS))).votes.needed).toBe(2);
    expect((await owner.decide('approve', await edit(2, null))).body.votes).toBeUndefined();
    await owner.reaches(pause, 'succeeded');
    expect(await verify(await owner.ok('GET', '/v1/audit/export'))).toMatchObject({ valid: true });
  });

  it.concurrent("does not hold up a member's own pause, and then withdraws its own", async () => {
    const { owner, target, start, check, spikesIn, spike } = await newTenant('vk_ads');
    await spike();
    const [{ pause }] = spikesIn(await start());
    const { accountId, campaignId } = target;
    await owner.ok('POST', '/v1/campaigns/pause', { campaigns: [{ accountId, campaignId }] });
    await eventually(async () => expect(await world.writesTo(campaignId)).toHaveLength(1));
    await check();
    expect((await owner.reaches(pause, 'cancelled')).result.code).toBe('no_longer_running');
  });

  it.concurrent(
    'takes a budget that was raised, here or on the platform, for no spike',
    async () => {
      const { owner, agent, campaign, target, start, check, spikesIn, spike } = await newTenant();
      await start();
      const { amount, currency, period } = campaign.budget;
      const edit = (times: number) =>
        world.control('POST', 'edits', {
          platform: 'google_ads',
          campaignId: campaign.id,
          budgetAmount: amount * times,
        });
      await edit(3);
      await spike(3);
      expect(spikesIn(await check())).toEqual([]);
      await edit(1);
      const budget = { ...target, amount: amount * 10, currency, period };
      const raise = await agent.result('adjust_budget', budget);
      await owner.decide('approve', raise);
      await owner.reaches(raise, 'succeeded');
      await spike(10);
      expect(spikesIn(await check())).toEqual([]);
      await spike(50);
      expect(spikesIn(await check())).toHaveLength(1);
    },
  );

  it.concurrent.each(['google_ads', 'yandex_direct', 'vk_ads'])(
    'tells of low funds on %s once, and again only after a top-up',
    async (platform) => {
      const { owner, target, start, check } = await newTenant(platform);
      const { accountId } = target;
      const withFunds = async (amount: number) => {
        await world.control('POST', 'funds', { platform, accountId, amount });
        const { findings } = await start({ spikeMultiple: 20 }).then(check);
        return findings.filter(({ account }) => account.id === accountId);
      };
      const [low] = await withFunds(100);
      expect(low).toMatchObject({ kind: 'low_funds', pause: { status: 'pending' } });
      expect(low.facts[0].values.funds.amount).toBe('100.00');
      expect(await withFunds(50)).toHaveLength(1);
      expect(await withFunds(9_000_000)).toMatchObject([{ isOngoing: false }]);
      await owner.reaches(low.pause, 'cancelled');
      expect(await withFunds(0)).toMatchObject([{ pause: null, isOngoing: true }, { id: low.id }]);
    },
  );

  it.concurrent('keeps to the chosen clients, and shows a limited member only theirs', async () => {
    const { owner, target, start, spikesIn, spike } = await newTenant('vk_ads');
    const { items } = await owner.ok('GET', '/v1/accounts');
    const other = items.find(({ id }) => id !== target.accountId);
    await owner.ok('PATCH', `/v1/accounts/${other.id}`, { client: 'Tea' });
    const clientIds = (await owner.ok('GET', '/v1/clients')).items.map(({ id }) => id);
    await spike();
    const narrow = await start({ clientIds });
    expect([narrow.accountCount, spikesIn(narrow)]).toEqual([1, []]);
    expect(spikesIn(await start())).toHaveLength(1);

    const member = await owner.invite('approver');
    await owner.ok('PATCH', `/v1/members/${member.session.memberId}`, { clientIds });
    const theirs = await member.ok('GET', '/v1/watch');
    expect(theirs.accountCount).toBe(1);
    expect(JSON.stringify(theirs)).not.toContain(target.accountId);
    const unknown = await owner.send('PUT', '/v1/watch', { enabled: true, clientIds: ['none'] });
    expect(unknown.body.code).toBe('client_not_found');
  });

  it("learns the pace from each earlier day's next reading, and forgets old ones", async () => {
    const readings = world.nodes[0].app.get(Readings);
    const place = { tenantId: 'pace', accountId: 'account' };
    const hoursByDay = { 80: [4], 97: [3, 9], 98: [3, 5], 99: [3, 4, 5], 100: [4] };
    for (const [day, hours] of Object.entries(hoursByDay)) {
      for (const hour of hours)
        await readings.save(place, 'spend', { day: +day, hour }, { a: hour });
    }
    expect(await readings.spendByThisHour(place, { day: 100, hour: 3 })).toEqual([
      { day: 98, amounts: { a: 5 } },
      { day: 99, amounts: { a: 4 } },
    ]);
    await readings.forgetOld('pace', 100);
    expect(await readings.spendByThisHour(place, { day: 81, hour: 3 })).toEqual([]);
  });

  it('keeps its hour across a restart, and does not ask again after a rejection', async () => {
    const { owner, tenantId, start, spikesIn, spike } = await newTenant();
    await spike();
    const [{ pause }] = spikesIn(await start());
    await owner.decide('reject', { ...pause, version: 1 }, { reason: 'It is the sale' });
    const { length } = await world.events(tenantId);
    await world.restart(async () => world.clock.advance(HOUR_MS));
    const since = await eventually(async () => {
      const events = (await world.events(tenantId)).slice(length);
      expect(events.map(({ type }) => type)).toContain('WatchChecked');
      return events;
    });
    expect(since.map(({ type, data }) => [type, data])).toEqual([
      ['WatchChecked', { checked: expect.any(Number) }],
    ]);
  });

  it('shows an account that it cannot read as unchecked, and says so after three hours', async () => {
    const { owner, tenantId, target, start, spikesIn, spike } = await newTenant();
    const credentials = { accessToken: 'sandbox-unread' };
    const { accounts } = await owner.ok('POST', '/v1/connections', {
      platform: 'yandex_direct',
      credentials,
    });
    await Promise.all(world.nodes.map((node) => node.stop()));
    const PORT = new URL(owner.url).port;
    const YANDEX_DIRECT_BASE_URL = `${world.sandbox.url}/nothing-here`;
    world.nodes = [await world.startNode({ PORT, YANDEX_DIRECT_BASE_URL })];
    await spike();
    const watch = await start();
    expect(watch.unchecked.map(({ account }) => account.id)).toEqual(accounts.map(({ id }) => id));
    expect(spikesIn(watch)).toMatchObject([{ account: { id: target.accountId } }]);

    const webhook = await addWebhook(owner, { topics: ['problems'] });
    for (const checks of [2, 3]) {
      world.clock.advance(3 * HOUR_MS);
      await eventually(async () => {
        const events = await world.events(tenantId);
        expect(events.filter(({ type }) => type === 'WatchChecked')).toHaveLength(checks);
      });
    }
    const told = ({ type, data }) => type === 'WatchFound' && data.kind === 'unchecked';
    expect((await world.events(tenantId)).filter(told)).toHaveLength(accounts.length);
    await eventually(() =>
      expect(webhook.events().map(({ type }) => type)).toContain('watch.unchecked'),
    );
  });
});
