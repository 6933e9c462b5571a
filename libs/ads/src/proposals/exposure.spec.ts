import { describe, expect, it } from '@jest/globals';
import type { Budget, Period } from '../port/campaign.js';
import { bidsExposure, budgetExposure, dailyMicros, worstCaseMicros } from './exposure.js';
import type { Live } from './proposal.js';
import { proposeBudget } from './propose-budget.js';
import { proposeStatus } from './propose-status.js';

const budget = (period: Period, micros: bigint): Budget => ({
  id: '1',
  period,
  micros,
  ceilingPercent: { day: 200n, month: 3_040n },
});

const move = (beforeMicros: bigint, afterMicros: bigint) => ({ beforeMicros, afterMicros });

describe('exposure', () => {
  it.each([
    ['daily', 130n, 30n],
    ['daily', 70n, 30n],
    ['weekly', 170n, 10n],
    ['weekly', 101n, 1n],
    ['lifetime', 800n, 700n],
  ] as const)('of moving a %s budget from 100 to %d is %d', (period, after, exposure) => {
    expect(budgetExposure(budget(period, 100n), after)).toBe(exposure);
  });

  it('of bids is the daily budget times the largest relative change, up or down', () => {
    expect(bidsExposure(budget('daily', 1_000n), [move(100n, 110n), move(10n, 7n)])).toBe(300n);
    expect(bidsExposure(budget('weekly', 7_000n), [move(3n, 4n)])).toBe(334n);
  });

  it('of bids is at most the whole budget, which is also at stake where no bid was in force', () => {
    expect(bidsExposure(budget('daily', 1_000n), [move(1n, 50n)])).toBe(1_000n);
    expect(bidsExposure(budget('daily', 1_000n), [move(0n, 1n)])).toBe(1_000n);
  });

  it('is unknown without a daily figure', () => {
    expect(dailyMicros(budget('lifetime', 100n))).toBeNull();
    expect(bidsExposure(null, [move(1n, 2n)])).toBeNull();
  });
});

it('keeps the higher budget in the worst case of the day it is lowered', () => {
  expect(worstCaseMicros(budget('daily', 100n), 50n)).toEqual({ day: 200n, month: 1_520n });
  expect(worstCaseMicros(budget('daily', 100n), 1n)).toEqual({ day: 200n, month: 200n });
});

describe('on a platform with weekly budgets and an archive', () => {
  const live = (campaignBudget: Budget | null): Live => ({
    account: {
      id: 'yandex_direct:shop',
      externalId: 'shop',
      platform: 'yandex_direct',
      connectionId: 'connection',
      name: 'Shop',
      currency: 'RUB',
      timeZone: 'Europe/Moscow',
      sandbox: true,
    },
    campaign: {
      id: '9007199254740993123',
      name: 'Desks',
      status: 'active',
      strategy: 'WB_MAXIMUM_CLICKS',
      budget: campaignBudget,
      restrictions: {},
      sharesBudgetWith: [],
    },
  });
  const weekly = live(budget('weekly', 7_000_000_000n));
  const request = { amount: '14000', currency: 'RUB', period: 'weekly' } as const;

  it('counts a seventh of the change, and marks the sandbox', () => {
    expect(proposeBudget(weekly, request, 10_000n)).toMatchObject({
      preview: {
        exposure: { amount: '1000.00', currency: 'RUB' },
        subjects: { 0: { name: 'Yandex Direct (sandbox)' } },
      },
    });
  });

  it('always asks before archiving', () => {
    expect(proposeStatus(weekly, 'archive')).toMatchObject({
      allowable: false,
      preview: { exposure: { amount: '1000.00' } },
    });
  });

  it('always asks, and sets no budget, where none is known', () => {
    expect(proposeStatus(live(null), 'pause')).toMatchObject({
      allowable: false,
      preview: { exposure: null },
    });
    expect(proposeBudget(live(null), request, 1n)).toMatchObject({ code: 'change_not_supported' });
  });
});
