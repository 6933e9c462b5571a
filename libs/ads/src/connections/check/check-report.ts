import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal, SECOND_MS } from '#libs/kernel';
import { settle } from '../../port/settle.js';

const MAX_WAIT_MS = 30 * SECOND_MS;

const readCheckSchema = z.object({
  read: z.string(),
  outcome: z.enum(['ok', 'differs', 'failed', 'skipped']),
  details: z.array(z.string()).describe('What differs, or why the read failed or was skipped.'),
});

export const checkReportSchema = z.object({ reads: z.array(readCheckSchema) });

export type CheckReport = z.infer<typeof checkReportSchema>;

/** Runs reads one by one, and notes how each went. */
export class CheckRun implements CheckReport {
  readonly reads: CheckReport['reads'] = [];
  private waitedMs = 0;

  /** Gives what was read, unless the read failed. */
  async read<Value>(
    read: string,
    work: () => Promise<Value>,
    findings: (value: Value) => string[] = () => [],
  ): Promise<Value | undefined> {
    const value = await this.patiently(work);
    if (value instanceof Refusal) {
      const outcome = value.code === 'platform_reply_unreadable' ? 'differs' : 'failed';
      this.reads.push({ read, outcome, details: [`${value.code}: ${value.message}`] });
      return undefined;
    }
    const details = findings(value);
    this.reads.push({ read, outcome: details.length > 0 ? 'differs' : 'ok', details });
    return value;
  }

  skip(read: string, reason: string): void {
    this.reads.push({ read, outcome: 'skipped', details: [reason] });
  }

  /** A report that is being built, or a short pause, is no difference. */
  private async patiently<Value>(work: () => Promise<Value>): Promise<Value | Refusal> {
    for (;;) {
      const value = await settle(work());
      if (!(value instanceof Refusal) || !value.retryAfterSeconds) return value;
      const waitMs = value.retryAfterSeconds * SECOND_MS;
      if (this.waitedMs + waitMs > MAX_WAIT_MS) return value;
      this.waitedMs += waitMs;
      await setTimeout(waitMs);
    }
  }
}
