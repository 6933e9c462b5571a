import { hash } from 'node:crypto';
import { hasRoster } from '../roster.js';
import { todayIn } from '../traffic.js';
import {
  type AccountSeed,
  BLOCKED,
  FURNITURE,
  type GroupSeed,
  type LimitsSeed,
  plainPlan,
  type PlanSeed,
  ROSTER,
  SCHOOL,
} from './catalogue.js';
import {
  type Banner,
  type Group,
  type Limits,
  type Plan,
  TIME_ZONE,
  type User,
  type World,
} from './world.js';

const LOWEST_ID = 1_000_000;
const ID_CHOICES = 2_000_000_000;
// Beyond the seeded objects, for the banners and links that are made later.
const SPARE_IDS = 10_000;
const IDS_PER_PLAIN_PLAN = 3;
const USUAL_TRAFFIC = {
  clicksPerDay: 40,
  costPerClick: 22,
  conversionRate: 0.035,
  orderValue: 14_500,
  quietDays: 0,
};

const toLimits = ({ daily, lifetime, cap = 0 }: LimitsSeed): Limits => ({
  budget_limit_day: daily ? daily * 100 : null,
  budget_limit: lifetime ? lifetime * 100 : null,
  max_price: cap * 100,
});

/** Ids have only 32 bits, so a name whose own range is taken draws again. */
function reserveIds(name: string, count: number, others: readonly World[]): World['ids'] {
  for (let draw = 0; ; draw++) {
    const first =
      LOWEST_ID + (hash('sha256', `${draw} ${name}`, 'buffer').readUInt32BE() % ID_CHOICES);
    const end = first + count;
    if (others.every(({ ids }) => ids.end <= first || end <= ids.first)) {
      return { first, end, next: first };
    }
  }
}

class Seeder {
  private readonly today = todayIn(TIME_ZONE).day;

  constructor(private readonly ids: World['ids']) {}

  user(seed: AccountSeed, types: readonly string[]): User {
    const user: User = {
      id: this.ids.next++,
      name: seed.name,
      types,
      balanceKopecks: seed.balance * 100,
      status: seed.status ?? 'active',
      plans: [],
      groups: [],
      banners: [],
      links: [],
      images: [256, 600].map((side) => ({ id: this.ids.next++, width: side, height: side })),
    };
    for (const plan of seed.plans) this.addPlan(user, seed, plan);
    return user;
  }

  addPlan(user: User, account: AccountSeed, seed: PlanSeed): void {
    const holdsLimits = Boolean(seed.daily ?? seed.lifetime);
    const plan: Plan = {
      id: this.ids.next++,
      name: seed.name,
      status: seed.status ?? 'active',
      objective: seed.isUntracked ? 'traffic' : 'site_conversions',
      priced_goal: seed.isUntracked ? null : { name: 'uss:thanks', source_id: user.id },
      autobidding_mode: holdsLimits ? 'max_goals' : null,
      endDay: seed.endsInDays === undefined ? null : this.today + seed.endsInDays,
      ...toLimits(seed),
      ...(!holdsLimits && { max_price: null }),
    };
    user.plans.push(plan);
    for (const groupSeed of seed.groups) {
      const group = this.group(plan, seed, groupSeed);
      user.groups.push(group);
      for (const title of groupSeed.titles) {
        const banner = this.banner(user, account, seed, group, title);
        group.banners.push(banner);
        user.banners.push(banner);
      }
    }
  }

  private group(plan: Plan, planSeed: PlanSeed, seed: GroupSeed): Group {
    return {
      id: this.ids.next++,
      name: seed.name,
      plan,
      status: seed.status ?? 'active',
      autobidding_mode: seed.fixedPrice ? 'fixed' : 'max_goals',
      price: seed.fixedPrice ? seed.fixedPrice * 100 : null,
      pricedEvent: planSeed.isUntracked ? 1 : 7,
      banners: [],
      ...toLimits(plan.autobidding_mode ? planSeed : seed),
    };
  }

  private banner(
    user: User,
    account: AccountSeed,
    seed: PlanSeed,
    group: Group,
    title: string,
  ): Banner {
    const url = `${account.site}/${seed.page}`;
    let link = user.links.find((each) => each.url === url);
    if (!link) user.links.push((link = { id: this.ids.next++, url, checkedAtMs: 0 }));
    const id = this.ids.next++;
    const [icon, picture] = user.images;
    return {
      id,
      name: title,
      group,
      link,
      status: 'active',
      allowedAtMs: 0,
      content: { icon_256x256: icon?.id ?? 0, image_600x600: picture?.id ?? 0 },
      texts: {
        title_40_vkads: title,
        text_90: account.pitch,
        cta_sites_full: 'visitSite',
        about_company_115: `ООО ${account.name.slice(account.name.indexOf('«'))}, ИНН 0000000000`,
      },
      traffic: {
        ...USUAL_TRAFFIC,
        ...seed.traffic,
        ...(seed.isUntracked && { conversionRate: 0 }),
        seed: id,
      },
    };
  }
}

/** The user is an agency, unless its name begins with `manager` or `advertiser`. */
export function seedWorld(name: string, others: readonly World[], extraCampaigns = 0): World {
  const ids = reserveIds(name, SPARE_IDS + IDS_PER_PLAIN_PLAN * extraCampaigns, others);
  const seeder = new Seeder(ids);
  const isAdvertiser = name.startsWith('advertiser');
  const clientTypes = ['advert', 'agency_client'];
  const [firstSeed = FURNITURE, ...rest] = hasRoster(name) ? ROSTER : [FURNITURE, SCHOOL, BLOCKED];
  const first = seeder.user(firstSeed, isAdvertiser ? ['advert'] : clientTypes);
  const clients = isAdvertiser
    ? []
    : [first, ...rest.map((seed) => seeder.user(seed, clientTypes))];
  const agency = { ...FURNITURE, name: 'Агентство «Маяк»', balance: 0, plans: [] };
  const owner = isAdvertiser
    ? first
    : seeder.user(agency, [name.startsWith('manager') ? 'manager' : 'agency']);
  // Last, so that the other ids do not depend on how many there are.
  for (let number = 1; number <= extraCampaigns; number++) {
    seeder.addPlan(first, FURNITURE, plainPlan(number));
  }
  return { name, owner, clients, tokens: [], ids };
}
