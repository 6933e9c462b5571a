import { describe, expect, it } from '@jest/globals';
import { sendWithin } from '../rig.js';
import { travel } from '../../support/clock.js';
import { isEdit, LIMITS, refusalOf, roubles, useVk } from './vk-rig.js';

const vk = useVk();

const status = (plan, to, ids = {}) => ({
  kind: 'status',
  campaignId: plan.id,
  status: to,
  ...ids,
});
const budget = (plan, amount, rest = {}) => ({
  kind: 'budget',
  campaignId: plan.id,
  budgetId: 'unused',
  period: 'daily',
  micros: String(roubles(amount)),
  ...rest,
});
const bids = (plan, ...targets) => ({
  kind: 'bids',
  campaignId: plan.id,
  bids: targets.map((target) => ({ micros: String(roubles(777.5)), ...target })),
});
const groupBids = (plan) => bids(plan, ...plan.groups.map(({ id }) => ({ groupId: id })));

const send = (change, limits = {}) => vk.client().send(change, { ...LIMITS, ...limits });
const shows = (change) => vk.client().shows(change);
const warningsOf = async (change) => (await vk.client().rehearse(change)).map(({ text }) => text);
const whyNot = async (change) => (await refusalOf(vk.client().rehearse(change))).message;
const targets = async () => (await vk.writes()).map(({ targetId }) => targetId);
const answerEdits = (answerOf) => {
  vk.rig.tap.intercept = (seen) => isEdit(seen) && answerOf(vk.edits().length - 1);
};

describe('statuses', () => {
  it("pauses and resumes a plan, keeping its groups' own pauses", async () => {
    const plan = await vk.plan('Кухни');
    const pause = status(plan, 'paused');
    expect(await shows(pause)).toBeUndefined();

    expect(await send(pause)).toEqual({
      outcome: 'applied',
      landed: { requestId: expect.any(String) },
    });
    expect(await shows(pause)).toEqual({});
    await send(status(plan, 'active'));

    expect(await vk.plan('Кухни')).toEqual(plan);
    expect(vk.edits().map(({ body }) => body)).toEqual([
      '{"status":"blocked"}',
      '{"status":"active"}',
    ]);
  });

  it('says so if groups are still delivering after their plan was stopped', async () => {
    const plan = await vk.plan('Детские кровати');
    answerEdits(() => ({ status: 204, body: '' }));

    const { landed } = await send(status(plan, 'paused'));
    expect(landed.steps[1].message).toContain(`delivering: ${plan.groups[0].id}`);
  });

  it('pauses one group or one ad', async () => {
    const plan = await vk.plan('Письменные столы');
    const [ad] = await vk.client().listAds(plan.id);
    const groupId = plan.groups[1].id;
    for (const ids of [{ groupId }, { groupId: ad.groupId, adId: ad.id }]) {
      const pause = status(plan, 'paused', ids);
      expect([await vk.client().rehearse(pause), await shows(pause)]).toEqual([[], undefined]);
      await send(pause);
      expect(await shows(pause)).toEqual({});
    }
    expect(await targets()).toEqual([groupId, ad.id]);
  });

  it('archives a plan, and then refuses all that would bring it back', async () => {
    const plan = await vk.plan('Письменные столы');
    expect(await vk.client().rehearse(status(plan, 'archived'))).toHaveLength(1);
    await send(status(plan, 'archived'));

    const archived = await vk.plan('Письменные столы');
    expect(archived.status).toBe('archived');
    expect(Object.keys(archived.restrictions)).toEqual(expect.arrayContaining(['pause', 'resume']));
    for (const change of [status(plan, 'active'), status(plan, 'paused'), budget(plan, 500)]) {
      expect(await whyNot(change)).toContain('would bring it back');
    }
  });

  it('revives no deleted group or ad', async () => {
    const plan = await vk.plan('Письменные столы');
    const [ad] = await vk.client().listAds(plan.id);
    const outsider = await vk.outsider();
    await outsider(`v2/banners/${ad.id}.json`, { status: 'deleted' });
    await outsider(`v2/ad_groups/${plan.groups[1].id}.json`, { status: 'deleted' });

    const resume = (ids) => whyNot(status(plan, 'active', ids));
    expect(await resume({ groupId: ad.groupId, adId: ad.id })).toContain('The ad is archived');
    expect(await resume({ groupId: plan.groups[1].id })).toContain('The group is archived');
  });

  it("refuses to resume an ended plan, a keyword, or another plan's group", async () => {
    const [ended, plan] = [await vk.plan('Открытие'), await vk.plan('Кухни')];
    const groupId = plan.groups[0].id;

    expect(await whyNot(status(ended, 'active'))).toContain('move its end date');
    expect(await whyNot(status(plan, 'paused', { groupId, keywordId: '1' }))).toContain(
      'no keywords',
    );
    expect(await whyNot(status(ended, 'paused', { groupId }))).toContain('no such group');
  });
});

describe('budgets', () => {
  it('changes the amount at the level that holds it, in whole roubles', async () => {
    const [plan, split] = [await vk.plan('Письменные столы'), await vk.plan('Кухни')];
    const sale = await vk.plan('Распродажа');
    const groupId = split.groups[0].id;
    for (const change of [
      budget(plan, 6_000),
      budget(split, 1_250.5, { groupId }),
      budget(sale, 200_000, { period: 'lifetime' }),
    ]) {
      expect([await vk.client().rehearse(change), await shows(change)]).toEqual([[], undefined]);
      expect((await send(change)).outcome).toBe('applied');
      expect(await shows(change)).toEqual({});
    }

    expect(await targets()).toEqual([plan.id, groupId, sale.id]);
    expect(vk.edits().map(({ body }) => JSON.parse(body))).toEqual([
      { budget_limit_day: '6000.00' },
      { budget_limit_day: '1250.50' },
      { budget_limit: '200000.00' },
    ]);
  });

  it('refuses the wrong level, naming the groups', async () => {
    const [plan, split] = [await vk.plan('Письменные столы'), await vk.plan('Кухни')];

    expect(await whyNot(budget(split, 500))).toContain(`${split.groups[0].id} ("Казань")`);
    expect(await whyNot(budget(plan, 500, { groupId: plan.groups[0].id }))).toContain(
      'Leave out groupId',
    );
  });

  it('refuses a lifetime budget beside a daily one before any approval, as VK would', async () => {
    const plan = await vk.plan('Письменные столы');
    expect(await whyNot(budget(plan, 90_000, { period: 'lifetime' }))).toContain('is daily');
    expect(vk.edits()).toEqual([]);

    const reply = await (await vk.outsider())(`v2/ad_plans/${plan.id}.json`, { budget_limit: 9e4 });
    expect(reply.body.error.fields.budget_limit.code).toBe('unallowed_value');
  });

  it('refuses to edit a plan that already has both kinds', async () => {
    const plan = await vk.plan('Письменные столы');
    const both = { autobidding_mode: 'max_goals', budget_limit: '900', budget_limit_day: '100' };
    const body = { count: 1, items: [{ id: plan.id, name: '', status: 'active', ...both }] };
    vk.rig.tap.intercept = ({ path }) => path.includes('/ad_plans.json') && { status: 200, body };

    expect(await whyNot(budget(plan, 500))).toContain('both a daily and a lifetime');
  });

  it("refuses a lifetime budget off VK's step", async () => {
    const change = budget(await vk.plan('Распродажа'), 150_050, { period: 'lifetime' });
    expect(await whyNot(change)).toContain('multiple of 100.00');
  });

  it("shows and judges nothing if the client's currency is not the agency's", async () => {
    vk.rig.tap.intercept = ({ path }) =>
      path.includes('/user.json') && { status: 200, body: { currency: 'USD' } };
    vk.rig.tap.seen = [];
    const [client, plan] = [vk.client(), { id: '1' }];
    for (const attempt of [
      () => client.listCampaigns({ includeRemoved: false }),
      () => client.findCampaign(plan.id),
      () => client.listGroups(plan.id),
      () => client.rehearse(budget(plan, 6_000)),
      () => client.rehearse(status(plan, 'paused')),
      () => vk.client().rehearse({ kind: 'ad', campaignId: plan.id, groupId: '2' }),
    ]) {
      expect((await refusalOf(attempt())).message).toContain('is in USD');
    }
    expect(vk.rig.tap.seen.filter(({ method }) => method === 'GET')).toHaveLength(1);
  });

  it("passes on VK's own minimum", async () => {
    expect(await send(budget(await vk.plan('Письменные столы'), 50))).toMatchObject({
      outcome: 'failed',
      message: expect.stringContaining('budget_limit_day: min_value'),
    });
    expect(await vk.writes()).toEqual([]);
  });

  it('sees an edit that someone else made', async () => {
    const { id } = await vk.plan('Письменные столы');
    await vk.rig.control('edits', { campaignId: id, budgetAmount: '4100.50' });
    expect((await vk.plan('Письменные столы')).budget!.micros).toBe(roubles(4_100.5));
  });
});

describe('price caps', () => {
  it("sets a plan's cap, and warns which event it limits", async () => {
    const [plan, blog] = [await vk.plan('Письменные столы'), await vk.plan('Блог')];
    const change = bids(plan, {});

    expect(await warningsOf(change)).toEqual([expect.stringContaining('one conversion')]);
    expect(await warningsOf(bids(blog, { groupId: blog.groups[0].id }))).toEqual([
      expect.stringContaining('one click'),
    ]);
    await send(change);
    expect(await shows(change)).toEqual({});
    expect((await vk.plan('Письменные столы')).strategyBid!.micros).toBe(roubles(777.5));
  });

  it('refuses the wrong level, keywords, fixed prices, zero and too much', async () => {
    const [plan, split] = [await vk.plan('Письменные столы'), await vk.plan('Кухни')];
    const blog = await vk.plan('Блог');
    const groupId = split.groups[0].id;

    expect(await whyNot(groupBids(plan))).toContain('one price cap for all its groups');
    expect(await whyNot(bids(split, {}))).toContain(`${groupId} ("Казань")`);
    expect(await whyNot(bids(split, { groupId, keywordId: '1' }))).toContain('no keywords');
    expect(await whyNot(groupBids(blog))).toContain('"Новосёлы" pays a fixed price');
    for (const micros of ['0', String(roubles(21_474_837))]) {
      expect(await whyNot(bids(plan, { micros }))).toContain('at most 21474836.00');
    }
  });

  it('lets a row that VK refuses fail alone, and never resends it', async () => {
    const plan = await vk.plan('Кухни');
    answerEdits((row) => row === 1 && { status: 400, body: { error: { code: 'max_value' } } });

    const { landed } = await send(groupBids(plan));

    expect(landed.failedRows).toEqual([
      { index: 1, message: expect.stringContaining('max_value') },
    ]);
    expect(vk.edits()).toHaveLength(4);
    expect(await targets()).toEqual([0, 2, 3].map((row) => plan.groups[row].id));
  });

  it.each([
    [401, { code: 'expired_token' }],
    [429, {}],
  ])('repeats a later row that HTTP %d turned away', async (code, body) => {
    const plan = await vk.plan('Кухни');
    answerEdits((row) => row === 1 && { status: code, body });

    expect((await send(groupBids(plan))).landed.failedRows).toBeUndefined();
    expect(await targets()).toEqual(plan.groups.map(({ id }) => id));
  });

  it('settles a hung row by itself, since only it knows which rows never left', async () => {
    const change = groupBids(await vk.plan('Кухни'));
    await vk.rig.control('faults', { fault: 'hang_after_write' });
    const onlyOne = { maySend: () => vk.edits().length < 1, timeoutMs: 700 };

    const message = expect.stringContaining('not sent');
    expect(await send(change, onlyOne)).toEqual({
      outcome: 'applied',
      landed: { failedRows: [1, 2, 3].map((index) => ({ index, message })) },
    });
    expect(await vk.writes()).toHaveLength(1);
  });

  it('fails if every row does', async () => {
    answerEdits(() => ({ status: 403, body: {} }));
    const { outcome, details } = await send(groupBids(await vk.plan('Кухни')));
    expect([outcome, details.failedRows.length]).toEqual(['failed', 4]);
  });

  it('stops once the time to send has passed', async () => {
    const change = groupBids(await vk.plan('Кухни'));
    const { landed } = await send(change, { maySend: () => vk.edits().length < 2 });

    const message = expect.stringContaining('not sent');
    expect(landed.failedRows).toEqual([2, 3].map((index) => ({ index, message })));
    expect(vk.edits()).toHaveLength(2);
    expect((await shows(change))!.failedRows!.map(({ index }) => index)).toEqual([2, 3]);
  });

  it('leaves a lost reply to the read-back, and keeps rows back from an outage', async () => {
    const change = groupBids(await vk.plan('Кухни'));
    answerEdits(() => ({ status: 502, body: '' }));
    expect(await send(change)).toMatchObject({
      outcome: 'unknown',
      message: expect.stringContaining('3 may have; 1 were refused or never sent'),
    });
    expect([vk.edits().length, await shows(change)]).toEqual([3, undefined]);

    answerEdits(() => false);
    await vk.rig.control('faults', { fault: 'drop_reply_after_write' });
    expect((await send(change)).message).toContain('3 landed and 1 may have');
    expect([(await vk.writes()).length, await shows(change)]).toEqual([4, {}]);
  });
});

describe('a new ad', () => {
  const ad = (plan, rest = {}) => ({
    kind: 'ad',
    campaignId: plan.id,
    groupId: plan.groups[0].id,
    headlines: ['Стол с ящиками'],
    descriptions: ['Три ящика и место для проводов.'],
    url: 'https://severny-dub.example/stoly/yashchiki',
    ...rest,
  });
  const newAd = async (rest = {}) => ad(await vk.plan('Письменные столы'), rest);
  const editPaths = () => vk.edits().map(({ path }) => path.replace(/.*\/api\/|\/\d+/g, ''));
  const holdLinkCheck = () => {
    vk.rig.tap.intercept = ({ path }) =>
      path.includes('/urls/') && { status: 200, body: { url_types: [] } };
  };
  const briefly = () => sendWithin(400);

  it('tells the approver whose images it takes, and lands in steps under the group', async () => {
    const change = await newAd();
    const [model] = await vk.client().listAds(change.campaignId);
    expect(await warningsOf(change)).toEqual([
      expect.stringContaining(`images from ad ${model.id}, "Письменные столы из дуба"`),
      expect.stringContaining('button: "visitSite"'),
      expect.stringContaining('legal text: "ООО «Северный дуб»'),
    ]);
    expect([vk.edits(), await shows(change)]).toEqual([[], undefined]);

    const { landed } = await send(change);

    expect(landed.steps.map(({ outcome }) => outcome)).toEqual(Array(3).fill('applied'));
    expect(editPaths()).toEqual(['v2/urls.json', 'v2/ad_groups/banners.json']);
    expect(await targets()).toEqual([landed.createdAdId]);
    expect((await shows(change))!.createdAdId).toBe(landed.createdAdId);
    expect((await vk.client().listAds(change.campaignId)).at(-1)).toMatchObject({
      headlines: change.headlines,
      descriptions: change.descriptions,
      urls: [change.url],
      status: 'active',
      review: 'pending',
    });
  });

  it.each(['/banners.json', '/urls/'])('may try again if the read of %s hangs', async (part) => {
    const change = await newAd();
    vk.rig.tap.intercept = ({ method, path }) => method === 'GET' && path.includes(part) && 'hang';
    expect((await send(change, briefly())).outcome).toBe('retry');
    expect(await vk.writes()).toEqual([]);
  });

  it('reuses a link that the group already has', async () => {
    await send(await newAd({ url: 'https://severny-dub.example/stoly' }));
    expect(editPaths()).toEqual(['v2/ad_groups/banners.json']);
  });

  it('refuses at preview a group with no images, and texts that do not fit', async () => {
    const split = await vk.plan('Кухни');
    expect(await whyNot(ad(split, { groupId: split.groups[3].id }))).toContain('needs images');
    expect(await whyNot(ad(split, { headlines: ['Раз', 'Два'] }))).toContain('exactly 1');
    expect(await whyNot(ad(split, { descriptions: ['я'.repeat(91)] }))).toContain('allows 90');
    expect(await vk.client().rehearse(ad(split, { headlines: ['🌳'.repeat(40)] }))).toHaveLength(3);
  });

  it('says which steps landed when VK refuses the banner', async () => {
    const { outcome, message, details } = await send(await newAd({ headlines: ['Стол!!!'] }));

    expect(outcome).toBe('failed');
    expect(message).toContain('textblocks.title_40_vkads: excluation_signs_limit');
    expect(details.steps.map((step) => step.outcome)).toEqual([
      'applied',
      'applied',
      'not_applied',
    ]);
  });

  it('sends no banner while the link is unchecked, and goes on with the same link later', async () => {
    const change = await newAd();
    holdLinkCheck();
    expect(await send(change, briefly())).toMatchObject({
      outcome: 'retry',
      message: expect.stringContaining('Steps that landed: Register the link.'),
    });
    expect(editPaths()).toEqual(['v2/urls.json']);

    vk.rig.tap.intercept = () => undefined;
    expect((await send(change)).outcome).toBe('applied');
    expect(editPaths()).toEqual(['v2/urls.json', 'v2/ad_groups/banners.json']);
  });

  it('gives up on a link that VK never accepts', async () => {
    const change = await newAd();
    holdLinkCheck();
    await send(change, briefly());
    travel(11 * 60_000);

    const { outcome, details } = await send(change);
    expect([outcome, details.steps[1].outcome]).toEqual(['failed', 'not_applied']);
  });

  it('may try again if only the reply about the link was lost', async () => {
    answerEdits(() => 'drop');
    expect((await send(await newAd())).outcome).toBe('retry');
    expect(editPaths()).toEqual(['v2/urls.json']);
  });

  it.each([502, 504, 200])('never resends a banner after HTTP %d with no id', async (code) => {
    const change = await newAd();
    answerEdits((step) => step === 1 && { status: code, body: '<html>' });

    expect((await send(change)).outcome).toBe('unknown');
    expect(editPaths()).toEqual(['v2/urls.json', 'v2/ad_groups/banners.json']);
    expect(await shows(change)).toBeUndefined();
  });

  it.each([
    ['drop_reply_after_write', 'unknown', 1],
    ['hang_after_write', 'unknown', 1],
    ['rate_limit', 'retry', 0],
    ['expire_token', 'retry', 0],
  ])('under %s ends %s, and is found only if it landed', async (fault, outcome, count) => {
    const change = await newAd();
    await vk.rig.control('faults', { fault });

    expect((await send(change, { timeoutMs: 700 })).outcome).toBe(outcome);
    const created = await targets();
    expect(created).toHaveLength(count);
    expect((await shows(change))?.createdAdId).toBe(created[0]);
  });
});
