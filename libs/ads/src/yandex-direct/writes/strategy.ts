import { orThrow, RefusalError, type Sentence } from '#libs/kernel';
import { say } from '../../port/ad.sentences.js';
import { type BidsChange, type BudgetChange, steersAsProposed } from '../../port/change.js';
import { strategyChanged } from '../../port/refusals.js';
import { whyStrategyFixed } from '../campaigns.js';
import { budgetIn, daysIn, editStrategy, leverIn } from '../strategy.rules.js';
import {
  checkRange,
  type Live,
  type Prepared,
  requireAction,
  sendUpdate,
  unsupported,
  type Write,
} from './write.js';

function update({ reader, campaign }: Live, strategy: object, warnings: Sentence[]): Prepared {
  const item = { Id: BigInt(campaign.id), [campaign.wrapper]: { BiddingStrategy: strategy } };
  const call = { service: 'campaigns', method: 'update', params: { Campaigns: [item] } };
  return { warnings, send: (limits) => sendUpdate(reader.api, call, limits) };
}

export const budgetWrite: Write<BudgetChange> = {
  async prepare(live, change) {
    const { reader, campaign } = live;
    if (change.groupId !== undefined) {
      throw unsupported("Groups hold no budget on Yandex Direct. Change the campaign's.");
    }
    requireAction(campaign, 'budget');
    const { strategy } = campaign;
    const held = strategy && budgetIn(strategy);
    if (!strategy || held?.amount.period !== change.period) {
      throw unsupported(`The campaign's budget is ${held?.amount.period}, not ${change.period}.`);
    }
    const { side, dates } = held;
    const micros = BigInt(change.micros);
    const limits = await reader.limits();
    if (!dates) {
      const range = [limits.MinimumWeeklySpendLimit, limits.MaxAutobudget] as const;
      orThrow(checkRange('a weekly budget', micros, range, reader.currency));
      return update(live, editStrategy(strategy, side, { WeeklySpendLimit: micros }), [
        say('yandex_week_restarts'),
      ]);
    }
    const days = daysIn(dates);
    const least = (limits.MinDailyBudgetForPeriod ?? 0n) * BigInt(days);
    orThrow(checkRange(`a budget for ${days} days`, micros, [least, undefined], reader.currency));
    const period = dates.AutoContinue === 'YES' ? 'yandex_period_renews' : 'yandex_period';
    const prepared = update(
      live,
      editStrategy(strategy, side, { CustomPeriodBudget: { ...dates, SpendLimit: micros } }),
      [say(period, { from: dates.StartDate, to: dates.EndDate })],
    );
    return { ...prepared, restsOn: [dates.StartDate, dates.EndDate, dates.AutoContinue] };
  },

  shows({ campaign: { view } }, { period, micros }) {
    const isShown = view.budget?.period === period && view.budget.micros === BigInt(micros);
    return Promise.resolve(isShown ? {} : undefined);
  },
};

const amountOf = ({ bids }: BidsChange): bigint => BigInt(bids[0]?.micros ?? 0);

export const strategyBidWrite: Write<BidsChange> = {
  async prepare(live, change) {
    const { reader, campaign } = live;
    const { strategy, view } = campaign;
    if (view.status === 'archived') requireAction(campaign, 'bids');
    const lever = view.strategyBid && strategy && leverIn(strategy);
    if (!lever) {
      throw unsupported(
        whyStrategyFixed(campaign) ??
          `This strategy (${view.strategy}) has no target CPA or click cap. Change the budget, or under manual bidding the keywords' bids.`,
      );
    }
    if (!steersAsProposed(change, view)) throw new RefusalError(strategyChanged(view.strategy));
    const micros = amountOf(change);
    const limits = await reader.limits();
    const isCap = lever.kind === 'click_cap';
    const range = isCap
      ? ([limits.MinimumBid, limits.MaximumBid] as const)
      : ([
          limits.MinimumAverageCPA ?? 1n,
          lever.field === 'Cpa' ? limits.MaximumPayForConversionCPA : undefined,
        ] as const);
    orThrow(checkRange(isCap ? 'a click cap' : 'a target CPA', micros, range, reader.currency));
    const fields = { [lever.field]: micros };
    return update(live, editStrategy(strategy, lever.side, fields), [say('yandex_may_relearn')]);
  },

  shows({ campaign: { view } }, change) {
    const isShown = steersAsProposed(change, view) && view.strategyBid?.micros === amountOf(change);
    return Promise.resolve(isShown ? {} : undefined);
  },
};
