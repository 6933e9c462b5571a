import { expect, it } from '@jest/globals';
import { roubles, startYandex } from './yandex-rig.js';

const REPORT = {
  SelectionCriteria: { DateFrom: '2020-01-01', DateTo: '2020-01-02' },
  FieldNames: ['Date', 'CampaignId', 'Cost'],
  ReportName: 'one',
  ReportType: 'CAMPAIGN_PERFORMANCE_REPORT',
  DateRangeType: 'CUSTOM_DATE',
  Format: 'TSV',
  IncludeVAT: 'NO',
};

it('answers mistakes as Yandex does, for the call or for the item, with HTTP 200', async () => {
  const rig = await startYandex();
  const [tables, kitchens, chairs, archived] = await Promise.all(
    ['Столы', 'Кухни', 'Стулья', 'Старый'].map((name) => rig.open(name)),
  );
  const select = (...Ids: string[]) => ({ SelectionCriteria: { Ids } });
  const update = ({ id }, wrapper: string, Search: object) => ({
    Campaigns: [{ Id: id, [wrapper]: { BiddingStrategy: { Search } } }],
  });
  const manual = (amount: number) => ({
    BiddingStrategyType: 'HIGHEST_POSITION',
    HighestPosition: { WeeklySpendLimit: roubles(amount) },
  });
  const bid = ({ keywords }, more = {}) => ({
    KeywordId: keywords[0].id,
    SearchBid: roubles(5),
    ...more,
  });
  const ad = ({ groups }, title: string) => ({
    Ads: [
      {
        AdGroupId: groups[0].id,
        ResponsiveAd: { Titles: [title], Texts: ['Дуб'], Href: 'https://a.example' },
      },
    ],
  });
  const cases = [
    ['ads.get', { SelectionCriteria: {}, FieldNames: ['Id'] }, 4001],
    [
      'ads.get',
      { SelectionCriteria: { CampaignIds: Array(11).fill(1) }, FieldNames: ['Id'] },
      4001,
    ],
    ['ads.get', { ...select('1'), FieldNames: ['Title'] }, 8000],
    ['campaigns.get', { FieldNames: ['Id'], Page: { Limit: 10_001 } }, 4002],
    ['campaigns.explode', {}, 55],
    ['campaigns.archive', select(tables.id), 8303],
    ['campaigns.resume', select(tables.id), 10021],
    ['campaigns.suspend', select(archived.id), 8300],
    ['campaigns.update', update(tables, 'UnifiedCampaign', manual(299)), 5005],
    ['campaigns.update', update(chairs, 'TextCampaign', manual(500)), 8000],
    ['campaigns.update', update(chairs, 'UnifiedCampaign', manual(500)), 4000],
    [
      'campaigns.update',
      update(tables, 'UnifiedCampaign', { ...manual(500), BiddingStrategyType: 'AVERAGE_CPA' }),
      4000,
    ],
    ['keywordbids.set', { KeywordBids: [bid(kitchens)] }, 9601],
    ['keywordbids.set', { KeywordBids: [bid(tables, { NetworkBid: roubles(5) })] }, 10160],
    ['keywordbids.set', { KeywordBids: [bid(tables), { AdGroupId: 1, SearchBid: 1 }] }, 4005],
    ['ads.add', ad(tables, 'дуб '.repeat(15)), 5001],
    ['ads.add', ad(tables, 'Дуб , бук'), 5006],
    ['ads.add', ad(chairs, 'Дуб'), 6000],
    ['ads.moderate', select(tables.ads[0].id), 8300],
  ] as const;
  for (const [name, params, code] of cases) {
    const [service, method] = name.split('.');
    const { status, text } = await rig.raw(`json/v501/${service}`, { method, params });
    expect([name, status, Number(/"(?:error_code|Code)":(\d+)/.exec(text)?.[1])]).toEqual([
      name,
      200,
      code,
    ]);
  }
  expect((await rig.raw('json/v501/campaigns', '{')).body.error.error_code).toBe(8000);
  expect((await rig.raw('json/v501/nothing', {})).status).toBe(404);
});

it('frames a report unless told not to, keeps its name, queues five and takes 20 requests', async () => {
  const rig = await startYandex();
  const ask = (changes = {}) => rig.raw('json/v5/reports', { params: { ...REPORT, ...changes } });
  expect((await ask()).text).toBe(
    '"one (2020-01-01 - 2020-01-02)"\nDate\tCampaignId\tCost\nTotal rows: 0\n',
  );
  expect((await ask({ IncludeVAT: 'YES' })).body.error.error_code).toBe('4000');
  const burst = await Promise.all(Array.from({ length: 19 }, () => ask()));
  expect(burst.flatMap(({ body }) => body?.error.error_code ?? [])).toEqual(['56']);

  const slow = await startYandex({ yandexDirect: { reportBuildMs: 60_000 } });
  const queued = await Promise.all(
    ['a', 'b', 'c', 'd', 'e', 'f'].map((ReportName) =>
      slow.raw('json/v5/reports', { params: { ...REPORT, ReportName } }),
    ),
  );
  expect(queued.flatMap(({ body }) => body?.error.error_code ?? [])).toEqual(['9000']);
});

it('adds campaigns for trials at scale, and edits a budget without listing a write', async () => {
  const rig = await startYandex({ extraCampaigns: 30 });
  const { id } = await rig.open('Регион 30');
  await rig.control('edits', { campaignId: id, budgetAmount: '777.70' });
  expect((await rig.open('Регион 30')).budget).toMatchObject({ micros: 777_700_000n });
  expect(await rig.writes()).toEqual([]);
});
