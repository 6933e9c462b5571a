import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import type { RenewToken, TokenKeeper } from '../port/grant.js';
import type { SendLimits, Sent } from '../port/platform.js';
import type { PlatformRefusals } from '../port/refusals.js';
import {
  type Answer,
  type Exchange,
  type HttpRequest,
  HttpTransport,
  OVERSIZE,
} from './http-transport.js';
import { Pauses } from './pauses.js';
import { readWhile } from './send-window.js';

const READ_DEADLINE_MS = 20 * SECOND_MS;
// A wait must end within this share of the deadline, to leave time for the request that follows it.
const WAITING_SHARE = 0.75;
const MIN_HOLD_MS = 50;
const BACK_OFF_MS = [100, 400];
const MAX_THROTTLED_TRIES = 4;
const MAX_SCOPES = 10_000;

/** An answer that may go differently next time. `token` and `throttled` prove that nothing was done. */
export type Trouble =
  | { readonly kind: 'token' | 'passing' }
  /** `scope` is one of the call's `scopes`. Calls in it are held back for `waitMs`. */
  | {
      readonly kind: 'throttled';
      readonly scope: string;
      readonly waitMs: number;
      readonly cause?: string;
    };

export interface PlatformCall {
  /** What the platform counts this call against, narrowest first: an account, an app. */
  readonly scopes: readonly [string, ...string[]];
  readonly token: {
    readonly keeper: TokenKeeper;
    readonly slot: string;
    readonly renew: RenewToken;
  };
  request(accessToken: string): HttpRequest;
  troubleOf(answer: Answer): Trouble | undefined;
}

/** When the reads of one tool call must be over. */
export class Deadline {
  readonly signal: AbortSignal;
  private readonly waitsEndAtMs: number;

  constructor(durationMs = READ_DEADLINE_MS) {
    this.signal = AbortSignal.timeout(durationMs);
    this.waitsEndAtMs = performance.now() + durationMs * WAITING_SHARE;
  }

  allowsWait(waitMs: number): boolean {
    return performance.now() + waitMs < this.waitsEndAtMs;
  }
}

const tokenFor = ({ token: { keeper, slot, renew } }: PlatformCall): Promise<string> =>
  keeper.get(slot, renew);

/** What every adapter needs around a request: its token, back-off, and the platform's rate limits. */
export class PlatformWire {
  /** For requests that take no access token, such as renewing one. */
  readonly transport = new HttpTransport();
  private readonly turns = new LRUCache<string, LimitFunction>({ max: MAX_SCOPES });

  constructor(
    private readonly refusals: PlatformRefusals,
    /** Reads at once in a call's narrowest scope. */
    private readonly maxParallel: number,
    private readonly pauses = new Pauses(),
  ) {}

  /** For calls that change nothing. An answer whose trouble will not pass is returned as it is. */
  async ask(call: PlatformCall, deadline: Deadline): Promise<Answer> {
    const tries = { token: 0, passing: 0, throttled: 0 };
    for (;;) {
      // The hold is looked up in turn, since a call ahead in the queue may have caused one.
      const step = await this.inTurn(
        call,
        async () =>
          this.pauses.holdOn(call.scopes) ??
          this.attempt(call, await tokenFor(call), (request) =>
            this.transport.read(request, deadline.signal),
          ),
      );
      if ('waitMs' in step) {
        if (!deadline.allowsWait(step.waitMs) || tries.throttled >= MAX_THROTTLED_TRIES) {
          throw new RefusalError(this.refusals.rateLimited(step.cause, step.waitMs));
        }
        await setTimeout(step.waitMs);
        continue;
      }
      const { exchange, trouble } = step;
      if (exchange.kind === 'lost' && exchange.cause === OVERSIZE) {
        throw new RefusalError(this.refusals.tooLarge(OVERSIZE));
      }
      const earlier = trouble ? tries[trouble.kind]++ : 0;
      if (trouble?.kind === 'throttled' || (trouble?.kind === 'token' && earlier === 0)) continue;
      const pauseMs = trouble?.kind === 'passing' ? BACK_OFF_MS[earlier] : undefined;
      if (pauseMs !== undefined && deadline.allowsWait(pauseMs)) await setTimeout(pauseMs);
      else if (exchange.kind === 'answered') return exchange;
      else throw new RefusalError(this.refusals.unavailable(exchange.cause));
    }
  }

  /** Transmits at most once. Gives the answer only where it is for the adapter to judge. */
  async sendOnce(
    call: PlatformCall,
    limits: SendLimits,
  ): Promise<Answer | Extract<Sent, { outcome: 'retry' | 'unknown' }>> {
    const limited = (retryAfterMs: number): Extract<Sent, { outcome: 'retry' }> => {
      const { message } = this.refusals.rateLimited('the write was not applied', retryAfterMs);
      return { outcome: 'retry', message, retryAfterMs };
    };
    const hold = this.pauses.holdOn(call.scopes);
    if (hold) return limited(hold.waitMs);
    const accessToken = await readWhile(() => limits.maySend(), tokenFor(call));
    if (accessToken instanceof Refusal) {
      return { outcome: 'retry', message: `Nothing was sent. ${accessToken.message}` };
    }
    const { exchange, trouble } = await this.attempt(call, accessToken, (request) =>
      this.transport.sendOnce(request, limits),
    );
    if (exchange.kind !== 'answered') {
      return exchange.kind === 'unsent'
        ? { outcome: 'retry', message: `Nothing was sent (${exchange.cause}).` }
        : { outcome: 'unknown', message: `It was sent, but no reply came (${exchange.cause}).` };
    }
    if (trouble?.kind === 'throttled') return limited(trouble.waitMs);
    if (trouble?.kind !== 'token') return exchange;
    return { outcome: 'retry', message: 'The access token was refused, so nothing was applied.' };
  }

  private async attempt(
    call: PlatformCall,
    accessToken: string,
    perform: (request: HttpRequest) => Promise<Exchange>,
  ): Promise<{ exchange: Exchange; trouble: Trouble | undefined }> {
    const { keeper, slot } = call.token;
    const exchange = await perform(call.request(accessToken));
    const trouble: Trouble | undefined =
      exchange.kind === 'answered' ? call.troubleOf(exchange) : { kind: 'passing' };
    if (trouble?.kind === 'token') keeper.refused(slot, accessToken);
    if (trouble?.kind === 'throttled') {
      const { scope, cause = 'it asked for a pause' } = trouble;
      this.pauses.begin(scope, { waitMs: Math.max(MIN_HOLD_MS, trouble.waitMs), cause });
    }
    return { exchange, trouble };
  }

  private inTurn<Result>(
    { scopes: [scope] }: PlatformCall,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const limit = this.turns.get(scope) ?? pLimit(this.maxParallel);
    this.turns.set(scope, limit);
    return limit(work);
  }
}
