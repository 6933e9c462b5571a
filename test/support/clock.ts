import { jest } from '@jest/globals';
import { Clock } from '#libs/kernel';

/** Runs with real time, and can leap ahead of it. */
export class TestClock extends Clock {
  private aheadMs = 0;

  override nowMs() {
    return Date.now() + this.aheadMs;
  }

  advance(ms: number) {
    this.aheadMs += ms;
  }
}

/** Moves the clock of the server and of the sandbox, which share this process. */
export function travel(ms: number) {
  const now = Date.now() + ms;
  const startedAt = performance.now();
  jest.spyOn(Date, 'now').mockImplementation(() => Math.floor(now + performance.now() - startedAt));
}
