import { Injectable } from '@nestjs/common';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal, SECOND_MS } from '#libs/kernel';
import { GateOptions } from '../gate.options.js';

function slowDown(what: string, { msBeforeNext }: RateLimiterRes): Refusal {
  const seconds = Math.ceil(msBeforeNext / SECOND_MS);
  const message = `This key has made too many ${what} calls. Wait ${seconds} seconds.`;
  return new Refusal(429, 'rate_limited', message, seconds);
}

/** The balance bounds paid calls. These limits keep free and refused ones from filling the log. */
@Injectable()
export class UnpaidCallLimits {
  private readonly free: RateLimiterMemory;
  private readonly refused: RateLimiterMemory;

  constructor({ unpaidCallsPerMinute: points }: GateOptions) {
    this.free = new RateLimiterMemory({ points, duration: 60 });
    this.refused = new RateLimiterMemory({ points, duration: 60 });
  }

  async admit(keyId: string, isFree: boolean): Promise<Refusal | undefined> {
    const refused = await this.refused.get(keyId);
    if (refused?.remainingPoints === 0) return slowDown('refused or repeated', refused);
    if (!isFree) return undefined;
    const free = await this.free.penalty(keyId);
    return free.consumedPoints > this.free.points ? slowDown('free', free) : undefined;
  }

  /** For a call that turned out to cost nothing. */
  async noteUnpaid(keyId: string): Promise<void> {
    await this.refused.penalty(keyId);
  }
}
