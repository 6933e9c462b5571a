import { hash } from 'node:crypto';
import { SEEDED_NEGATIVE_AGE_DAYS } from '../search-terms.js';
import { todayIn, type TrafficProfile } from '../traffic.js';
import {
  type Ad,
  AUTOTARGETING,
  type Campaign,
  type Client,
  type Group,
  type Strategy,
} from './world.js';

const SHOP = 'https://dubrava-mebel.example';

export const roubles = (amount: number): bigint => BigInt(amount) * 1_000_000n;

export interface CampaignSeed extends Partial<Omit<Campaign, 'id' | 'groups'>> {
  readonly name: string;
  readonly strategy: Strategy;
  /** One group is made for each. */
  readonly products: readonly string[];
  /** Of each keyword. Null where the campaign has never served in the last 90 days. */
  readonly traffic?: Partial<TrafficProfile> | null;
  readonly site?: string;
  readonly hasOneKeyword?: boolean;
}

/** Every id starts with nine digits drawn from the user's name: the same after a restart, and its own. */
export class Seeder {
  private readonly prefix: bigint;
  lastAdId: bigint;
  private readonly negativeDay = todayIn('Europe/Moscow').day - SEEDED_NEGATIVE_AGE_DAYS;
  private count = 0n;

  constructor(user: string) {
    this.prefix =
      100_000_000n + (BigInt(`0x${hash('sha256', `yandex ${user}`, 'hex')}`) % 900_000_000n);
    // 19 digits, as ads made through the API now have.
    this.lastAdId = 10n ** 18n + this.prefix * 10n ** 9n;
  }

  nextId(): bigint {
    return this.prefix * 1_000_000n + ++this.count;
  }

  client(login: string, name: string, seeds: CampaignSeed[], sharedBalance?: string): Client {
    const id = this.nextId();
    const campaigns = seeds.map((seed) => this.campaign(seed));
    return { id, login: `${login}-${this.prefix}`, name, sharedBalance, campaigns };
  }

  private campaign(seed: CampaignSeed): Campaign {
    const { products, traffic, site, hasOneKeyword, ...campaign } = seed;
    return {
      id: this.nextId(),
      type: 'UNIFIED_CAMPAIGN',
      review: 'ACCEPTED',
      tracksConversions: true,
      negatives: ['!как сделать', 'реферат'].map((text) => ({ text, sinceDay: this.negativeDay })),
      groups: products.map((product, index) => this.group(product, seed, index > 0 && !seed.type)),
      ...campaign,
    };
  }

  private group(name: string, seed: CampaignSeed, isResponsive: boolean): Group {
    const id = this.nextId();
    const term = name.toLowerCase();
    const texts = [`купить ${term}`, `"${term} цена"`, AUTOTARGETING];
    const keywords = texts.slice(0, seed.hasOneKeyword ? 1 : undefined).map((text, index) => {
      const keywordId = this.nextId();
      const usual = { clicksPerDay: 12, costPerClick: 28, conversionRate: 0.06, orderValue: 4_200 };
      return {
        id: keywordId,
        text,
        isSuspended: false,
        searchBid: roubles(45 - index * 5),
        networkBid: roubles(12),
        bidIsAuto: text === AUTOTARGETING ? true : undefined,
        traffic:
          seed.traffic !== null
            ? { ...usual, seed: Number(keywordId % 2_147_483_647n), ...seed.traffic }
            : undefined,
      };
    });
    const ad: Ad = {
      id: ++this.lastAdId,
      type: isResponsive ? 'RESPONSIVE_AD' : 'TEXT_AD',
      titles: [name, 'Доставка по всей России'],
      texts: [
        'Своё производство и гарантия два года.',
        ...(isResponsive ? ['Оплата после получения.'] : []),
      ],
      href: `${seed.site ?? SHOP}/catalog/${id}`,
      isSuspended: false,
      review: seed.review ?? 'ACCEPTED',
    };
    return { id, name, keywords, ads: [ad] };
  }
}
