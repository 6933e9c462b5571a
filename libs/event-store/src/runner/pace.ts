import { SECOND_MS } from '#libs/kernel';

const COMPANY_LASTS_MS = 30 * SECOND_MS;
const NEW_CALLS_PER_MS_IN_COMPANY = 0.7;

/**
 * Keeps one stream's flood from delaying the others on this node. A large batch is answered in one
 * burst and its callers come back in one, and everyone else would wait for both.
 */
export class Pace {
  private latestStream = '';
  private latestAtMs = -Infinity;
  /** When any stream but the latest was last in use. */
  private otherAtMs = -Infinity;

  noteUse(stream: string, atMs: number): void {
    if (stream !== this.latestStream) this.otherAtMs = this.latestAtMs;
    this.latestStream = stream;
    this.latestAtMs = atMs;
  }

  /** It grows with the time that a commit takes, so a distant database does not lower the rate. */
  newCallsPerBatch(stream: string, commitMs: number, nowMs: number): number {
    const otherAtMs = stream === this.latestStream ? this.otherAtMs : this.latestAtMs;
    if (nowMs - otherAtMs > COMPANY_LASTS_MS) return Infinity;
    return 1 + Math.floor(commitMs * NEW_CALLS_PER_MS_IN_COMPANY);
  }
}
