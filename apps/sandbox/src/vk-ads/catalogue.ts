import { RUSSIAN_BUSINESSES } from '../roster.js';
import type { TrafficProfile } from '../traffic.js';
import type { Status } from './world.js';

/** In whole roubles. */
export interface LimitsSeed {
  readonly daily?: number;
  readonly lifetime?: number;
  readonly cap?: number;
}

export interface GroupSeed extends LimitsSeed {
  readonly name: string;
  /** One banner is made for each. */
  readonly titles: readonly string[];
  readonly status?: Status;
  /** Puts the group on an older strategy. */
  readonly fixedPrice?: number;
}

/** With a budget it holds the limits. Without one, its groups do. */
export interface PlanSeed extends LimitsSeed {
  readonly name: string;
  readonly page: string;
  readonly groups: readonly GroupSeed[];
  readonly status?: Status;
  readonly endsInDays?: number;
  /** It buys clicks, and has no goal by which VK could count conversions. */
  readonly isUntracked?: boolean;
  /** For each banner. */
  readonly traffic?: Partial<TrafficProfile> & { readonly quietDays?: number };
}

export interface AccountSeed {
  readonly name: string;
  readonly site: string;
  readonly pitch: string;
  readonly balance: number;
  readonly status?: Status;
  readonly plans: readonly PlanSeed[];
}

export const FURNITURE: AccountSeed = {
  name: 'Мебель «Северный дуб»',
  site: 'https://severny-dub.example',
  pitch: 'Массив дуба, своё производство. Изготовим за 10 дней и привезём.',
  balance: 184_250.5,
  plans: [
    {
      name: 'Письменные столы: продажи',
      page: 'stoly',
      daily: 3_000,
      cap: 900,
      groups: [
        { name: 'Москва, 25–45', titles: ['Письменные столы из дуба', 'Стол для работы из дома'] },
        { name: 'Петербург, 25–45', titles: ['Дубовый стол с доставкой'] },
      ],
    },
    {
      name: 'Кухни на заказ: регионы',
      page: 'kuhni',
      groups: [
        { name: 'Казань', daily: 1_200, cap: 1_100, titles: ['Кухни на заказ в Казани'] },
        { name: 'Екатеринбург', daily: 1_500, cap: 950, titles: ['Кухни в Екатеринбурге'] },
        { name: 'Новосибирск', daily: 1_100, titles: ['Кухни в Новосибирске'] },
        { name: 'Самара', daily: 500, cap: 800, status: 'blocked', titles: [] },
      ],
    },
    {
      name: 'Ретаргетинг: брошенные корзины',
      page: 'korzina',
      daily: 3_500,
      traffic: { conversionRate: 0.08, incident: { kind: 'spend_spike', days: 2 } },
      groups: [{ name: 'Корзина, 14 дней', titles: ['Ваш заказ ждёт вас'] }],
    },
    {
      name: 'Детские кровати: продажи',
      page: 'krovati',
      daily: 2_500,
      cap: 700,
      traffic: {
        clicksPerDay: 90,
        conversionRate: 0.09,
        incident: { kind: 'conversion_drop', days: 4 },
      },
      groups: [{ name: 'Родители, 27–40', titles: ['Кровать, которая растёт'] }],
    },
    {
      name: 'Офисные кресла: широкая аудитория',
      page: 'kresla',
      daily: 2_000,
      traffic: { clicksPerDay: 70, conversionRate: 0 },
      groups: [{ name: 'Вся Россия, 18+', titles: ['Кресла для долгой работы'] }],
    },
    {
      name: 'Блог: как выбрать мебель',
      page: 'blog',
      isUntracked: true,
      traffic: { costPerClick: 9 },
      groups: [
        { name: 'Ремонт и интерьер', daily: 600, cap: 15, titles: ['Как выбрать стол на годы'] },
        { name: 'Новосёлы', daily: 500, fixedPrice: 11, titles: ['С чего начать обстановку'] },
      ],
    },
    {
      name: 'Распродажа выставочных образцов',
      page: 'rasprodazha',
      lifetime: 150_000,
      endsInDays: 30,
      groups: [{ name: 'Рядом с салонами', titles: ['Образцы из салона со скидкой'] }],
    },
    {
      name: 'Садовая мебель',
      page: 'sad',
      daily: 1_500,
      status: 'blocked',
      traffic: { quietDays: 40 },
      groups: [{ name: 'Дачники', titles: ['Скамьи и столы для сада'] }],
    },
    {
      name: 'Открытие салона в Твери',
      page: 'tver',
      daily: 1_200,
      endsInDays: -20,
      traffic: { quietDays: 20 },
      groups: [{ name: 'Тверь', titles: ['Мы открылись в Твери'] }],
    },
    {
      name: 'Стеллажи: тест',
      page: 'stellazhi',
      daily: 1_200,
      status: 'deleted',
      traffic: { quietDays: 60 },
      groups: [{ name: 'Книголюбы', titles: ['Стеллажи до потолка'] }],
    },
  ],
};

export const SCHOOL: AccountSeed = {
  name: 'Школа языков «Лингва Парк»',
  site: 'https://lingva-park.example',
  pitch: 'Группы до шести человек. Первый урок бесплатно.',
  balance: 12_400,
  plans: [
    {
      name: 'Английский для взрослых',
      page: 'english',
      daily: 2_400,
      cap: 450,
      traffic: { orderValue: 5_900, incident: { kind: 'cpc_jump', days: 3 } },
      groups: [{ name: 'Специалисты, 24–40', titles: ['Английский для работы'] }],
    },
    {
      name: 'Китайский с нуля',
      page: 'chinese',
      daily: 1_200,
      traffic: { orderValue: 6_400 },
      groups: [{ name: 'Студенты', titles: ['Китайский с нуля за полгода'] }],
    },
  ],
};

export const BLOCKED: AccountSeed = {
  name: 'Кофейня «Зерно»',
  site: 'https://zerno.example',
  pitch: 'Свежая обжарка каждую неделю.',
  balance: 0,
  status: 'blocked',
  plans: [],
};

export const ROSTER: readonly AccountSeed[] = RUSSIAN_BUSINESSES.map(
  ({ name, slug, products }) => ({
    name,
    site: `https://${slug}.example`,
    pitch: 'Закажите на сайте, привезём завтра.',
    balance: 45_000,
    plans: products.map((product) => ({
      name: `${product}: продажи`,
      page: 'katalog',
      daily: 1_200,
      traffic: { orderValue: 3_200 },
      groups: [{ name: 'Москва, 25–55', titles: [product] }],
    })),
  }),
);

export const plainPlan = (number: number): PlanSeed => ({
  name: `Каталог: подборка ${number}`,
  page: 'katalog',
  daily: 1_500,
  groups: [{ name: `Аудитория ${number}`, titles: ['Мебель из массива дуба'] }],
});
