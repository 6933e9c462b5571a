import { describe, expect, it } from '@jest/globals';
import { sendWithin } from '../rig.js';
import {
  adOf,
  bidsOf,
  budgetOf,
  everyChange,
  LIMITS,
  nameOf,
  result,
  roubles,
  startYandex,
  statusOf,
  strategyBidOf,
  yandexError,
} from './yandex-rig.js';

const refusal = (code: string, text: string) => ({ code, message: expect.stringContaining(text) });
const itemError = (Code: number) => ({ Errors: [{ Code, Message: 'Ошибка' }] });

it('rehearses, applies once and then shows every kind of write', async () => {
  const rig = await startYandex();
  for (const [index, [change, operation, targetId]] of (await everyChange(rig)).entries()) {
    expect(await rig.rehearse(change)).toEqual(expect.any(Array));
    expect(await rig.shows(change)).toBeUndefined();
    const sent = await rig.send(change);
    expect(sent).toMatchObject({
      outcome: 'applied',
      landed: { requestId: expect.stringMatching(/^\d{19}$/) },
    });
    expect(await rig.shows(change)).toBeDefined();
    expect((await rig.writes()).slice(index)).toMatchObject([
      { operation, targetId: targetId ?? sent.landed.createdAdId },
    ]);
  }
});

it('refuses beforehand what Yandex cannot do, and says what would work', async () => {
  const rig = await startYandex();
  const names = [
    'Столы',
    'Кухни',
    'Кровати',
    'Стулья',
    'Медийная',
    'Черновик',
    'пятница',
    'Старый',
    'распродажа',
  ];
  const [tables, kitchens, beds, chairs, display, draft, ended, archived, sale] = await Promise.all(
    names.map((name) => rig.open(name)),
  );
  const groupId = tables.groups[0].id;
  const cases = [
    [statusOf(tables, 'paused', { groupId }), "Pause the group's ads or keywords"],
    [statusOf(tables, 'archived'), 'Pause it first'],
    [statusOf(tables, 'archived', { groupId, adId: tables.ads[0].id }), 'Pause the ad instead'],
    [statusOf(tables, 'paused', { groupId, adId: kitchens.ads[0].id }), 'no such ad'],
    [statusOf(draft, 'paused'), 'is a draft'],
    [statusOf(ended, 'archived'), 'Pause it first'],
    [statusOf(ended, 'active'), 'end date'],
    [statusOf(archived, 'active'), 'unarchive'],
    [budgetOf(tables, 299.99), 'at least 300.00 RUB'],
    [budgetOf(tables, 300_000_001), 'at most 300000000.00 RUB'],
    [budgetOf(sale, 35_999), 'for 120 days must be at least 36000.00 RUB'],
    [{ ...budgetOf(tables, 500), period: 'daily' }, 'weekly, not daily'],
    [{ ...budgetOf(tables, 500), groupId }, "Change the campaign's"],
    [budgetOf(beds, 500), 'portfolio strategy'],
    [budgetOf(chairs, 500), 'retired daily ones'],
    [budgetOf(display, 500), 'only in Yandex Direct'],
    [bidsOf(kitchens, 10), 'Change its target CPA'],
    [
      bidsOf(tables, 10, 0.2),
      'bids.1: Yandex Direct refuses this (a bid must be at least 0.30 RUB)',
    ],
    [bidsOf(tables, 25_000.1), 'at most 25000.00 RUB'],
    [{ ...bidsOf(tables), bids: [{ groupId, micros: roubles(5) }] }, 'Name its keywords'],
    [strategyBidOf(tables, 10), 'no target CPA or click cap'],
    [strategyBidOf(beds, 10), 'portfolio strategy'],
    [strategyBidOf(kitchens, 0), 'at least 0.90 RUB'],
    [adOf(draft), 'is a draft'],
    [adOf(tables, { groupId: kitchens.groups[0].id }), 'no such group'],
  ] as const;
  for (const [change, reason] of cases) {
    expect(await rig.rehearse(change)).toMatchObject({ message: expect.stringContaining(reason) });
  }
  expect(await rig.send(statusOf(tables, 'archived'))).toMatchObject({ outcome: 'failed' });
  expect(rig.tap.seen.map(nameOf).filter((name) => !/get|token/.test(name))).toEqual([]);
});

it('archives an ended campaign only once it is paused', async () => {
  const rig = await startYandex();
  const ended = await rig.open('пятница');
  const params = { SelectionCriteria: { Ids: [ended.id] } };
  const { body } = await rig.raw('json/v501/campaigns', { method: 'archive', params });
  expect(body.result.ArchiveResults).toMatchObject([{ Errors: [{ Code: 8303 }] }]);

  await rig.send(statusOf(ended, 'paused'));
  expect((await rig.send(statusOf(ended, 'archived'))).outcome).toBe('applied');
});

describe('budgets', () => {
  it("rests on a period's dates and renewal, and any write on the worst case that they give", async () => {
    const rig = await startYandex();
    const { ids } = await rig.campaign('распродажа');
    const basisOf = async (tool: string, args: object) => {
      const { basis } = await rig.call(tool, { ...ids, ...args });
      return basis ?? Promise.reject(new Error('refused'));
    };
    const budget = () =>
      basisOf('adjust_budget', { currency: 'RUB', period: 'lifetime', amount: '200000' });
    const pause = () => basisOf('manage_campaign', { action: 'pause' });
    const before = { budget: await budget(), pause: await pause() };
    const { reply } = rig.seen('campaigns.get').at(-1);
    const show = (from: RegExp, to: string) =>
      rig.answer('campaigns.get', { status: 200, body: reply.replace(from, to) });
    expect(await budget()).toEqual(before.budget);

    show(/"EndDate":"[^"]+"/, '"EndDate":"2028-01-01"');
    expect(await budget()).not.toEqual(before.budget);
    expect(await pause()).toEqual(before.pause);
    show(/"AutoContinue":"NO"/, '"AutoContinue":"YES"');
    expect(await budget()).not.toEqual(before.budget);
    expect(await pause()).not.toEqual(before.pause);
  });

  it('refuses a daily amount, naming the weekly one', async () => {
    const rig = await startYandex();
    const { ids } = await rig.campaign('Столы');
    expect(
      await rig.call('adjust_budget', { ...ids, amount: '3000', currency: 'RUB', period: 'daily' }),
    ).toMatchObject(refusal('wrong_period', 'weekly'));
    expect(rig.tap.seen.filter(({ body }) => body.includes('DailyBudget'))).toEqual([]);
  });

  it('never switches back a strategy that a person changed after the preview', async () => {
    const rig = await startYandex();
    const tables = await rig.open('Столы');
    const client = rig.client();
    const change = budgetOf(tables, 30_000);
    await client.rehearse(change);
    const Search = {
      BiddingStrategyType: 'WB_MAXIMUM_CLICKS',
      WbMaximumClicks: { WeeklySpendLimit: roubles(21_000), BidCeiling: roubles(40) },
    };
    await rig.raw('json/v501/campaigns', {
      method: 'update',
      params: { Campaigns: [{ Id: tables.id, UnifiedCampaign: { BiddingStrategy: { Search } } }] },
    });

    expect(await client.send(change, LIMITS)).toMatchObject({ outcome: 'applied' });
    expect(
      JSON.parse(rig.seen('campaigns.update')[1].body).params.Campaigns[0].UnifiedCampaign
        .BiddingStrategy,
    ).toEqual({
      Search: {
        BiddingStrategyType: 'WB_MAXIMUM_CLICKS',
        WbMaximumClicks: { WeeklySpendLimit: 30_000_000_000 },
      },
      Network: { BiddingStrategyType: 'SERVING_OFF' },
    });
    expect((await rig.open('Столы')).strategyBid).toEqual({
      kind: 'click_cap',
      micros: 40_000_000n,
    });
  });

  it("keeps a period's dates", async () => {
    const rig = await startYandex();
    const sale = await rig.open('распродажа');
    const dates = await rig.rehearse(budgetOf(sale, 90_000));
    expect(dates).toEqual([expect.stringMatching(/^The amount is for [\d-]+ to [\d-]+\.$/)]);
    await rig.send(budgetOf(sale, 90_000));
    expect(await rig.rehearse(budgetOf(sale, 80_000))).toEqual(dates);
  });

  it('takes its limits from the dictionary, which it reads once', async () => {
    const rig = await startYandex();
    const limits = {
      MinimumBid: 1,
      MaximumBid: 9,
      BidIncrement: 0.5,
      MinimumWeeklySpendLimit: 777,
      MaxAutobudget: 9_999,
    };
    const Properties = Object.entries(limits).map(([Name, amount]) => ({
      Name,
      Value: roubles(amount),
    }));
    rig.answer('dictionaries.get', result({ Currencies: [{ Currency: 'RUB', Properties }] }));
    expect(await rig.rehearse(budgetOf(await rig.open('Столы'), 500))).toMatchObject(
      refusal('platform_refused', '777.00 RUB'),
    );
    expect(await rig.client().amountUnits()).toMatchObject({ bidMicros: 500_000n });
    expect(rig.seen('dictionaries.get')).toHaveLength(1);
  });
});

it('never lets an approved target CPA become a click cap', async () => {
  const rig = await startYandex();
  const { ids } = await rig.campaign('Кухни');
  const proposal = await rig.call('adjust_bid', {
    ...ids,
    currency: 'RUB',
    bids: [{ amount: '750' }],
  });
  const BiddingStrategy = { Search: { BiddingStrategyType: 'WB_MAXIMUM_CLICKS' } };
  await rig.raw('json/v501/campaigns', {
    method: 'update',
    params: { Campaigns: [{ Id: ids.campaignId, UnifiedCampaign: { BiddingStrategy } }] },
  });
  expect(await rig.execute('adjust_bid', proposal)).toMatchObject({
    outcome: 'failed',
    message: expect.stringContaining('strategy has changed'),
  });
  expect(rig.seen('campaigns.update')).toHaveLength(1);

  const cap = strategyBidOf(ids, 750);
  expect([(await rig.send(cap)).outcome, await rig.shows(cap)]).toEqual(['applied', {}]);
  expect(await rig.verify('adjust_bid', proposal)).toBeUndefined();
});

describe('keyword bids', () => {
  it('sends 1,000 in one request, and reports the rows that failed by their place', async () => {
    const rig = await startYandex();
    const tables = await rig.open('Столы');
    const groupId = tables.groups[0].id;
    const keywords = Array.from({ length: 1_000 }, (_, index) => ({
      id: String(index + 1),
      groupId,
    }));
    const live = keywords.slice(1).map(({ id }) => ({
      Id: +id,
      AdGroupId: +groupId,
      Keyword: 'стол',
      State: 'ON',
      Status: 'ACCEPTED',
      Bid: 1,
    }));
    const SetResults: object[] = live.map(({ Id }) => ({
      KeywordId: Id,
      Errors: [],
      Warnings: [],
    }));
    SetResults[9] = itemError(5005);
    SetResults[19] = {
      KeywordId: 21,
      Warnings: [{ Code: 10160, Message: 'Ставка не будет применена' }],
    };
    const canned = {
      'keywords.get': result({ Keywords: live }),
      'keywordbids.set': result({ SetResults }),
    };
    rig.tap.intercept = (seen) => canned[nameOf(seen)];

    const { landed } = await rig.send(bidsOf({ ...tables, keywords }, ...keywords.map(() => 7)));
    expect(landed.failedRows).toEqual([
      { index: 0, message: expect.stringContaining('no such keyword') },
      { index: 10, message: expect.stringMatching(/^5005/) },
      { index: 20, message: expect.stringMatching(/^10160/) },
    ]);
    expect(
      rig.seen('keywordbids.set').map(({ body }) => JSON.parse(body).params.KeywordBids.length),
    ).toEqual([999]);
  });

  it('fails where the only bid came back with warning 10160', async () => {
    const rig = await startYandex();
    const change = bidsOf(await rig.open('Столы'), 7);
    rig.answer(
      'keywordbids.set',
      result({ SetResults: [{ KeywordId: 1, Warnings: [{ Code: 10160, Message: '' }] }] }),
    );
    expect(await rig.send(change)).toMatchObject({
      outcome: 'failed',
      message: expect.stringContaining('10160'),
    });
  });

  it('writes SearchBid or NetworkBid, since Bid fails the whole call', async () => {
    const rig = await startYandex();
    const tables = await rig.open('Столы');
    const grinders = bidsOf(await rig.open('Кофемолки', rig.accounts[1]), 8);
    await rig.send(bidsOf(tables, 7));
    await rig.send(grinders, rig.accounts[1]);
    expect(rig.seen('keywordbids.set').map(({ body }) => /"\w+Bid":\d+/.exec(body)?.[0])).toEqual([
      '"SearchBid":7000000',
      '"NetworkBid":8000000',
    ]);
    expect(await rig.shows(grinders, rig.accounts[1])).toEqual({});
    const { body } = await rig.raw('json/v501/keywordbids', {
      method: 'set',
      params: { KeywordBids: [{ KeywordId: tables.keywords[0].id, Bid: 7_000_000 }] },
    });
    expect(body.error.error_code).toBe(8000);
  });

  it('warns of autotargeting, and shows a partly landed write row by row', async () => {
    const rig = await startYandex();
    const tables = await rig.open('Столы');
    expect(await rig.rehearse(bidsOf(tables, 7, 8, 9))).toEqual([
      expect.stringContaining('autotargeting'),
    ]);
    await rig.send(bidsOf(tables, 7, 0.1, 9));
    expect(await rig.shows(bidsOf(tables, 7, 8, 9))).toMatchObject({ failedRows: [{ index: 1 }] });
  });
});

describe('ads', () => {
  it('keeps all 19 digits of an id both ways, where a rounded one names nothing', async () => {
    const rig = await startYandex();
    const tables = await rig.open('Столы');
    const { createdAdId, steps } = (await rig.send(adOf(tables))).landed;
    expect(steps).toEqual([
      { name: 'add', outcome: 'applied' },
      { name: 'moderate', outcome: 'applied' },
    ]);
    expect(createdAdId).toMatch(/^\d{19}$/);
    expect(rig.seen('ads.add')[0].reply).toContain(`"Id":${createdAdId}}`);
    expect(rig.seen('ads.moderate')[0].body).toContain(`[${createdAdId}]`);
    expect((await rig.open('Столы')).ads.at(-1)).toMatchObject({
      id: createdAdId,
      review: 'MODERATION',
      headlines: adOf(tables).headlines,
    });
    const rounded = await rig.raw('json/v501/ads', {
      method: 'suspend',
      params: { SelectionCriteria: { Ids: [Number(createdAdId)] } },
    });
    expect(rounded.body.result.SuspendResults).toMatchObject([{ Errors: [{ Code: 8800 }] }]);

    rig.answer('ads.add', {
      status: 200,
      body: '{"result":{"AddResults":[{"Id":1842497672419288604}]}}',
    });
    expect((await rig.send(adOf(tables))).landed.createdAdId).toBe('1842497672419288604');
  });

  it('fails with the code of an error inside HTTP 200, and submits nothing', async () => {
    const rig = await startYandex();
    const change = adOf(await rig.open('Столы'));
    rig.answer('ads.add', result({ AddResults: [itemError(5002)] }));
    expect(await rig.send(change)).toMatchObject({ outcome: 'failed', details: { code: '5002' } });
    expect(rig.seen('ads.moderate')).toEqual([]);
  });

  it.each([
    ['not_applied', result({ ModerateResults: [itemError(8300)] })],
    ['not_applied', yandexError(152)],
    ['unknown', 'drop'],
  ])('reports the draft where submitting it ends %s', async (outcome, canned) => {
    const rig = await startYandex();
    const change = adOf(await rig.open('Столы'));
    rig.answer('ads.moderate', canned);
    const { landed } = await rig.send(change);
    expect(landed.steps).toMatchObject([
      { outcome: 'applied' },
      { outcome, message: expect.stringContaining('draft') },
    ]);
    expect(await rig.shows(change)).toMatchObject({
      createdAdId: landed.createdAdId,
      steps: [{ outcome: 'applied' }, { outcome: 'not_applied' }],
    });
    expect([rig.seen('ads.add').length, rig.seen('ads.moderate').length]).toEqual([1, 1]);
  });

  it('submits again where Yandex only asked for a pause', async () => {
    const rig = await startYandex();
    const change = adOf(await rig.open('Столы'));
    rig.answer('ads.moderate', yandexError(506), 1);
    expect((await rig.send(change)).landed.steps[1].outcome).toBe('applied');
    expect([rig.seen('ads.add').length, rig.seen('ads.moderate').length]).toEqual([1, 2]);
  });

  it('asks for leave before each step', async () => {
    const rig = await startYandex();
    const { landed } = await rig.client().send(adOf(await rig.open('Столы')), {
      ...LIMITS,
      maySend: () => rig.seen('ads.add').length === 0,
    });
    expect(landed.steps[1].outcome).toBe('not_applied');
    expect(rig.seen('ads.moderate')).toEqual([]);
  });

  it('refuses at preview what breaks a limit, and accepts what just fits', async () => {
    const rig = await startYandex();
    const [tables, chairs] = [await rig.open('Столы'), await rig.open('Стулья')];
    const letters = (count: number) => 'дубовыйстол '.repeat(9).slice(0, count);
    const cases = [
      [adOf(tables, { headlines: ['Стол', `${letters(56)}!`] }), 'headlines.1: has 57 characters'],
      [adOf(tables, { headlines: Array(8).fill('Стол') }), 'takes 1 to 7, not 8'],
      [adOf(tables, { headlines: ['д'.repeat(23)] }), 'word of more than 22'],
      [adOf(tables, { descriptions: [letters(82)] }), 'descriptions.0: has 82'],
      [adOf(tables, { descriptions: [`Да${'!'.repeat(16)}`] }), 'may have 15 of the marks'],
      [adOf(tables, { descriptions: ['Дуб , бук'] }), 'space before a comma'],
      [adOf(tables, { descriptions: ['Скидки 🔥'] }), 'emoji'],
      [adOf(tables, { url: `https://a.example/${'a'.repeat(1_024)}` }), 'url: '],
      [adOf(chairs, { headlines: ['Стул', letters(31)] }), 'headlines.1: has 31'],
      [adOf(chairs, { descriptions: ['Раз', 'Два'] }), 'takes 1, not 2'],
    ] as const;
    for (const [change, reason] of cases) {
      expect(await rig.rehearse(change)).toMatchObject(refusal('platform_refused', reason));
    }
    const longest = adOf(tables, {
      headlines: [letters(56)],
      descriptions: [letters(81) + '!'.repeat(15)],
    });
    for (let count = 0; count < 3; count++)
      expect((await rig.send(longest)).outcome).toBe('applied');
    expect(await rig.rehearse(adOf(tables))).toMatchObject(
      refusal('change_not_supported', 'limit of 3 responsive ads'),
    );
  });
});

describe('a write that goes wrong', () => {
  it('is never resent, and is retried only where Yandex proves it was not applied', async () => {
    const rig = await startYandex();
    const change = statusOf(await rig.open('Столы'), 'paused');
    const cases = [
      [{ status: 204, body: '' }, 'unknown'],
      [{ status: 502, body: '<html>' }, 'unknown'],
      [{ status: 200, body: '{"result":{"Suspend' }, 'unknown'],
      [result({}), 'unknown'],
      [result({ SuspendResults: [{}] }), 'unknown'],
      [result({ SuspendResults: [itemError(1002)] }), 'unknown'],
      [yandexError(1000), 'unknown'],
      [yandexError(1020), 'unknown'],
      ['drop', 'unknown'],
      [yandexError(54), 'failed'],
      [yandexError(8000), 'failed'],
      [result({ SuspendResults: [itemError(8300)] }), 'failed'],
      [
        result({ SuspendResults: [{ Id: 1, Warnings: [{ Code: 10020, Message: '' }] }] }),
        'applied',
      ],
      [yandexError(52), 'retry'],
      [yandexError(53), 'retry'],
      [yandexError(152), 'retry'],
      [yandexError(56), 'retry'],
    ] as const;
    for (const [index, [canned, outcome]] of cases.entries()) {
      rig.answer('campaigns.suspend', canned);
      expect([canned, (await rig.send(change)).outcome]).toEqual([canned, outcome]);
      expect(rig.seen('campaigns.suspend')).toHaveLength(index + 1);
    }
  });

  it('may be tried again if the read before it hangs', async () => {
    const rig = await startYandex();
    const change = budgetOf(await rig.open('Столы'), 500);
    rig.answer('campaigns.get', 'hang');
    expect((await rig.client().send(change, sendWithin(200))).outcome).toBe('retry');
    expect(await rig.writes()).toEqual([]);
  });

  it('is not sent while the read before it fails', async () => {
    const rig = await startYandex();
    const change = budgetOf(await rig.open('Столы'), 500);
    rig.answer('campaigns.get', yandexError(1020));
    expect(await rig.send(change)).toMatchObject({
      outcome: 'retry',
      message: expect.stringMatching(/^Nothing was sent/),
    });
    expect(await rig.writes()).toEqual([]);
  });

  it.each([
    ['drop_reply_after_write', 'unknown'],
    ['hang_after_write', 'unknown'],
    ['rate_limit', 'retry'],
    ['expire_token', 'retry'],
  ])('lands once under %s', async (fault, outcome) => {
    const rig = await startYandex();
    const change = adOf(await rig.open('Столы'));
    await rig.control('faults', { fault });
    const timeoutMs = fault === 'hang_after_write' ? 500 : 5_000;
    expect((await rig.client().send(change, { ...LIMITS, timeoutMs })).outcome).toBe(outcome);
    if (outcome === 'retry') expect((await rig.send(change)).outcome).toBe('applied');
    const { createdAdId } = (await rig.shows(change))!;
    expect(await rig.writes()).toMatchObject([{ operation: 'create_ad', targetId: createdAdId }]);
  });
});

it('loses no negative keyword that Yandex holds, and takes no missing list for an empty one', async () => {
  const rig = await startYandex();
  const { campaignId } = await rig.open('Столы');
  const add = (...phrases: string[]) => ({ kind: 'negatives', action: 'add', campaignId, phrases });
  await rig.rehearse(add('для дачи'));
  await rig.send(add('фото'));
  expect(await rig.shows(add('для дачи'))).toBeUndefined();
  await rig.send(add('для дачи'));
  expect(await rig.shows(add('для дачи'))).toEqual({});
  const texts = (await rig.client().listNegatives([campaignId])).map(({ text }) => text);
  expect(texts).toEqual(['!для дачи', '!как сделать', 'реферат', 'фото']);

  const withoutList = result({ Campaigns: [{ Id: Number(campaignId) }] });
  rig.tap.intercept = ({ body }) => body.includes('"NegativeKeywords"]') && withoutList;
  expect(await rig.send(add('авито'))).toMatchObject({ outcome: 'retry' });
  expect(rig.seen('campaigns.update')).toHaveLength(2);
});
