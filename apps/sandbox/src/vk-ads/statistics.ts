import { dateOf, dayOf, type Today, todayIn, type Traffic, trafficOn } from '../traffic.js';
import { failure } from './failure.js';
import { type Banner, TIME_ZONE, type User } from './world.js';

const MAX_IDS = 200;
const DAYS_KEPT = 366;

interface Level {
  readonly objects: 'plans' | 'groups' | 'banners';
  readonly unknownIdCode: string;
  idOf(banner: Banner): number;
}

const LEVELS = new Map<string, Level>([
  [
    'ad_plans',
    { objects: 'plans', unknownIdCode: 'ERR_WRONG_ADPLANS', idOf: ({ group }) => group.plan.id },
  ],
  [
    'ad_groups',
    { objects: 'groups', unknownIdCode: 'ERR_WRONG_ADGROUPS', idOf: ({ group }) => group.id },
  ],
  ['banners', { objects: 'banners', unknownIdCode: 'ERR_WRONG_BANNERS', idOf: ({ id }) => id }],
]);

type Sum = { -readonly [Figure in keyof Traffic]: number };

const emptySum = (): Sum => ({
  impressions: 0,
  clicks: 0,
  spendCents: 0,
  conversions: 0,
  revenueCents: 0,
});

function add(sum: Sum, traffic: Traffic | undefined): void {
  if (!traffic) return;
  sum.impressions += traffic.impressions;
  sum.clicks += traffic.clicks;
  sum.spendCents += traffic.spendCents;
  sum.conversions += traffic.conversions;
  sum.revenueCents += traffic.revenueCents;
}

function dayOfBanners(banners: readonly Banner[], day: number, today: Today): Sum {
  const sum = emptySum();
  for (const { traffic } of banners) {
    if (traffic && day <= today.day - traffic.quietDays) add(sum, trafficOn(traffic, day, today));
  }
  return sum;
}

/** To two places, and 0 where there is nothing to divide by. */
const ratio = (hundredths: number, divisor: number): number =>
  divisor ? Math.round(hundredths / divisor) / 100 : 0;

/** JSON members, written by hand because a reply can hold 73,000 rows. */
function spell(sum: Sum, groups: readonly string[]): string {
  const { impressions, clicks, spendCents: spent, conversions, revenueCents: value } = sum;
  // `goals` is myTarget's older counter. It differs from `vk.goals`, so that mixing them up shows.
  const goals = conversions >> 1;
  const base =
    `"base":{"shows":${impressions},"clicks":${clicks},"goals":${goals},"spent":"${spent / 100}",` +
    `"cpm":"${ratio(spent * 1_000, impressions)}","cpc":"${ratio(spent, clicks)}",` +
    `"cpa":"${ratio(spent, goals)}","ctr":${ratio(clicks * 10_000, impressions)},` +
    `"cr":${ratio(goals * 10_000, clicks)},"vk":{"goals":${conversions},` +
    `"cpa":"${ratio(spent, conversions)}","cr":${ratio(conversions * 10_000, clicks)}}}`;
  if (!groups.includes('romi')) return base;
  const romi =
    `"romi":{"value":"${value / 100}","romi":${ratio((value - spent) * 10_000, spent)},` +
    `"adv_cost_share":${ratio(spent * 10_000, value)}}`;
  return groups.includes('base') ? `${base},${romi}` : romi;
}

function daysOf(query: URLSearchParams, today: Today): number[] {
  const [from = NaN, to = NaN] = ['date_from', 'date_to'].map((name) => {
    const date = query.get(name) ?? '';
    return /^\d{4}-\d\d-\d\d$/.test(date) ? dayOf(date) : NaN;
  });
  if (!(from <= to)) throw failure(400, 'ERR_WRONG_DATE', 'Wrong date_from or date_to');
  if (from <= today.day - DAYS_KEPT || to - from >= DAYS_KEPT) {
    throw failure(400, 'ERR_LIMIT_EXCEEDED', `Only the last ${DAYS_KEPT} days are kept`);
  }
  return Array.from({ length: to - from + 1 }, (_, index) => from + index);
}

function bannersById(user: User, levelName: string, query: URLSearchParams): Map<number, Banner[]> {
  const level = LEVELS.get(levelName);
  if (!level) throw failure(404, 'ERR_WRONG_RESOURCE', 'Wrong resource');
  const ids = query.get('id')?.split(',').map(Number);
  if (!ids) throw failure(400, 'ERR_WRONG_PARAMETER', 'id is required');
  if (ids.length > MAX_IDS) throw failure(400, 'ERR_LIMIT_EXCEEDED', `At most ${MAX_IDS} ids`);
  const known = new Set(user[level.objects].map(({ id }) => id));
  if (!ids.every((id) => known.has(id)))
    throw failure(400, level.unknownIdCode, 'Unknown or foreign ids');
  const byId = new Map<number, Banner[]>(ids.map((id) => [id, []]));
  for (const banner of user.banners) byId.get(level.idOf(banner))?.push(banner);
  return byId;
}

/** JSON text. v3's `day.json`, despite its name, has totals only. */
export function dailyStatistics(
  user: User,
  { version, level }: { readonly version: string; readonly level: string },
  query: URLSearchParams,
): string {
  const today = todayIn(TIME_ZONE);
  const byId = bannersById(user, level, query);
  const days = daysOf(query, today).map((day) => ({ day, date: dateOf(day) }));
  const asked = query.get(version === 'v2' ? 'metrics' : 'fields') ?? 'base';
  const groups = asked === 'all' ? ['base', 'romi'] : asked.split(',');
  if (!groups.every((name) => name === 'base' || name === 'romi')) {
    throw failure(400, 'ERR_WRONG_PARAMETER', 'The sandbox has the metrics base and romi');
  }
  const grandTotal = emptySum();
  const items = [...byId].map(([id, banners]) => {
    const total = emptySum();
    const rows = days.map(({ day, date }) => {
      const sum = dayOfBanners(banners, day, today);
      add(total, sum);
      return `{"date":"${date}",${spell(sum, groups)}}`;
    });
    add(grandTotal, total);
    const daily = version === 'v2' ? `"rows":[${rows.join()}],` : '';
    return `{"id":${id},${daily}"total":{${spell(total, groups)}}}`;
  });
  return `{"items":[${items.join()}],"total":{${spell(grandTotal, groups)}}}`;
}
