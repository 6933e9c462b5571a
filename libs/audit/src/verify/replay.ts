import { money, type Money, type Recorded } from '#libs/kernel';
import { balanceOf } from '#libs/ledger';
import { faultInBooks } from './books.rules.js';
import { Executions } from './executions.rules.js';
import { Known } from './known.rules.js';
import { faultInPlanFees } from './plan-fees.rules.js';
import { faultInRights } from './rights.rules.js';
import { Runs } from './runs.rules.js';

export interface Totals {
  /** Credit and top-ups, less reversals. It equals the next three together. */
  readonly funded: Money;
  readonly spent: Money;
  readonly reserved: Money;
  readonly available: Money;
  /** How often a write was sent, by what allowed it. */
  readonly sent: Readonly<Record<string, number>>;
  readonly restores: number;
  readonly settledAfterRestore: number;
}

/** Checks each event against what the events before it allow. Of other types, only the posting. */
export class Replay {
  private readonly known = new Known();
  private readonly executions = new Executions(this.known);
  private readonly runs = new Runs();
  private restores = 0;

  /** Says what is wrong with the event, if anything. After a fault, take no more. */
  take(event: Recorded): string | undefined {
    const { known, executions } = this;
    try {
      const fault =
        executions.faultIn(event) ??
        faultInRights(known, event) ??
        this.runs.take(known, event) ??
        faultInBooks(known, event) ??
        faultInPlanFees(known, event);
      if (fault) return fault;
      executions.see(event);
      known.see(event);
    } catch {
      return 'its data lacks what an event of its type must have';
    }
    if (known.restoredAtRevision === event.revision) this.restores++;
    return undefined;
  }

  get totals(): Totals {
    const { ledger } = this.known;
    const { funding, revenue } = ledger.balancesMicros;
    const { sent, settledAfterRestore } = this.executions;
    return {
      funded: money(-funding, ledger.currency),
      spent: money(revenue, ledger.currency),
      ...balanceOf(ledger),
      sent,
      restores: this.restores,
      settledAfterRestore,
    };
  }
}
