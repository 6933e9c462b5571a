import { Failure } from './failure.js';

const MOSCOW_OFFSET_SECONDS = 3 * 3_600;
const WINDOWS = [
  { name: 'perSecond', header: 'rps', seconds: 1 },
  { name: 'perHour', header: 'hourly', seconds: 3_600 },
  { name: 'perDay', header: 'daily', seconds: 86_400 },
] as const;
const ROOMY = { perSecond: 2_000, perHour: 1_000_000, perDay: 10_000_000 };

/** Calls by one user to one method. With all three at 0, nobody has access. */
export type VkAdsLimits = Partial<typeof ROOMY>;

type Usage = readonly {
  readonly header: string;
  readonly seconds: number;
  readonly limit: number;
  readonly remaining: number;
}[];

const headersOf = (usage: Usage): Record<string, string> =>
  Object.fromEntries(
    usage.flatMap(({ header, limit, remaining }) => [
      [`x-ratelimit-${header}-limit`, String(limit)],
      [`x-ratelimit-${header}-remaining`, String(remaining)],
    ]),
  );

function tooManyRequests(usage: Usage): Failure {
  const bySeconds = (figure: 'limit' | 'remaining'): object =>
    Object.fromEntries(usage.map((window) => [window.seconds, window[figure]]));
  const body = { limits: bySeconds('limit'), remaining: bySeconds('remaining') };
  return new Failure(429, body, headersOf(usage));
}

/** As if other software had used up this second's calls. */
export const secondUsedUp = (): Failure =>
  tooManyRequests([{ header: 'rps', seconds: 1, limit: ROOMY.perSecond, remaining: 0 }]);

/** Counts over calendar seconds, hours and days. */
export class Throttle {
  private readonly counts = new Map<string, { period: number; used: number }>();

  constructor(private readonly limits: VkAdsLimits = {}) {}

  /** Gives the reply's headers, or throws the 429. */
  admit(userId: number, method: string): Record<string, string> {
    const nowSeconds = Date.now() / 1_000 + MOSCOW_OFFSET_SECONDS;
    const windows = WINDOWS.map((window) => {
      const key = `${userId} ${method} ${window.name}`;
      const period = Math.floor(nowSeconds / window.seconds);
      const known = this.counts.get(key);
      const count = known?.period === period ? known : { period, used: 0 };
      this.counts.set(key, count);
      return { ...window, count, limit: this.limits[window.name] ?? ROOMY[window.name] };
    });
    const isAdmitted = windows.every(({ count, limit }) => count.used < limit);
    if (isAdmitted) for (const { count } of windows) count.used++;
    const usage = windows.map((each) => ({ ...each, remaining: each.limit - each.count.used }));
    if (!isAdmitted) throw tooManyRequests(usage);
    return headersOf(usage);
  }
}
