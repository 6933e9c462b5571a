import type { TrafficProfile } from '../traffic.js';

export const TIME_ZONE = 'Europe/Moscow';
export const STATUSES = ['active', 'blocked', 'deleted'] as const;
export const BUDGET_STEP_KOPECKS = 100_00;

export type Status = (typeof STATUSES)[number];

/** What a plan or a group may spend and bid, in kopecks. A cap of 0 is no cap. */
export interface Limits {
  budget_limit: number | null;
  budget_limit_day: number | null;
  max_price: number | null;
}

export interface Plan extends Limits {
  readonly id: number;
  readonly name: string;
  readonly objective: string;
  /** Set where the plan holds the limits. Its groups then show copies. */
  readonly autobidding_mode: 'max_goals' | null;
  readonly priced_goal: object | null;
  /** In days since 1970. */
  readonly endDay: number | null;
  status: Status;
}

export interface Group extends Limits {
  readonly id: number;
  readonly name: string;
  readonly plan: Plan;
  readonly autobidding_mode: 'max_goals' | 'fixed';
  readonly price: number | null;
  /** 0 is 1,000 impressions, 1 a click and 7 a conversion. */
  readonly pricedEvent: number;
  readonly banners: Banner[];
  status: Status;
}

export interface Link {
  readonly id: number;
  readonly url: string;
  readonly checkedAtMs: number;
}

export interface Banner {
  readonly id: number;
  readonly name: string;
  readonly group: Group;
  readonly link: Link;
  /** Image ids, by role. */
  readonly content: Readonly<Record<string, number>>;
  readonly texts: Readonly<Record<string, string>>;
  readonly allowedAtMs: number;
  /** Its history, which ends `quietDays` before today. */
  readonly traffic?: TrafficProfile & { readonly quietDays: number };
  status: Status;
}

export interface Image {
  readonly id: number;
  readonly width: number;
  readonly height: number;
}

export interface User {
  readonly id: number;
  readonly name: string;
  readonly types: readonly string[];
  balanceKopecks: number;
  readonly status: Status;
  readonly plans: Plan[];
  readonly groups: Group[];
  readonly banners: Banner[];
  readonly links: Link[];
  readonly images: Image[];
}

/** One of the five slots that an app has for a user. */
export interface Token {
  readonly user: User;
  readonly appId: string;
  readonly refreshToken: string;
  accessToken: string;
  expiresAtMs: number;
  usedAtMs: number;
  /** It is kept, so that its refresh token is not mistaken for one from before a restart. */
  isDeleted: boolean;
}

/** One VK user, and if that is an agency or a manager, its clients. */
export interface World {
  readonly name: string;
  readonly owner: User;
  readonly clients: readonly User[];
  readonly tokens: Token[];
  /** No other world uses an id from `first` up to `end`. */
  readonly ids: { readonly first: number; readonly end: number; next: number };
}

export const usersOf = ({ owner, clients }: World): User[] => [owner, ...clients];

export const toAmount = (kopecks: number | null): string | null =>
  kopecks === null ? null : (kopecks / 100).toFixed(2);

/** Sets a plan's limits together with their copies. */
export function setPlanLimits(user: User, plan: Plan, limits: Partial<Limits>): void {
  Object.assign(plan, limits);
  for (const group of user.groups) if (group.plan === plan) Object.assign(group, limits);
}
