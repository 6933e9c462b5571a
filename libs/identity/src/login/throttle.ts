import { Injectable } from '@nestjs/common';
import { RateLimiterPostgres, RateLimiterRes } from 'rate-limiter-flexible';
import { Database } from '#libs/database';
import { Refusal, RefusalError, SECOND_MS, sha256 } from '#libs/kernel';

const WINDOW_SECONDS = 15 * 60;

/** Limits password guessing. The counts are in PostgreSQL, so they hold across nodes and restarts. */
@Injectable()
export class Throttle {
  // The tight limit is per address too, so that a stranger cannot cheaply lock an approver out.
  private readonly byEmailAndAddress: RateLimiterPostgres;
  private readonly byEmail: RateLimiterPostgres;
  private readonly byAddress: RateLimiterPostgres;
  private readonly enrolments: RateLimiterPostgres;

  constructor(database: Database) {
    const limiter = (keyPrefix: string, points: number): RateLimiterPostgres =>
      new RateLimiterPostgres({
        storeClient: database.pool,
        storeType: 'pool',
        tableName: 'rate_limits',
        tableCreated: true,
        duration: WINDOW_SECONDS,
        keyPrefix,
        points,
      });
    this.byEmailAndAddress = limiter('login', 10);
    this.byEmail = limiter('login-email', 100);
    this.byAddress = limiter('login-address', 200);
    this.enrolments = limiter('enrol', 200);
  }

  /** Counts the attempt before it runs, so that parallel guesses gain nothing. Success is refunded. */
  async signIn<Result>(
    email: string,
    address: string,
    attempt: () => Promise<Result>,
  ): Promise<Result> {
    const counts = [
      [this.byEmailAndAddress, sha256(`${email} ${address}`)],
      [this.byAddress, sha256(address)],
      [this.byEmail, sha256(email)],
    ] as const;
    for (const [limiter, key] of counts) await count(limiter, key);
    const result = await attempt();
    for (const [limiter, key] of counts) await limiter.reward(key);
    return result;
  }

  enrol(address: string): Promise<void> {
    return count(this.enrolments, sha256(address));
  }
}

async function count(limiter: RateLimiterPostgres, key: string): Promise<void> {
  try {
    await limiter.consume(key);
  } catch (error) {
    if (!(error instanceof RateLimiterRes)) throw error;
    const seconds = Math.ceil(error.msBeforeNext / SECOND_MS);
    const message = `Too many attempts. Try again in ${seconds} seconds.`;
    throw new RefusalError(new Refusal(429, 'too_many_attempts', message, seconds));
  }
}
