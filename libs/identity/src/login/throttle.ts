import { Injectable } from '@nestjs/common';
import { RateLimiterPostgres, RateLimiterRes } from 'rate-limiter-flexible';
import { asOutageOrFault, Database } from '#libs/database';
import { orThrow, Refusal, SECOND_MS, sha256 } from '#libs/kernel';

const WINDOW_SECONDS = 15 * 60;
const MAX_ATTEMPTS = {
  login: 10,
  loginByEmail: 100,
  loginByAddress: 200,
  enrol: 200,
  resetByEmail: 3,
  resetByAddress: 30,
};
const SAFE_MARGIN_SECONDS = 60;

type Count = readonly [limiter: RateLimiterPostgres, key: string];

export interface Limit {
  /** Counts an attempt, and refuses one too many. */
  take(subject: string): Promise<Refusal | undefined>;
  /** For an attempt that proved right. */
  giveBack(subject: string): Promise<void>;
}

/** Limits password guessing. The counts are in PostgreSQL, so they hold across nodes and restarts. */
@Injectable()
export class Throttle {
  // The tight limit is per address too, so that a stranger cannot cheaply lock an approver out.
  private readonly byEmailAndAddress: RateLimiterPostgres;
  private readonly byEmail: RateLimiterPostgres;
  private readonly byAddress: RateLimiterPostgres;
  private readonly enrolments: RateLimiterPostgres;
  private readonly resetsByEmail: RateLimiterPostgres;
  private readonly resetsByAddress: RateLimiterPostgres;

  constructor(private readonly database: Database) {
    this.byEmailAndAddress = this.limiter('login', MAX_ATTEMPTS.login);
    this.byEmail = this.limiter('login-email', MAX_ATTEMPTS.loginByEmail);
    this.byAddress = this.limiter('login-address', MAX_ATTEMPTS.loginByAddress);
    this.enrolments = this.limiter('enrol', MAX_ATTEMPTS.enrol);
    this.resetsByEmail = this.limiter('reset-email', MAX_ATTEMPTS.resetByEmail);
    this.resetsByAddress = this.limiter('reset-address', MAX_ATTEMPTS.resetByAddress);
  }

  /**
   * Counts the attempt before it runs, so that parallel guesses gain nothing, and takes the count
   * back unless the password proved wrong.
   */
  async signIn<Result>(
    email: string,
    address: string,
    attempt: (onWrongPassword: () => void) => Promise<Result | Refusal>,
  ): Promise<Result | Refusal> {
    const counts: Count[] = [
      [this.byEmailAndAddress, sha256(`${email} ${address}`)],
      [this.byAddress, sha256(address)],
      [this.byEmail, sha256(email)],
    ];
    for (const [index, count] of counts.entries()) {
      const refusal = await take(count);
      if (!refusal) continue;
      // A refund that landed in the next window would buy a guess there.
      if ((refusal.retryAfterSeconds ?? 0) > SAFE_MARGIN_SECONDS) {
        await refund(counts.slice(0, index + 1));
      }
      return refusal;
    }
    let wasWrongForAnyLogin = false;
    const outcome = await attempt(() => void (wasWrongForAnyLogin = true));
    if (outcome instanceof Refusal && (outcome.status === 401 || outcome.status === 403))
      return outcome;
    // Opening one tenant's login must not hide a guess at another's under the same address.
    await refund(counts.filter(([limiter]) => !wasWrongForAnyLogin || limiter !== this.byEmail));
    return outcome;
  }

  /** An address is counted whether or not it has a login. */
  async askForReset(email: string, address: string): Promise<void> {
    orThrow(await take([this.resetsByAddress, sha256(address)]));
    orThrow(await take([this.resetsByEmail, sha256(email)]));
  }

  async enrol(address: string): Promise<void> {
    orThrow(await take([this.enrolments, sha256(address)]));
  }

  /** Call it once for each name, and keep what it gives. */
  limit(name: string, attempts: number, windowSeconds?: number): Limit {
    const limiter = this.limiter(name, attempts, windowSeconds);
    return {
      take: (subject) => take([limiter, sha256(subject)]),
      giveBack: (subject) => refund([[limiter, sha256(subject)]]),
    };
  }

  private limiter(
    keyPrefix: string,
    points: number,
    duration = WINDOW_SECONDS,
  ): RateLimiterPostgres {
    return new RateLimiterPostgres({
      storeClient: this.database.pool,
      storeType: 'pool',
      tableName: 'rate_limits',
      tableCreated: true,
      duration,
      keyPrefix,
      points,
    });
  }
}

async function take([limiter, key]: Count): Promise<Refusal | undefined> {
  try {
    await limiter.consume(key);
    return undefined;
  } catch (error) {
    if (!(error instanceof RateLimiterRes)) asOutageOrFault(error);
    const seconds = Math.ceil(error.msBeforeNext / SECOND_MS);
    const message = `Too many attempts. Try again in ${seconds} seconds.`;
    return new Refusal(429, 'too_many_attempts', message, seconds);
  }
}

async function refund(counts: readonly Count[]): Promise<void> {
  for (const [limiter, key] of counts) await limiter.reward(key).catch(asOutageOrFault);
}
