import { isUnsent, type Reference, type Request } from './reference.js';

interface Revert {
  status: 'scheduled' | 'started' | 'reverted' | 'undone' | 'kept' | 'unneeded' | 'failed';
  dueAtMs: number;
  tries: number;
  /** The temporary changes that were in force on its dial when it was made. */
  madeOver: Request[];
}

const isOwed = (revert?: Revert) => revert?.status === 'scheduled' || revert?.status === 'started';

const isWholeReversal = ({ takesBack, amount }: Request) => amount === takesBack?.change.before;

/** Temporary changes and undo, as the manual tells them. */
export class ReferenceReverts {
  /** In the order in which the changes were made. */
  readonly byChange = new Map<Request, Revert>();
  private readonly undone = new Set<Request>();
  private readonly landed: Request[] = [];

  constructor(private readonly world: Reference) {}

  get owed() {
    return [...this.byChange].filter(([, revert]) => isOwed(revert)).map(([change]) => change);
  }

  private reversalsOf(change: Request) {
    return this.world.open.filter(({ takesBack }) => takesBack?.change === change);
  }

  private openRevertOf(change: Request) {
    return this.reversalsOf(change).find(({ takesBack }) => takesBack!.as === 'revert');
  }

  statusOf(change: Request) {
    const { status } = this.byChange.get(change) ?? {};
    if (status !== 'started') return status;
    return this.openRevertOf(change)!.status === 'pending' ? 'pending' : 'executing';
  }

  isDue(change: Request) {
    const revert = this.byChange.get(change);
    return revert?.status === 'scheduled' && this.world.nowMs >= revert.dueAtMs;
  }

  /** One at a time on each dial, the last change first. */
  get next() {
    const { world } = this;
    const isBusy = (dial: number) =>
      this.owed.some((change) => {
        const revert = change.dial === dial && this.openRevertOf(change);
        return revert && revert.status === 'approved' && !world.isHeld(revert);
      });
    return world.values.flatMap((_, dial) => {
      const due = this.owed.filter((change) => change.dial === dial && this.isDue(change));
      if (due.length > 1) world.reached.add('revert: two are due on one dial');
      return isBusy(dial) ? [] : due.slice(-1);
    });
  }

  /** By a later write that has not been taken back, whatever value the dial now has. */
  private wasSetAgain(change: Request) {
    const later = this.landed
      .slice(this.landed.indexOf(change) + 1)
      .filter(({ dial, takesBack }) => dial === change.dial && takesBack?.change !== change);
    const cancelsOut = (write: Request) =>
      isWholeReversal(write) &&
      later.includes(write.takesBack!.change) &&
      !cancelsOut(write.takesBack!.change);
    return later.length > 2 * later.filter(cancelsOut).length;
  }

  /** Why the value that the change replaced may no longer be the one to go back to. */
  doubtOn(change: Request) {
    const isOver = (earlier: Request) =>
      ['reverted', 'undone', 'unneeded'].includes(this.byChange.get(earlier)!.status);
    if (this.byChange.get(change)!.madeOver.some(isOver)) return 'revert_outlived';
    return this.wasSetAgain(change) ? 'changed_since' : undefined;
  }

  private whyAsk(change: Request, revert: Request) {
    const { frozen, policy } = this.world;
    if (revert.before !== change.amount) return 'changed_since';
    const doubt = this.doubtOn(change);
    if (doubt === 'changed_since') this.world.reached.add('revert: asks after the same value');
    if (doubt) return doubt;
    if (frozen) return 'revert_frozen';
    if (change.approvers.some((member) => policy.demoted.has(member)))
      return 'revert_approver_gone';
    if (change.by === 'one' && policy.takesTwo(revert)) return 'two_above';
    return this.byChange.get(change)!.tries > 0 ? 'revert_stopped' : undefined;
  }

  /** A later change's revert that waits would now bring this one back, and its card does not say so. */
  private endUnneeded(change: Request): undefined {
    this.finish(change, 'unneeded');
    for (const later of this.owed) {
      const revert =
        this.byChange.get(later)!.madeOver.includes(change) && this.openRevertOf(later);
      if (!revert || !isUnsent(revert)) continue;
      this.world.end(revert, 'cancelled');
      this.world.reached.add('revert: is asked again once the change under it is over');
    }
  }

  /** The old value counts as back only once every write to the dial has an outcome. */
  awaitsOutcome({ dial, before }: Request) {
    return this.world.values[dial] === before && this.world.has(dial, 'unknown');
  }

  /** Gives the reason why a person is asked, if one is. */
  start(id: string, change: Request) {
    const { world } = this;
    if (world.values[change.dial] === change.before) return this.endUnneeded(change);
    const revert = world.add(id, null, change.dial, change.before);
    const why = this.whyAsk(change, revert);
    const { by, approvers } = change;
    if (!why && this.landed.findLast(({ dial }) => dial === change.dial)!.takesBack) {
      world.reached.add('revert: goes unasked once later writes are taken back');
    }
    revert.takesBack = { change, as: 'revert', isAutomatic: !why };
    if (why) world.reached.add(`revert: asks, ${why}`);
    else Object.assign(revert, { status: 'approved', by, approvers });
    const owed = this.byChange.get(change)!;
    Object.assign(owed, { status: 'started', tries: owed.tries + 1 });
    return why;
  }

  /** Gives the id of the approval that takes the change back, if there may be one. */
  undo(id: string, change: Request, member: string) {
    const { world } = this;
    if (world.policy.demoted.has(member)) return undefined;
    const [twin] = this.reversalsOf(change);
    if (twin) return twin.id;
    const isBack = this.undone.has(change) || this.statusOf(change) === 'reverted';
    if (change.status !== 'succeeded' || isBack) return undefined;
    if (world.whyNotSettable(change.dial, change.before)) return undefined;
    const takesBack = { change, as: 'undo' } as const;
    world.policy.object(world.add(id, null, change.dial, change.before, { takesBack }));
    return id;
  }

  /** What two people approved for a time, only an admin can make last. */
  mayKeep(change: Request, member: string, how: 'keep' | 'reject' | 'edit') {
    const mayKeep = change.by !== 'two' || member === 'owner';
    if (!mayKeep) this.world.reached.add(`revert: one approver cannot ${how} after two`);
    return mayKeep;
  }

  /** Says whether the change is now kept. */
  keep(change: Request, member: string) {
    if (this.world.policy.demoted.has(member)) return false;
    if (!isOwed(this.byChange.get(change))) return this.statusOf(change) === 'kept';
    const revert = this.openRevertOf(change);
    if (revert?.status === 'unknown' || !this.mayKeep(change, member, 'keep')) return false;
    this.finish(change, 'kept');
    if (revert) this.world.end(revert, 'cancelled');
    return true;
  }

  private finish(change: Request, status: Revert['status']): undefined {
    const revert = this.byChange.get(change);
    if (!revert || !isOwed(revert)) return;
    revert.status = status;
    this.world.reached.add(`revert: ends ${status}`);
  }

  follow(ended: Request) {
    const { status, untilMs, takesBack } = ended;
    const { reached } = this.world;
    if (status === 'succeeded') this.landed.push(ended);
    if (status === 'succeeded' && untilMs) {
      const madeOver = this.owed.filter(({ dial }) => dial === ended.dial);
      this.byChange.set(ended, { status: 'scheduled', dueAtMs: untilMs, tries: 0, madeOver });
    }
    if (!takesBack) return;
    const { change, as, isAutomatic } = takesBack;
    const revert = this.byChange.get(change);
    if (status === 'succeeded' && isWholeReversal(ended)) {
      if (as === 'undo') this.undone.add(change);
      reached.add(`${as}: lands ${isAutomatic ? 'unasked' : 'when approved'}`);
      if (isAutomatic && change.plan) reached.add("revert: lands for a plan's item");
      if (isAutomatic && change.by === 'two') reached.add('revert: lands on two approvals');
      this.finish(change, as === 'undo' ? 'undone' : 'reverted');
      for (const rival of this.reversalsOf(change)) {
        if (rival.status !== 'unknown') this.world.end(rival, 'cancelled');
      }
      return;
    }
    if (status === 'succeeded' && isOwed(revert)) reached.add(`${as}: lands edited`);
    if (as === 'undo' || !revert || !isOwed(revert)) return;
    if (status === 'rejected') this.finish(change, 'kept');
    else if (['stale', 'cancelled'].includes(status) || (isAutomatic && status === 'expired')) {
      if (!isAutomatic) reached.add('revert: is owed again after a person approved it');
      Object.assign(revert, { status: 'scheduled', dueAtMs: this.world.nowMs });
    } else this.finish(change, 'failed');
  }
}
