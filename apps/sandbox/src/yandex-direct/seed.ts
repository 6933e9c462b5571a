import { hasRoster, RUSSIAN_BUSINESSES } from '../roster.js';
import { dateOf, todayIn } from '../traffic.js';
import { type CampaignSeed, roubles, Seeder } from './seeder.js';
import type { Block, Side, Strategy, World } from './world.js';

const ADVERTISER_PREFIX = 'advertiser-';
const GOAL_ID = 20_002n;
const ROASTERY = 'https://zerno-coffee.example';

const OFF: Side = { type: 'SERVING_OFF', block: {} };
const onSearch = (type: string, block: Block): Strategy => ({
  Search: { type, block },
  Network: OFF,
});
const weekly = (type: string, amount: number, block: Block = {}): Strategy =>
  onSearch(type, { WeeklySpendLimit: roubles(amount), ...block });
const manual = (amount: number): Strategy => weekly('HIGHEST_POSITION', amount);
const clicks = (amount: number): Strategy =>
  weekly('WB_MAXIMUM_CLICKS', amount, { BidCeiling: null });

function furnitureCampaigns(portfolioId: bigint): CampaignSeed[] {
  const today = todayIn('Europe/Moscow').day;
  const CustomPeriodBudget = {
    SpendLimit: roubles(150_000),
    StartDate: dateOf(today - 90),
    EndDate: dateOf(today + 29),
    AutoContinue: 'NO',
  } as const;
  return [
    {
      name: 'Поиск: Столы из дуба',
      strategy: manual(21_000),
      products: ['Обеденный стол', 'Письменный стол'],
    },
    {
      name: 'Поиск: Кухни на заказ',
      strategy: weekly('AVERAGE_CPA', 28_000, { AverageCpa: roubles(900), GoalId: GOAL_ID }),
      products: ['Кухня на заказ', 'Угловая кухня'],
      traffic: {
        clicksPerDay: 20,
        conversionRate: 0.09,
        incident: { kind: 'conversion_drop', days: 3 },
      },
    },
    {
      name: 'РСЯ: Диваны',
      strategy: {
        Search: OFF,
        Network: {
          type: 'WB_MAXIMUM_CLICKS',
          block: { WeeklySpendLimit: roubles(35_000), BidCeiling: roubles(25) },
        },
      },
      products: ['Угловой диван'],
      traffic: {
        clicksPerDay: 40,
        costPerClick: 14,
        conversionRate: 0.02,
        incident: { kind: 'spend_spike', days: 2 },
      },
    },
    {
      name: 'Поиск: Конкуренты',
      strategy: clicks(9_000),
      products: ['Мебель недорого'],
      traffic: { conversionRate: 0 },
    },
    {
      name: 'Поиск: Бренд',
      strategy: manual(7_000),
      products: ['Мебель Дубрава'],
      tracksConversions: false,
      traffic: { costPerClick: 9 },
    },
    {
      name: 'Сезонная распродажа',
      strategy: onSearch('WB_MAXIMUM_CLICKS', { WeeklySpendLimit: null, CustomPeriodBudget }),
      products: ['Комод'],
    },
    {
      name: 'Пакет: Кровати',
      strategy: clicks(18_000),
      portfolioId,
      products: ['Кровать из массива'],
    },
    { name: 'Пакет: Матрасы', strategy: clicks(18_000), portfolioId, products: ['Матрас'] },
    {
      name: 'ТГК: Стулья',
      type: 'TEXT_CAMPAIGN',
      strategy: onSearch('HIGHEST_POSITION', {}),
      products: ['Деревянный стул'],
    },
    {
      name: 'Медийная: Шоурум',
      type: 'CPM_BANNER_CAMPAIGN',
      strategy: { Search: OFF, Network: OFF },
      products: [],
    },
    {
      name: 'Поиск: Садовая мебель',
      strategy: manual(5_000),
      stop: 'SUSPENDED',
      products: ['Садовая скамья'],
      traffic: null,
    },
    {
      name: 'Черновик: Детская',
      strategy: clicks(4_000),
      review: 'DRAFT',
      products: ['Детская кровать'],
      traffic: null,
    },
    {
      name: 'Чёрная пятница',
      strategy: clicks(30_000),
      hasEnded: true,
      products: ['Шкаф'],
      traffic: null,
    },
    {
      name: 'Старый каталог',
      strategy: manual(3_000),
      stop: 'ARCHIVED',
      products: ['Стеллаж'],
      traffic: null,
    },
  ];
}

const coffeeCampaigns = (): CampaignSeed[] => [
  {
    name: 'Поиск: Кофе в зёрнах',
    strategy: weekly('PAY_FOR_CONVERSION', 12_000, { Cpa: roubles(450), GoalId: GOAL_ID }),
    funds: roubles(18_400),
    products: ['Кофе в зёрнах'],
    site: ROASTERY,
  },
  {
    name: 'РСЯ: Кофемолки',
    type: 'TEXT_CAMPAIGN',
    strategy: { Search: OFF, Network: { type: 'MAXIMUM_COVERAGE', block: {} } },
    funds: roubles(2_350),
    products: ['Ручная кофемолка'],
    traffic: { costPerClick: 11 },
    site: ROASTERY,
  },
  {
    name: 'Поиск: Подписка на кофе',
    strategy: clicks(3_000),
    funds: 0n,
    products: ['Подписка на кофе'],
    traffic: null,
    site: ROASTERY,
  },
  {
    name: 'Мастер кампаний',
    isWizard: true,
    strategy: clicks(2_000),
    products: ['Кофе'],
    traffic: { clicksPerDay: 3 },
    site: ROASTERY,
  },
];

function rosterWorld(seeder: Seeder): World {
  const clients = RUSSIAN_BUSINESSES.map(({ name, slug, products }) => {
    const seeds = products.map((product) => ({
      name: `Поиск: ${product}`,
      strategy: manual(9_000),
      products: [product],
      site: `https://${slug}.example`,
    }));
    return seeder.client(slug, name, seeds, '60000');
  });
  return { own: undefined, clients, lastAdId: seeder.lastAdId };
}

/** A user whose name starts with `advertiser-` owns the first account. Any other is an agency. */
export function seedWorld(user: string, extraCampaigns = 0): World {
  const seeder = new Seeder(user);
  if (hasRoster(user)) return rosterWorld(seeder);
  const extras = Array.from({ length: extraCampaigns }, (_, index) => ({
    name: `Поиск: Регион ${index + 1}`,
    strategy: manual(3_500),
    products: ['Мебель из массива'],
    hasOneKeyword: true,
  }));
  const seeds = [...furnitureCampaigns(seeder.nextId()), ...extras];
  const furniture = seeder.client(
    'dubrava-mebel',
    'Мебельная фабрика «Дубрава»',
    seeds,
    '184230.5',
  );
  const clients = [
    furniture,
    seeder.client('zerno-coffee', 'Обжарочный цех «Зерно»', coffeeCampaigns()),
    { ...seeder.client('lyutik-flowers', 'Цветы «Лютик»', [], '0'), isArchived: true },
  ];
  const own = user.startsWith(ADVERTISER_PREFIX) ? furniture : undefined;
  return { own, clients, lastAdId: seeder.lastAdId };
}
