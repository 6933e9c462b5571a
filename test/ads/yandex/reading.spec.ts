import { describe, expect, it } from '@jest/globals';
import { settle } from '../../../libs/ads/src/port/settle.js';
import { budgetOf, result, startYandex, statusOf, yandexError } from './yandex-rig.js';

const ALL = { includeRemoved: true };

describe('campaigns', () => {
  it('come from every page, each with its status, budget and steering amount', async () => {
    const rig = await startYandex({ pageRows: 4 });
    const campaigns = await rig.client().listCampaigns(ALL);
    expect(
      campaigns.map(({ name, status, budget, strategyBid }) =>
        [
          name,
          status,
          budget?.period,
          budget && Number(budget.micros / 1_000_000n),
          strategyBid?.kind,
        ]
          .filter(Boolean)
          .join(' | '),
      ),
    ).toEqual([
      'Поиск: Столы из дуба | active | weekly | 21000',
      'Поиск: Кухни на заказ | active | weekly | 28000 | target_cpa',
      'РСЯ: Диваны | active | weekly | 35000 | click_cap',
      'Поиск: Конкуренты | active | weekly | 9000 | click_cap',
      'Поиск: Бренд | active | weekly | 7000',
      'Сезонная распродажа | active | lifetime | 150000 | click_cap',
      'Пакет: Кровати | active | weekly | 18000',
      'Пакет: Матрасы | active | weekly | 18000',
      'ТГК: Стулья | active',
      'Медийная: Шоурум | active',
      'Поиск: Садовая мебель | paused | weekly | 5000',
      'Черновик: Детская | draft | weekly | 4000 | click_cap',
      'Чёрная пятница | ended | weekly | 30000 | click_cap',
      'Старый каталог | archived | weekly | 3000',
    ]);
    expect((await rig.open('Кровати')).sharesBudgetWith).toEqual([
      { id: campaigns[7].id, name: 'Пакет: Матрасы' },
    ]);
    expect(await rig.open('Подписка', rig.accounts[1])).toMatchObject({
      status: 'active',
      notServingBecause: 'Out of funds (OFF)',
    });
  });

  it('are read through v501, since v5 mislabels unified ones', async () => {
    const rig = await startYandex();
    await rig.send(budgetOf(await rig.open('Столы'), 500));
    expect(rig.seen('campaigns.update')).toMatchObject([
      { path: expect.stringContaining('/v501/'), body: expect.stringContaining('UnifiedCampaign') },
    ]);
    const unified = {
      method: 'get',
      params: { SelectionCriteria: { Types: ['UNIFIED_CAMPAIGN'] }, FieldNames: ['Id'] },
    };
    expect((await rig.raw('json/v5/campaigns', unified)).body).toEqual({ result: {} });
    expect((await rig.raw('json/v501/campaigns', unified)).body.result.Campaigns).toHaveLength(12);
  });

  it('survive values newer than the adapter, and text that cannot be stored', async () => {
    const rig = await startYandex();
    const CustomPeriodBudget = {
      SpendLimit: 5,
      StartDate: '2027-01-01',
      EndDate: '2027-01-10',
      AutoContinue: 'YES',
    };
    const BiddingStrategy = {
      Search: { BiddingStrategyType: 'NEW_IDEA', NewIdea: { CustomPeriodBudget } },
      Network: { BiddingStrategyType: 'UNKNOWN' },
    };
    const Campaigns = [
      {
        Id: 1,
        Name: 'a\0',
        Type: 'UNIFIED_CAMPAIGN',
        State: 'FROZEN',
        Status: 'ACCEPTED',
        UnifiedCampaign: { BiddingStrategy },
      },
    ];
    rig.answer('campaigns.get', result({ Campaigns }));
    expect(await rig.client().listCampaigns(ALL)).toMatchObject([
      {
        name: 'a\uFFFD',
        status: 'unknown',
        notServingBecause: '(FROZEN)',
        budget: { period: 'lifetime', ceilingPercent: { month: 400n } },
        restrictions: { budget: expect.stringContaining('only in Yandex Direct') },
      },
    ]);
  });

  it('hold groups without bids, keywords whose bids count only when manual, and whole ads', async () => {
    const rig = await startYandex({ pageRows: 5 });
    const tables = await rig.open('Столы');
    expect(tables.groups).toMatchObject([{ bid: null, budget: null }, { bid: null }]);
    expect(tables.keywords.slice(0, 3)).toMatchObject([
      { matchType: 'broad', bid: { ownMicros: 45_000_000n, source: 'keyword' } },
      { matchType: 'exact' },
      { matchType: 'autotargeting', bid: { ownMicros: 0n, source: 'strategy' } },
    ]);
    expect(
      tables.ads.map(({ headlines, descriptions }) => [headlines.length, descriptions.length]),
    ).toEqual([
      [2, 1],
      [2, 2],
    ]);
    expect((await rig.open('Кухни')).keywords[0].bid).toMatchObject({
      effectiveMicros: 0n,
      source: 'strategy',
    });
    expect(await rig.client().listKeywords(tables.id, [tables.groups[1].id, 'abc'])).toEqual(
      tables.keywords.slice(3),
    );
    expect((await rig.open('Медийная')).groups).toEqual([]);
    expect(await rig.client().listLandingUrls()).toHaveLength(15);
    for (const id of ['', 'abc', '0', '9'.repeat(19)])
      expect(await rig.client().findCampaign(id)).toBeUndefined();
  });
});

describe('funds', () => {
  it('come from Live 4 for a shared account, by its login and never an e-mail address', async () => {
    const rig = await startYandex();
    expect(await rig.client().readFunds()).toEqual({ kind: 'balance', micros: 184_230_500_000n });
    const [{ body, headers }] = rig.seen('AccountManagement');
    expect(JSON.parse(body).param.SelectionCriteria).toEqual({ Logins: [rig.accounts[0].handle] });
    expect(headers).not.toHaveProperty('client-login');
    expect(rig.seen('campaigns.get')).toEqual([]);
    const byEmail = rig.client({
      ...rig.accounts[0],
      handle: `${rig.accounts[0].handle}@yandex.ru`,
    });
    expect(await byEmail.readFunds()).toEqual({
      kind: 'unavailable',
      reason: expect.stringContaining('259'),
    });
  });

  it("are the campaigns' own without a shared account, and negative for a debt", async () => {
    const rig = await startYandex();
    expect(await rig.client(rig.accounts[1]).readFunds()).toEqual({
      kind: 'balance',
      micros: 20_750_000_000n,
    });
    rig.answer('AccountManagement', {
      status: 200,
      body: { data: { Accounts: [{ Amount: -0.1234567, Currency: 'RUB' }] } },
    });
    expect(await rig.client().readFunds()).toEqual({ kind: 'balance', micros: -123_456n });
    rig.answer('AccountManagement', {
      status: 200,
      body: { error_code: 58, error_str: 'No', error_detail: '' },
    });
    expect(await settle(rig.client().readFunds())).toMatchObject({
      code: 'platform_access_denied',
    });
  });
});

describe('a read that goes wrong', () => {
  it('is tried again where that may help, and else names the cause', async () => {
    const rig = await startYandex();
    const read = () => settle(rig.client().listCampaigns(ALL));
    for (const canned of [
      yandexError(52),
      yandexError(1000),
      yandexError(506),
      { status: 204, body: '' },
    ]) {
      rig.answer('campaigns.get', canned, 1);
      expect(await read()).toHaveLength(14);
    }
    const lasting = [
      [yandexError(1020), 'platform_unavailable'],
      [yandexError(513), 'platform_access_denied'],
      [yandexError(4001), 'platform_refused'],
      [{ status: 404, body: {} }, 'platform_reply_unreadable'],
      [result({ Campaigns: [{ Id: 'x' }] }), 'platform_reply_unreadable'],
      [result({ LimitedBy: 0 }), 'platform_reply_unreadable'],
    ] as const;
    for (const [canned, code] of lasting) {
      rig.answer('campaigns.get', canned, 1);
      expect(await read()).toMatchObject({ code });
    }
  });

  it("warns of an account's last points, says when they are gone, and spares its neighbour", async () => {
    const rig = await startYandex({ yandexDirect: { dailyPoints: 200 } });
    const pause = statusOf(await rig.open('Столы'), 'paused');
    expect(await rig.rehearse(pause)).toEqual([
      expect.stringContaining('nearly out of API points'),
    ]);
    let outcome;
    do outcome = await settle(rig.client().listCampaigns(ALL));
    while (Array.isArray(outcome));
    expect(outcome).toMatchObject({
      status: 429,
      message: expect.stringMatching(/\d of 200 daily API points/),
    });
    expect(await rig.send(pause)).toMatchObject({ outcome: 'retry', retryAfterMs: 600_000 });
    expect(await rig.client(rig.accounts[1]).listCampaigns(ALL)).toHaveLength(3);
  });
});
