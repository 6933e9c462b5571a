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
