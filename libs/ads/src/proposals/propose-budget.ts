import type { Proposal } from '#libs/gate';
import { money, Refusal, toMicros } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type { Budget, Period } from '../port/campaign.js';
import { notSupported } from '../port/refusals.js';
import {
  checkAction,
  checkCurrency,
  checkUnit,
  findGroup,
  NO_BUDGET,
  noChange,
  refusalIf,
  whyStatusForbids,
} from './checks.js';
import { budgetExposure, dailyLimitsOf, isLargeMultiple, worstCaseMicros } from './exposure.js';
import { budgetTargetName, type Plan } from './plan.js';
import { budgetFacts, type Live, toProposal } from './proposal.js';
import { firstOf, spell, type Subject, subjectOf } from './wording.js';

const MAX_GROUPS_NAMED = 10;

interface BudgetRequest {
  readonly groupId?: string;
  readonly amount: string;
  readonly currency: string;
  readonly period: Period;
  readonly until?: string;
}

interface Holder {
  readonly subject: Subject;
  readonly budget: Budget;
}

function groupRequired({ account, groups }: Live): Refusal {
  const choices = groups.flatMap(({ budget, ...group }) => {
    if (!budget) return [];
    const { id, name } = subjectOf('group', group);
    return `${id} ("${name}", ${spell(budget.micros, account.currency)} ${budget.period})`;
  });
  if (choices.length === 0) return notSupported(NO_BUDGET);
  const named = firstOf(choices, MAX_GROUPS_NAMED).join(', ');
  const message = `groupId: each group of this campaign holds its own budget, so name one: ${named}.`;
  return new Refusal(422, 'group_required', message);
}

function findHolder(live: Live, groupId: string | undefined): Holder | Refusal {
  const { campaign } = live;
  if (campaign.budget) {
    return groupId === undefined
      ? { subject: subjectOf('campaign', campaign), budget: campaign.budget }
      : notSupported(
          'groupId: the campaign holds the budget for all its groups. Leave groupId out.',
        );
  }
  if (groupId === undefined) return groupRequired(live);
  const group = findGroup(live.groups, groupId);
  if (group instanceof Refusal) return group;
  if (!group.budget) {
    return notSupported(
      'groupId: this group has no budget. A person must set one on the platform.',
    );
  }
  const holder = { subject: subjectOf('group', group), budget: group.budget };
  return refusalIf(whyStatusForbids('group', group.status, 'budget')) ?? holder;
}

function checkPeriod({ subject, budget }: Holder, period: Period): Refusal | undefined {
  if (period === budget.period) return undefined;
  return new Refusal(
    422,
    'wrong_period',
    `period: this ${subject.kind}'s budget is ${budget.period}, not ${period}. Give its ${budget.period} amount.`,
  );
}

export function proposeBudget(
  live: Live,
  { groupId, amount, currency, period, until }: BudgetRequest,
  unitMicros: bigint,
): Proposal<Plan> | Refusal {
  const { account, campaign } = live;
  const holder = checkAction(campaign, 'budget') ?? findHolder(live, groupId);
  if (holder instanceof Refusal) return holder;
  const { subject, budget } = holder;
  const micros = toMicros(amount);
  const refusal =
    checkCurrency(account, currency) ??
    checkPeriod(holder, period) ??
    checkUnit('amount', micros, unitMicros, currency);
  if (refusal) return refusal;
  if (micros === budget.micros) return noChange(`The budget is already ${spell(micros, currency)}`);

  const target = budgetTargetName(account.id, budget);
  const lowers = micros < budget.micros;
  // Lowering what does not run saves nothing, and must not hide a rise elsewhere in a plan.
  const isIdle = [campaign, ...live.groups.filter(({ id }) => id === groupId)].some(
    ({ status }) => status !== 'active',
  );
  return toProposal(live, {
    plan: {
      change: {
        kind: 'budget',
        campaignId: campaign.id,
        groupId,
        budgetId: budget.id,
        period,
        micros: String(micros),
      },
    },
    summary:
      `${lowers ? 'Lower' : 'Raise'} the ${period} budget of ${groupId ? 'the group ' : ''}` +
      `"${subject.name}" from ${spell(budget.micros, currency)} to ${spell(micros, currency)}`,
    within: groupId ? [subject] : [],
    changes: [
      {
        field: 'budget',
        subject,
        before: { ...money(budget.micros, currency), period },
        after: { ...money(micros, currency), period },
      },
    ],
    targets: [target],
    restsOn: { budgets: budgetFacts([budget]) },
    budgets: [budget],
    dailyLimits: lowers && isIdle ? [] : dailyLimitsOf(account.id, budget, budget.micros, micros),
    exposureMicros: budgetExposure(budget, micros),
    // After a temporary cut, the higher budget is back.
    worstCase: worstCaseMicros(budget, lowers && until ? budget.micros : micros),
    allowable: true,
    isCut: lowers,
    steps: [
      {
        target,
        beforeMicros: String(budget.micros),
        afterMicros: String(micros),
        ...(budget.restartsWeek && { restartsWeek: true }),
      },
    ],
    warnings: lowers ? [say('billed_higher_today')] : [],
    risks: isLargeMultiple(budget.micros, micros) ? [say('large_multiple')] : [],
  });
}
