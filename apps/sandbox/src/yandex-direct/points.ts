import type { YandexDirectOptions } from './options.js';
import { Failure, type Method } from './protocol.js';
import type { Client } from './world.js';

const HOUR_MS = 3_600_000;
// Far more than Yandex gives, so that trials at scale do not run out.
const ROOMY_DAILY_POINTS = 100_000_000;
export const FAILURE_POINTS = 20;

export function costOf({ points: [perCall, perObject] }: Method, result: object): number {
  const items = Object.values(result).filter(Array.isArray).flat() as object[];
  return items.reduce(
    (sum, item) => sum + ('Errors' in item ? FAILURE_POINTS : perObject),
    perCall,
  );
}

/** Each advertiser's points. A 24th of the day's come each hour, up to a whole day's. */
export class Points {
  private readonly purses = new Map<Client, { left: number; hour: number }>();
  private readonly daily: number;

  constructor({ dailyPoints = ROOMY_DAILY_POINTS }: YandexDirectOptions) {
    this.daily = dailyPoints;
  }

  require(client: Client, { points: [perCall] }: Method): void {
    if (this.purseOf(client).left < perCall)
      throw new Failure(152, 'The limit of points is used up.');
  }

  /** Gives the reply's headers. */
  spend(client: Client, cost: number): Record<string, string> {
    const purse = this.purseOf(client);
    const spent = Math.min(cost, purse.left);
    purse.left -= spent;
    return { Units: `${spent}/${purse.left}/${this.daily}`, 'Units-Used-Login': client.login };
  }

  private purseOf(client: Client): { left: number } {
    const hour = Math.floor(Date.now() / HOUR_MS);
    const before = this.purses.get(client) ?? { left: this.daily, hour };
    const granted = Math.floor(((hour - before.hour) * this.daily) / 24);
    const purse = { left: Math.min(this.daily, before.left + granted), hour };
    this.purses.set(client, purse);
    return purse;
  }
}
