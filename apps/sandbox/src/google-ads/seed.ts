import { hash } from 'node:crypto';
import type { Budget, Campaign, Currency, Customer, Group, World } from './world.js';

const UNIT_MICROS = 1_000_000n;
const USUAL_BID_MICROS = { USD: 1_000_000n, EUR: 800_000n, JPY: 120_000_000n } as const;

interface CampaignSeed extends Partial<Omit<Campaign, 'id' | 'groups'>> {
  readonly name: string;
  readonly budget: Budget;
  /** One ad group is made for each. */
  readonly products?: readonly string[];
}

/** Every id starts with nine digits drawn from the token: the same after a restart, and its own. */
class Seeder {
  private readonly prefix: bigint;
  private customerCount = 0n;
  private objectCount = 0n;

  constructor(refreshToken: string) {
    const digest = BigInt(`0x${hash('sha256', refreshToken, 'hex')}`);
    this.prefix = 100_000_000n + (digest % 900_000_000n);
  }

  nextId(): bigint {
    return this.prefix * 1_000n + ++this.objectCount;
  }

  budget(units: bigint, overrides: Partial<Budget> = {}): Budget {
    const micros = units * UNIT_MICROS;
    return { id: this.nextId(), period: 'DAILY', explicitlyShared: false, micros, ...overrides };
  }

  customer(name: string, currency: Currency, timeZone: string, seeds: CampaignSeed[]): Customer {
    const id = this.prefix * 10n + this.customerCount++;
    const campaigns = seeds.map((seed) => this.campaign(seed, USUAL_BID_MICROS[currency]));
    return { id, name, currency, timeZone, status: 'ENABLED', clients: [], campaigns };
  }

  private campaign({ products = [], ...seed }: CampaignSeed, bidMicros: bigint): Campaign {
    return {
      id: this.nextId(),
      status: 'ENABLED',
      channel: 'SEARCH',
      strategy: 'MANUAL_CPC',
      paymentMode: 'CLICKS',
      groups: products.map((product) => this.group(product, bidMicros)),
      ...seed,
    };
  }

  private group(product: string, bidMicros: bigint): Group {
    const id = this.nextId();
    const term = product.toLowerCase();
    const ownBid = (bidMicros * 3n) / 2n;
    // A criterion id names a text, not a place, so the negative keyword's repeats in every group.
    const sharedId = this.prefix * 1_000n;
    return {
      id,
      name: product,
      bidMicros,
      keywords: [
        { id: this.nextId(), text: `buy ${term}`, matchType: 'EXACT', bidMicros: ownBid } as const,
        { id: this.nextId(), text: `${term} online`, matchType: 'PHRASE' } as const,
        { id: this.nextId(), text: term, matchType: 'BROAD', bidMicros: 0n } as const,
        { id: sharedId, text: 'free', matchType: 'BROAD' } as const,
      ].map((keyword) => ({ ...keyword, negative: keyword.id === sharedId })),
      ads: [
        {
          id: this.nextId(),
          finalUrl: `https://hillside-tea.example/shop/${id}`,
          headlines: [product, 'Picked This Season', 'Free Delivery Over 40'],
          descriptions: ['Bought straight from the growers.', 'Packed on the day you order.'],
        },
      ],
    };
  }
}

function americanCampaigns(seeder: Seeder): CampaignSeed[] {
  const gifts = seeder.budget(80n, { explicitlyShared: true });
  return [
    { name: 'Search: Loose leaf', budget: seeder.budget(50n), products: ['Green Tea', 'Oolong'] },
    { name: 'Search: Brand', budget: seeder.budget(30n), products: ['Hillside Tea'] },
    { name: 'Search: Teaware', budget: seeder.budget(40n), products: ['Teapots', 'Tea Cups'] },
    { name: 'Search: Matcha', budget: seeder.budget(120n), products: ['Matcha'] },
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
      products: ['Tea Club'],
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
      products: ['Iced Tea'],
    },
    { name: 'Clearance', budget: seeder.budget(10n), status: 'REMOVED', products: ['Tea Sale'] },
  ];
}

export function seedWorld(refreshToken: string): World {
  const seeder = new Seeder(refreshToken);
  const agency = seeder.customer('Hillside Marketing', 'USD', 'America/Los_Angeles', []);
  const america = seeder.customer(
    'Hillside Tea US',
    'USD',
    'America/New_York',
    americanCampaigns(seeder),
  );
  const japan = seeder.customer('Hillside Tea Japan', 'JPY', 'Asia/Tokyo', [
    { name: '検索: 煎茶', budget: seeder.budget(4_000n), products: ['Sencha'] },
    { name: '検索: ほうじ茶', budget: seeder.budget(2_500n), products: ['Hojicha'] },
  ]);
  const europe = seeder.customer('Hillside Tea Europe', 'EUR', 'Europe/Berlin', [
    { name: 'Suche: Schwarztee', budget: seeder.budget(45n), products: ['Assam', 'Darjeeling'] },
    {
      name: 'Performance Max: Shop',
      budget: seeder.budget(70n),
      channel: 'PERFORMANCE_MAX',
      strategy: 'MAXIMIZE_CONVERSION_VALUE',
    },
  ]);
  const cancelled: Customer = {
    ...seeder.customer('Hillside Coffee', 'USD', 'America/New_York', []),
    status: 'CANCELED',
  };
  const manager: Customer = { ...agency, clients: [america, japan, europe, cancelled] };
  return { customers: [manager, ...manager.clients], direct: [manager, europe, cancelled] };
}
