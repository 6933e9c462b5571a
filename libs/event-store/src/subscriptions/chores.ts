import { Logger } from '@nestjs/common';
import { pause, SECOND_MS } from '#libs/kernel';

const PAUSE_AFTER_FAILURE_MS = 2 * SECOND_MS;

/** Background work that is repeated until it is stopped, and outlives its own failures. */
export class Chores {
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  repeat(name: string, pauseMs: number, chore: () => Promise<void>): void {
    const loop = async (): Promise<void> => {
      while (!this.isStopping) {
        if (await this.attempt(name, chore)) await this.pause(pauseMs);
      }
    };
    this.loops.push(loop());
  }

  /** Resolves to whether it worked. A failure is logged, and followed by a pause. */
  async attempt(name: string, chore: () => Promise<unknown>, stream?: string): Promise<boolean> {
    try {
      await chore();
      return true;
    } catch (error) {
      new Logger('Worker').error({ msg: `${name} failed`, stream, error });
      await this.pause(PAUSE_AFTER_FAILURE_MS);
      return false;
    }
  }

  pause(ms: number): Promise<void> {
    return pause(ms, this.stopping.signal);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }
}
