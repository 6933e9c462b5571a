import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type AdAccount, eachInTime } from '#libs/ads';
import type { Saga } from '#libs/event-store';
import { contextFor, runPreview, SagaCommand, ToolCatalog, toStored } from '#libs/gate';
import { awaitsReview } from '#libs/identity';
import { Clock, MINUTE_MS, Refusal, SECOND_MS, todayIn } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { Cause, Finding } from '../watch.events.js';
import { watchedAccounts } from '../watch.rules.js';
import type { WithWatch } from '../watch.slice.js';
import { Inspector } from './inspector.js';
import { Readings } from './readings.js';
import { type Pause, recordCalm, recordCheck, recordFinding } from './record.rules.js';

const CHECK_TIME_MS = 10 * MINUTE_MS;
// Yandex queues a report, and next hour's would be a new one, so it is waited for.
const MAX_PASSES = 4;
const MAX_WAIT_MS = MINUTE_MS;
const PAUSING_TOOL = 'manage_campaign';

const CAUSE_OF = new Map<string, Cause>([
  ['reconnect_needed', 'reconnect'],
  ['platform_rate_limited', 'rate_limited'],
  ['report_not_ready', 'slow'],
  ['out_of_time', 'slow'],
]);

class CheckAccounts extends SagaCommand {}

/** It wakes on no event, so only the worker that has the tenant spends quota on it. */
export const watchSaga: Saga<WithWatch, SagaCommand> = {
  name: 'watch',
  Command: CheckAccounts,
  tasks: ({ watch: { settings, dueAtMs }, access }) =>
    settings.enabled && !awaitsReview(access) ? [{ subjectId: 'watch', dueAtMs }] : [],
};

@CommandHandler(CheckAccounts)
export class Watcher implements ICommandHandler<CheckAccounts> {
  private readonly underWay = new Set<AbortController>();
  private isStopping = false;

  constructor(
    private readonly tenants: Tenants<WithWatch>,
    private readonly inspector: Inspector,
    private readonly readings: Readings,
    private readonly catalog: ToolCatalog,
    private readonly clock: Clock,
  ) {}

  /** Gives up the checks in hand. They stay due, so the next worker makes them. */
  stop(): void {
    this.isStopping = true;
    for (const check of this.underWay) check.abort();
  }

  async execute({ caller }: CheckAccounts): Promise<void> {
    const state = await this.tenants.read(caller.tenantId);
    const { settings, dueAtMs, round, unchecked } = state.watch;
    if (!settings.enabled || dueAtMs > this.clock.nowMs() || this.isStopping) return;
    await this.readings.forgetOld(caller.tenantId, todayIn('UTC', this.clock.nowMs()));
    // Those that failed last time may be slow again, and must not keep the others waiting.
    const accounts = watchedAccounts(state).sort(
      (left, right) => Number(unchecked.has(left.id)) - Number(unchecked.has(right.id)),
    );
    const check = new AbortController();
    const timer = globalThis.setTimeout(() => check.abort(), CHECK_TIME_MS);
    this.underWay.add(check);
    const gaps = await this.checkAll(caller, state, accounts, check.signal);
    this.underWay.delete(check);
    clearTimeout(timer);
    if (this.isStopping) return;
    const done = { round, checked: accounts.length - gaps.size, gaps };
    await this.tenants.command(caller, (current, nowMs) => recordCheck(current, done, nowMs));
  }

  /** Resolves to the accounts that could not be checked. */
  private async checkAll(
    caller: Caller,
    state: WithWatch,
    accounts: readonly AdAccount[],
    timeUp: AbortSignal,
  ): Promise<Map<string, Cause>> {
    const gaps = new Map<string, Cause>();
    let left = accounts;
    for (let pass = 1; ; pass++) {
      const outcomes = await eachInTime(left, timeUp, (each) => this.check(caller, state, each));
      const again: AdAccount[] = [];
      let waitMs = 0;
      for (const { item: account, outcome } of outcomes) {
        gaps.delete(account.id);
        if (!(outcome instanceof Refusal)) continue;
        gaps.set(account.id, CAUSE_OF.get(outcome.code) ?? 'unavailable');
        const afterMs = (outcome.retryAfterSeconds ?? Infinity) * SECOND_MS;
        if (outcome.status !== 429 || afterMs > MAX_WAIT_MS) continue;
        again.push(account);
        waitMs = Math.max(waitMs, afterMs);
      }
      if (again.length === 0 || pass === MAX_PASSES) return gaps;
      await setTimeout(waitMs, undefined, { signal: timeUp }).catch(() => undefined);
      left = again;
    }
  }

  /** What it finds is recorded at once, without waiting for slower accounts. */
  private async check(
    caller: Caller,
    state: WithWatch,
    account: AdAccount,
  ): Promise<Refusal | undefined> {
    const { tenantId } = caller;
    const { findings, over, stoppedPauseIds, refusal } = await this.inspector.inspect(
      tenantId,
      state,
      account,
    );
    if (over.length + stoppedPauseIds.length > 0) {
      await this.tenants.command(caller, (current) => recordCalm(current, over, stoppedPauseIds));
    }
    for (const finding of findings) {
      const pause = await this.preparePause(tenantId, state, finding);
      await this.tenants.command(caller, (current, nowMs) =>
        recordFinding(current, finding, pause, nowMs),
      );
    }
    return refusal;
  }

  private async preparePause(
    tenantId: string,
    state: WithWatch,
    { accountId, campaignId }: Finding,
  ): Promise<Pause | undefined> {
    const tool = this.catalog.find(PAUSING_TOOL);
    if (!campaignId || tool?.tier !== 'write') return undefined;
    const args = { accountId, campaignId, action: 'pause' };
    const proposal = await runPreview(tool, args, contextFor(tenantId, state, null));
    if (proposal instanceof Refusal) return undefined;
    return { approvalId: randomUUID(), tool: tool.name, args, proposal: toStored(proposal) };
  }
}
