import { hasRoster, WESTERN_BUSINESSES } from '../roster.js';
import { type CampaignSeed, Seeder } from './seeder.js';
import type { Customer, World } from './world.js';

function americanCampaigns(seeder: Seeder): CampaignSeed[] {
  const gifts = seeder.budget(80n, { explicitlyShared: true });
  return [
    { name: 'Search: Loose leaf', budget: seeder.budget(50n), products: ['Green Tea', 'Oolong'] },
    { name: 'Search: Brand', budget: seeder.budget(30n), products: ['Hillside Tea'] },
    {
      name: 'Search: Teaware',
      budget: seeder.budget(40n),
      products: ['Teapots', 'Tea Cups'],
      quirks: { conversionRate: 0 },
    },
    {
      name: 'Search: Matcha',
      budget: seeder.budget(120n),
      products: ['Matcha'],
      quirks: { incident: { kind: 'cpc_jump', days: 3 } },
    },
    {
      name: 'Search: Herbal',
      // As a budget made through the API is: marked as shared, with one campaign on it.
      budget: seeder.budget(25n, { explicitlyShared: true }),
      products: ['Chamomile'],
    },
    { name: 'Поиск: Иван-чай', budget: seeder.budget(20n), products: ['Иван-чай'] },
    { name: 'Gifts: Sets', budget: gifts, products: ['Tea Gift Sets'] },
    { name: 'Gifts: Cards', budget: gifts, products: ['Tea Gift Cards'] },
    {
      name: 'Search: Subscriptions',
      budget: seeder.budget(60n),
      strategy: 'MAXIMIZE_CONVERSIONS',
      strategyMicros: 18_000_000n,
      products: ['Tea Club'],
      quirks: { incident: { kind: 'conversion_drop', days: 5 }, conversionRate: 0.12 },
    },
    {
      name: 'Search: Wholesale',
      budget: seeder.budget(45n),
      strategy: 'TARGET_SPEND',
      portfolioId: seeder.nextId(),
      products: ['Bulk Tea'],
    },
    {
      name: 'Display: Returning visitors',
      budget: seeder.budget(15n),
      channel: 'DISPLAY',
      strategy: 'TARGET_CPA',
      strategyMicros: 12_000_000n,
      paymentMode: 'CONVERSIONS',
    },
    {
      name: 'Spring harvest launch',
      budget: seeder.budget(1_500n, { period: 'CUSTOM_PERIOD' }),
      products: ['First Flush'],
    },
    {
      name: 'Video: Our gardens',
      budget: seeder.budget(35n),
      channel: 'VIDEO',
      strategy: 'TARGET_CPM',
    },
    {
      name: 'Search: Iced tea',
      budget: seeder.budget(20n),
      status: 'PAUSED',
      idleDays: 35,
      products: ['Iced Tea'],
    },
    {
      name: 'Clearance',
      budget: seeder.budget(10n),
      status: 'REMOVED',
      idleDays: 50,
      products: ['Tea Sale'],
    },
  ];
}

function europeanCampaigns(seeder: Seeder): CampaignSeed[] {
  return [
    { name: 'Suche: Schwarztee', budget: seeder.budget(45n), products: ['Assam', 'Darjeeling'] },
    {
      name: 'Performance Max: Shop',
      budget: seeder.budget(70n),
      channel: 'PERFORMANCE_MAX',
      strategy: 'MAXIMIZE_CONVERSION_VALUE',
    },
    {
      name: 'Suche: Rooibos',
      budget: seeder.budget(30n),
      strategy: 'TARGET_SPEND',
      strategyMicros: 900_000n,
      products: ['Rooibos'],
    },
    { name: 'Suche: Katalog', budget: seeder.budget(40n), products: ['Tee'], longTail: 1_000 },
    {
      name: 'Suche: Erntefest',
      budget: seeder.budget(25n),
      products: ['Apfeltee'],
      hasEnded: true,
      idleDays: 20,
    },
    { name: 'Suche: Samoware', budget: seeder.budget(15n) },
  ];
}

function rosterWorld(seeder: Seeder, agency: Customer): World {
  const clients = WESTERN_BUSINESSES.map(({ name, products }, at) =>
    seeder.customer(
      name,
      'USD',
      'America/Chicago',
      products.map((product, rank) => ({
        name: `Search: ${product}`,
        budget: seeder.budget(BigInt(90 + 10 * at - 25 * rank)),
        products: [product],
      })),
    ),
  );
  const manager = { ...agency, clients };
  return { customers: [manager, ...clients], direct: [manager] };
}

export function seedWorld(user: string, extraCampaigns = 0): World {
  const seeder = new Seeder(user);
  const agency = seeder.customer('Hillside Marketing', 'USD', 'America/Los_Angeles', []);
  if (hasRoster(user)) return rosterWorld(seeder, agency);
  const extras = Array.from({ length: extraCampaigns }, (_, index) => ({
    name: `Display: Region ${index + 1}`,
    budget: seeder.budget(BigInt(20 + (index % 60))),
    channel: 'DISPLAY' as const,
  }));
  const america: Customer = {
    ...seeder.customer('Hillside Tea US', 'USD', 'America/New_York', [
      ...americanCampaigns(seeder),
      ...extras,
    ]),
    spendingLimit: { limitMicros: 60_000_000_000n, servedMicros: 51_750_000_000n },
  };
  const japan: Customer = {
    ...seeder.customer('Hillside Tea Japan', 'JPY', 'Asia/Tokyo', [
      { name: '検索: 煎茶', budget: seeder.budget(4_000n), products: ['Sencha'] },
      { name: '検索: ほうじ茶', budget: seeder.budget(2_500n), products: ['Hojicha'] },
    ]),
    conversionActions: [],
  };
  const europe = seeder.customer(
    'Hillside Tea Europe',
    'EUR',
    'Europe/Berlin',
    europeanCampaigns(seeder),
  );
  const cancelled: Customer = {
    ...seeder.customer('Hillside Coffee', 'USD', 'America/New_York', []),
    status: 'CANCELED',
  };
  const manager: Customer = { ...agency, clients: [america, japan, europe, cancelled] };
  return { customers: [manager, ...manager.clients], direct: [manager, europe, cancelled] };
}
