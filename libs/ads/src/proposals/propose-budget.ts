import type { Proposal } from '#libs/gate';
import { money, Refusal, toMicros } from '#libs/kernel';
import type { Budget, Period } from '../port/campaign.js';
import {
  checkAction,
  checkCurrency,
  checkUnit,
  NO_BUDGET,
  noChange,
  notSupported,
  spell,
} from './checks.js';
import { budgetExposure } from './exposure.js';
import { campaignSubject, type Live, type Plan, toProposal } from './proposal.js';

interface BudgetRequest {
  readonly amount: string;
  readonly currency: string;
  readonly period: Period;
}

function checkPeriod(budget: Budget, period: Period): Refusal | undefined {
  if (period === budget.period) return undefined;
  return new Refusal(
    422,
    'wrong_period',
    `period: this campaign's budget is ${budget.period}, not ${period}. Give its ${budget.period} amount.`,
  );
}

export function proposeBudget(
  live: Live,
  { amount, currency, period }: BudgetRequest,
  unitMicros: bigint,
): Proposal<Plan> | Refusal {
  const { account, campaign } = live;
  const { budget } = campaign;
  if (!budget) return notSupported(NO_BUDGET);
  const micros = toMicros(amount);
  const refusal =
    checkAction(campaign, 'budget') ??
    checkCurrency(account, currency) ??
    checkPeriod(budget, period) ??
    checkUnit('amount', micros, unitMicros, currency);
  if (refusal) return refusal;
  if (micros === budget.micros) return noChange(`The budget is already ${spell(micros, currency)}`);

  const target = `${account.id}/budgets/${budget.id}`;
  const lowers = micros < budget.micros;
  return toProposal(live, {
    change: {
      kind: 'budget',
      campaignId: campaign.id,
      budgetId: budget.id,
      period,
      micros: String(micros),
    },
    summary:
      `${lowers ? 'Lower' : 'Raise'} the ${period} budget of "${campaign.name}" ` +
      `from ${spell(budget.micros, currency)} to ${spell(micros, currency)}`,
    changes: [
      {
        field: 'budget',
        subject: campaignSubject(campaign),
        before: { ...money(budget.micros, currency), period },
        after: { ...money(micros, currency), period },
      },
    ],
    targets: [target],
    exposureMicros: budgetExposure(budget, micros),
    budgetAfterMicros: micros,
    allowable: true,
    steps: [{ target, beforeMicros: String(budget.micros), afterMicros: String(micros) }],
    warnings: lowers ? ['Today may still be billed against the higher budget.'] : [],
  });
}
