import { dateOf, HISTORY_DAYS, todayIn } from '../traffic.js';
import {
  type Banner,
  type Group,
  type Image,
  type Limits,
  type Link,
  type Plan,
  TIME_ZONE,
  toAmount,
  type User,
} from './world.js';

/** How one kind of object looks on the wire. */
export interface Resource<Item> {
  /** All that comes back without `fields`. */
  readonly defaults: readonly string[];
  /** `today` is in days since 1970. */
  readonly fields: Readonly<Record<string, (item: Item, today: number) => unknown>>;
  /** Each is also served with `__in` and `__ne`. */
  readonly filters?: Readonly<Record<string, (item: Item) => string | number>>;
}

export const moscowToday = (): number => todayIn(TIME_ZONE).day;

const codes = (conditions: Record<string, boolean>): string[] =>
  Object.keys(conditions).filter((code) => conditions[code]);
const toIssue = (code: string): object => ({ code, message: code, arguments: {} });
const isAllowed = ({ allowedAtMs }: Banner): boolean => allowedAtMs <= Date.now();
const hasEnded = ({ endDay }: Plan, today: number): boolean => endDay !== null && endDay < today;

// A plan's status is not written down to its groups, nor a group's to its banners.
const groupIssues = ({ status, plan, banners }: Group, today: number): string[] =>
  codes({
    STOPPED: status === 'blocked',
    ARCHIVED: status === 'deleted',
    AD_PLAN_STOPPED: plan.status === 'blocked',
    AD_PLAN_ARCHIVED: plan.status === 'deleted',
    AD_PLAN_OUT_OF_DATE_END: hasEnded(plan, today),
    NO_ALLOWED_BANNERS: !banners.some(isAllowed),
  });

const bannerIssues = (banner: Banner): string[] =>
  codes({
    BANNER_STOPPED: banner.status === 'blocked',
    BANNER_ARCHIVED: banner.status === 'deleted',
    BANNER_ON_MODERATION: !isAllowed(banner),
    CAMPAIGN_STOPPED: banner.group.status !== 'active' || banner.group.plan.status !== 'active',
  });

export const mapValues = <From, To>(
  from: Record<string, From>,
  map: (value: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(from).map(([key, value]) => [key, map(value)]));

type Common = Pick<Plan, 'id' | 'name' | 'status'>;

const COMMON_FIELDS: Resource<Common>['fields'] = {
  id: ({ id }) => id,
  name: ({ name }) => name,
  status: ({ status }) => status,
};
const COMMON_FILTERS: Resource<Common>['filters'] = {
  _id: ({ id }) => id,
  _status: ({ status }) => status,
};
const LIMIT_FIELDS: Resource<Limits & { readonly autobidding_mode: string | null }>['fields'] = {
  autobidding_mode: (item) => item.autobidding_mode,
  budget_limit: (item) => toAmount(item.budget_limit),
  budget_limit_day: (item) => toAmount(item.budget_limit_day),
  // VK does not spell all amounts alike.
  max_price: ({ max_price }) => (max_price === null ? null : String(max_price / 100)),
  date_start: (_item, today) => dateOf(today - HISTORY_DAYS),
};

export const PLANS: Resource<Plan> = {
  defaults: ['id', 'name'],
  fields: {
    ...COMMON_FIELDS,
    ...LIMIT_FIELDS,
    objective: ({ objective }) => objective,
    priced_goal: ({ priced_goal }) => priced_goal,
    date_end: ({ endDay }) => (endDay === null ? null : dateOf(endDay)),
    // A relic of myTarget. It never holds the plan's groups.
    campaigns: () => [],
    vkads_status(plan, today) {
      const found = codes({
        STOPPED: plan.status !== 'active',
        OUT_OF_DATE_END: hasEnded(plan, today),
      });
      const status = found.length > 0 ? 'NOT_ACTIVE' : 'ACTIVE';
      return { major_status: status, status, codes: found };
    },
  },
  filters: COMMON_FILTERS,
};

export const GROUPS: Resource<Group> = {
  defaults: ['id', 'name', 'ad_plan_id', 'package_id'],
  fields: {
    ...COMMON_FIELDS,
    ...LIMIT_FIELDS,
    ad_plan_id: ({ plan }) => plan.id,
    package_id: ({ pricedEvent }) => 3_220 + pricedEvent,
    package_priced_event_type: ({ pricedEvent }) => pricedEvent,
    price: ({ price }) => toAmount(price),
    date_end: ({ plan }) => (plan.endDay === null ? null : dateOf(plan.endDay)),
    issues: (group, today) => groupIssues(group, today).map(toIssue),
    delivery: (group, today) =>
      groupIssues(group, today).length > 0 ? 'not_delivering' : 'delivering',
  },
  filters: { ...COMMON_FILTERS, _ad_plan_id: ({ plan }) => plan.id },
};

const urlTypes = ({ checkedAtMs }: Link): string[] =>
  checkedAtMs <= Date.now() ? ['external', 'external_new'] : [];

export const LINKS: Resource<Link> = {
  defaults: ['id', 'url', 'url_types'],
  fields: { id: ({ id }) => id, url: ({ url }) => url, url_types: urlTypes },
};

export const imageView = ({ id, ...size }: Pick<Image, 'id'> & Partial<Image>): object => ({
  id,
  variants: { original: { url: `https://images.example/${id}.png`, ...size } },
});

export const BANNERS: Resource<Banner> = {
  defaults: ['id', 'ad_group_id', 'moderation_status', 'ord_marker'],
  fields: {
    ...COMMON_FIELDS,
    ad_group_id: ({ group }) => group.id,
    ord_marker: ({ id }) => `2Vt${id.toString(36)}`,
    moderation_status: (banner) => (isAllowed(banner) ? 'allowed' : 'pending'),
    moderation_reasons: () => [],
    issues: (banner) => bannerIssues(banner).map(toIssue),
    delivery(banner) {
      if (!isAllowed(banner)) return 'pending';
      return bannerIssues(banner).length > 0 ? 'not_delivering' : 'delivering';
    },
    textblocks: ({ texts }) => mapValues(texts, (text) => ({ text, title: '' })),
    content: ({ content }) => mapValues(content, (id) => imageView({ id })),
    urls: ({ link }) => ({
      primary: { id: link.id, url: link.url, url_object_type: 'domain', url_types: urlTypes(link) },
    }),
  },
  filters: {
    ...COMMON_FILTERS,
    _ad_group_id: ({ group }) => group.id,
    _ad_group_status: ({ group }) => group.status,
  },
};

const accountOf = ({ id, balanceKopecks }: User): object => ({
  id,
  balance: String(balanceKopecks / 100),
  type: 'general',
  currency_balance_hold: '0',
});

export const USER: Resource<User> = {
  defaults: ['id', 'username', 'currency', 'status', 'types'],
  fields: {
    id: ({ id }) => id,
    username: ({ id }) => `user${id}`,
    currency: () => 'RUB',
    status: ({ status }) => status,
    types: ({ types }) => types,
    additional_info: ({ name }) => ({ client_name: name }),
    account: accountOf,
  },
};

export const CLIENTS: Resource<User> = {
  defaults: ['access_type', 'status', 'user'],
  fields: {
    access_type: () => 'full_access',
    status: () => 'active',
    user: (user) => ({
      id: user.id,
      username: `user${user.id}`,
      status: user.status,
      account: accountOf(user),
      additional_info: { client_name: user.name },
    }),
  },
};
