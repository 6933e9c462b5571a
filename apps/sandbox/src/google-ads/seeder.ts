import { hash } from 'node:crypto';
import { SEEDED_NEGATIVE_AGE_DAYS } from '../search-terms.js';
import { todayIn, type TrafficProfile } from '../traffic.js';
import type { Budget, Campaign, Currency, Customer, Group, Keyword } from './world.js';

const UNIT_MICROS = 1_000_000n;
const USUAL_BID_MICROS = { USD: 1_000_000n, EUR: 800_000n, JPY: 120_000_000n } as const;
const SERVED_KEYWORDS = 3;
const LIFETIME_DAYS = 120;

export interface CampaignSeed extends Partial<Omit<Campaign, 'id' | 'groups' | 'traffic'>> {
  readonly name: string;
  readonly budget: Budget;
  /** One ad group is made for each. */
  readonly products?: readonly string[];
  /** How many more keywords each group has, that nobody searches for. */
  readonly longTail?: number;
  readonly quirks?: Partial<TrafficProfile>;
}

type Profile = Omit<TrafficProfile, 'seed'>;

/** A campaign spends about three quarters of its budget, in equal `parts`. */
function profileFor({ budget, quirks }: CampaignSeed, bidMicros: bigint, parts: number): Profile {
  const costPerClick = 0.7 * (Number(bidMicros) / 1e6);
  const perDay = Number(budget.micros) / 1e6 / (budget.period === 'DAILY' ? 1 : LIFETIME_DAYS);
  const clicksPerDay = (0.75 * perDay) / costPerClick / parts;
  return {
    clicksPerDay,
    costPerClick,
    conversionRate: 0.05,
    orderValue: costPerClick * 65,
    ...quirks,
  };
}

const seeded = (id: bigint, profile: Profile): TrafficProfile => ({
  ...profile,
  seed: Number(id % 2n ** 31n),
});

/** Every id starts with nine digits drawn from the user: the same after a restart, and its own. */
export class Seeder {
  private readonly prefix: bigint;
  private readonly ids: Customer['ids'];
  private readonly negativeId: bigint;
  private readonly negativeDay = todayIn('UTC').day - SEEDED_NEGATIVE_AGE_DAYS;
  private customerCount = 0n;

  constructor(user: string) {
    const digest = BigInt(`0x${hash('sha256', user, 'hex')}`);
    this.prefix = 100_000_000n + (digest % 900_000_000n);
    this.ids = { last: this.prefix * 1_000_000n };
    this.negativeId = this.ids.last;
  }

  nextId(): bigint {
    return ++this.ids.last;
  }

  budget(units: bigint, overrides: Partial<Budget> = {}): Budget {
    const micros = units * UNIT_MICROS;
    return { id: this.nextId(), period: 'DAILY', explicitlyShared: false, micros, ...overrides };
  }

  customer(name: string, currency: Currency, timeZone: string, seeds: CampaignSeed[]): Customer {
    return {
      id: this.prefix * 10n + this.customerCount++,
      name,
      currency,
      timeZone,
      status: 'ENABLED',
      clients: [],
      campaigns: seeds.map((seed) => this.campaign(seed, USUAL_BID_MICROS[currency])),
      conversionActions: [
        { id: 1n, name: 'Purchase', isPrimary: true },
        { id: 2n, name: 'Newsletter sign-up', isPrimary: false },
      ],
      ids: this.ids,
    };
  }

  private campaign(seed: CampaignSeed, bidMicros: bigint): Campaign {
    const { products = [], longTail = 0, quirks: _quirks, channel = 'SEARCH', ...rest } = seed;
    const id = this.nextId();
    const profile = profileFor(seed, bidMicros, products.length * SERVED_KEYWORDS || 1);
    return {
      id,
      status: 'ENABLED',
      channel,
      strategy: 'MANUAL_CPC',
      paymentMode: 'CLICKS',
      negatives: [],
      groups: products.map((product) => this.group(product, bidMicros, profile, longTail)),
      traffic: channel === 'SEARCH' ? undefined : seeded(id, profile),
      ...rest,
    };
  }

  private group(product: string, bidMicros: bigint, profile: Profile, longTail: number): Group {
    const id = this.nextId();
    const term = product.toLowerCase();
    const idle = (text: string, matchType: Keyword['matchType'], ownMicros?: bigint): Keyword => ({
      id: this.nextId(),
      text,
      matchType,
      negative: false,
      status: 'ENABLED',
      bidMicros: ownMicros,
    });
    const served = [
      idle(`buy ${term}`, 'EXACT', (bidMicros * 3n) / 2n),
      idle(`${term} online`, 'PHRASE'),
      idle(term, 'BROAD', 0n),
    ];
    return {
      id,
      name: product,
      status: 'ENABLED',
      bidMicros,
      keywords: [
        ...served.map((keyword) => ({ ...keyword, traffic: seeded(keyword.id, profile) })),
        // A criterion id names a text, not a place, so the negative keyword's repeats in every group.
        {
          ...idle('free', 'BROAD'),
          id: this.negativeId,
          negative: true,
          sinceDay: this.negativeDay,
        },
        ...Array.from({ length: longTail }, (_, at) =>
          idle(`${term} ${at + 1}`, 'EXACT', bidMicros),
        ),
      ],
      ads: [
        {
          id: this.nextId(),
          status: 'ENABLED',
          isReviewed: true,
          finalUrls: [`https://hillside-tea.example/shop/${id}`],
          headlines: [product, 'Picked This Season', 'Free Delivery Over 40'],
          descriptions: ['Bought straight from the growers.', 'Packed on the day you order.'],
        },
      ],
    };
  }
}
