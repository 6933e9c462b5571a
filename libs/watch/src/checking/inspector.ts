import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type AccountClient, type AdAccount, type Campaign, Connections, datesOf } from '#libs/ads';
import { type Approval, ExecutedWrites } from '#libs/gate';
import { refusalFor } from '#libs/http';
import { Clock, DAY_MS, dayOf, groupBy, HOUR_MS, Refusal, sum, todayIn } from '#libs/kernel';
import { areFundsLow, dailySpend, haveFundsRecovered } from '../judging/funds.rules.js';
import { type Move, movesBetween, NO_MOVES } from '../judging/raises.rules.js';
import {
  findSpike,
  HISTORY_DAYS,
  isSpikeOver,
  type LocalTime,
  type Spending,
} from '../judging/spike.rules.js';
import type { Finding } from '../watch.events.js';
import { episodeKey, type Found, type WatchState, type WithWatch } from '../watch.slice.js';
import { isRunning, limitsOf, lowFundsIn, type Sight, spikesIn } from './inspection.rules.js';
import { type Amounts, KEPT_DAYS, type Place, type Reading, Readings } from './readings.js';
import { pendingPauses } from './record.rules.js';

const MAX_WRITES_READ = 200;

export interface Inspection {
  readonly findings: readonly Finding[];
  readonly over: readonly Found[];
  /** Pending pauses whose campaigns someone has stopped another way. */
  readonly stoppedPauseIds: readonly string[];
  /** Why the funds could not be read, which must not hide a spike. */
  readonly refusal?: Refusal;
}

function localTime(timeZone: string, nowMs: number): Sight['now'] {
  const time = new Date(nowMs).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });
  return { day: todayIn(timeZone, nowMs), hour: Number(time.slice(0, 2)), time };
}

const budgetsOf = (campaigns: Iterable<Campaign>): Amounts =>
  Object.fromEntries(
    [...campaigns].flatMap(({ id, budget }) => (budget ? [[id, Number(budget.micros)]] : [])),
  );

function approvedMoves(writes: readonly Approval[], campaignId: string, timeZone: string): Move[] {
  return writes.flatMap(({ args, proposal: { steps, preview }, decision, result }) => {
    const [step] = steps;
    const isOwn =
      args['campaignId'] === campaignId || preview.alsoAffects.some(({ id }) => id === campaignId);
    if (!isOwn || !decision?.memberId || !result || !Number(step?.beforeMicros)) return [];
    const ratio = Number(step?.afterMicros) / Number(step?.beforeMicros);
    return [{ day: todayIn(timeZone, result.atMs), ratio }];
  });
}

const seenMoves = (budgets: readonly Reading[], campaignId: string): Move[] =>
  movesBetween(
    budgets.flatMap(({ day, amounts: { [campaignId]: micros } }) =>
      micros ? [{ day, micros }] : [],
    ),
  );

/** Reads one account in as few requests as it can, since they come out of the customer's quota. */
@Injectable()
export class Inspector {
  /** Most Google accounts report no funds, and asking each hour would double what they cost. */
  private readonly withoutFunds = new LRUCache<string, true>({ max: 100_000, ttl: 12 * HOUR_MS });

  constructor(
    private readonly connections: Connections,
    private readonly readings: Readings,
    private readonly executed: ExecutedWrites,
    private readonly clock: Clock,
  ) {}

  /** A refusal is thrown. */
  async inspect(tenantId: string, state: WithWatch, account: AdAccount): Promise<Inspection> {
    const { settings, episodes } = state.watch;
    const place = { tenantId, accountId: account.id };
    const now = localTime(account.timeZone, this.clock.nowMs());
    const limits = limitsOf(settings, account);
    const client = await this.connections.open(tenantId, account);
    const [spendings, fundsRead, budgets] = await Promise.all([
      this.spendings(client, place, now),
      this.funds(client, place, state.watch).catch(refusalFor),
      this.readings.budgets(place),
    ]);

    const refusal = fundsRead instanceof Refusal ? fundsRead : undefined;
    const funds = fundsRead instanceof Refusal ? undefined : fundsRead;
    const daily = sum([...spendings.values()], ({ days }) => dailySpend(days, now.day));
    const isOver = ({ kind, campaignId = '', date, pauseEnding }: Found): boolean => {
      if (kind === 'unchecked') return false;
      if (kind === 'low_funds') {
        return funds === undefined
          ? !refusal
          : haveFundsRecovered(funds, daily, settings.fundsDays);
      }
      const spending = spendings.get(campaignId);
      const episode = { day: dayOf(date), wasPaused: pauseEnding === 'succeeded' };
      return !spending || isSpikeOver(spending, episode, now, limits);
    };
    const open = [...episodes.values()].filter(({ accountId }) => accountId === account.id);
    const over = open.filter(isOver);
    const isNew = (kind: Finding['kind'], campaignId?: string): boolean => {
      const known = episodes.get(episodeKey({ kind, accountId: account.id, campaignId }));
      return !known || over.includes(known);
    };
    const suspects = [...spendings].filter(
      ([campaignId, spending]) => isNew('spike', campaignId) && findSpike(spending, now, limits),
    );
    const mayBeLow =
      funds !== undefined &&
      isNew('low_funds') &&
      areFundsLow(funds, daily, settings.fundsDays, limits.minimum);
    const waiting = pendingPauses(state).filter(({ accountId }) => accountId === account.id);
    const isFirstToday = budgets.at(-1)?.day !== now.day;
    if (suspects.length === 0 && !mayBeLow && waiting.length === 0 && !isFirstToday) {
      return { findings: [], over, stoppedPauseIds: [], refusal };
    }

    const listed = await client.listCampaigns({ includeRemoved: true });
    const live = { day: now.day, amounts: budgetsOf(listed.filter(isRunning)) };
    if (isFirstToday) await this.readings.save(place, 'budgets', now, live.amounts);
    const campaigns = new Map(listed.map((campaign) => [campaign.id, campaign]));
    const sight = { account, now, settings, campaigns };
    const writes = suspects.length > 0 ? await this.budgetWrites(place) : [];
    const explained = suspects.map(([id, spending]): [string, Spending] => {
      const approved = approvedMoves(writes, id, account.timeZone);
      return [id, { ...spending, moves: { approved, seen: seenMoves([...budgets, live], id) } }];
    });
    return {
      findings: [
        ...spikesIn(sight, new Map(explained)),
        ...(mayBeLow ? lowFundsIn(sight, funds, spendings) : []),
      ],
      over,
      refusal,
      stoppedPauseIds: waiting.flatMap(({ campaignId, id }) =>
        isRunning(campaigns.get(campaignId)) ? [] : [id],
      ),
    };
  }

  private async spendings(
    client: AccountClient,
    place: Place,
    now: LocalTime,
  ): Promise<Map<string, Spending>> {
    const dates = datesOf({ first: now.day - HISTORY_DAYS - 2, last: now.day });
    const [{ rows }, earlier] = await Promise.all([
      client.readMetrics({ level: 'campaign', ...dates, isSpendEnough: true }),
      this.readings.spendByThisHour(place, now),
    ]);
    const spent = rows.filter(({ spendMicros }) => spendMicros > 0n);
    const today = spent.filter(({ date }) => date === dates.to);
    const soFar = today.map((row): [string, number] => [row.campaignId, Number(row.spendMicros)]);
    await this.readings.save(place, 'spend', now, Object.fromEntries(soFar));
    return new Map(
      [...groupBy(spent, ({ campaignId }) => campaignId)].map(([campaignId, own]) => {
        const days = own
          .map((row) => ({
            day: dayOf(row.date),
            spend: Number(row.spendMicros),
            clicks: row.clicks,
          }))
          .sort((left, right) => left.day - right.day);
        const byThisHour = earlier.map(({ day, amounts }) => ({
          day,
          spend: amounts[campaignId] ?? 0,
        }));
        return [campaignId, { days, byThisHour, moves: NO_MOVES }];
      }),
    );
  }

  private async funds(
    client: AccountClient,
    place: Place,
    { settings, checkedAtMs, dueAtMs }: WatchState,
  ): Promise<number | undefined> {
    const key = `${place.tenantId}/${place.accountId}`;
    const isRoutine = checkedAtMs === dueAtMs - HOUR_MS;
    if (settings.fundsDays === 0 || (isRoutine && this.withoutFunds.has(key))) return undefined;
    this.withoutFunds.delete(key);
    const funds = await client.readFunds();
    if (funds.kind !== 'unavailable') return Number(funds.micros);
    this.withoutFunds.set(key, true);
    return undefined;
  }

  private async budgetWrites({ tenantId, accountId }: Place): Promise<readonly Approval[]> {
    const nowMs = this.clock.nowMs();
    const { items } = await this.executed.list(tenantId, {
      lanes: [accountId],
      tool: 'adjust_budget',
      fromMs: nowMs - KEPT_DAYS * DAY_MS,
      toMs: nowMs + 1,
      limit: MAX_WRITES_READ,
    });
    return items;
  }
}
