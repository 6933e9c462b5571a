import type { Preview, Proposal, Step } from '#libs/gate';
import { type Json, type JsonObject, money } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { CampaignDetail, Group } from '../port/campaign.js';
import { titleOf } from '../registry.js';
import type { Budgets, WorstCase } from './exposure.js';
import type { Plan } from './plan.js';
import { type Subject, subjectOf } from './wording.js';

const MAX_SHARERS_SHOWN = 50;

/** A campaign as it was just read from its platform. */
export interface Live {
  readonly account: AdAccount;
  readonly campaign: CampaignDetail;
  /** They are read only for a write that names a group, or where they hold the budgets. */
  readonly groups: readonly Group[];
}

interface Particulars {
  readonly plan: Omit<Plan, 'accountId'>;
  readonly summary: string;
  /** Where in the campaign it happens, outermost first. */
  readonly within?: readonly Subject[];
  readonly changes: Preview['changes'];
  readonly targets: readonly string[];
  /** What the write replaces or rests on, besides the campaign's own budget and strategy. */
  readonly restsOn?: JsonObject;
  readonly exposureMicros: bigint | null;
  readonly worstCase: WorstCase | null;
  readonly allowable: boolean;
  readonly steps?: readonly Step[];
  readonly warnings?: readonly string[];
}

export const budgetFacts = (budgets: Budgets): Json =>
  budgets?.map(({ id, period, micros, ceilingPercent: { day, month } }) =>
    [id, period, micros, day, month].map(String),
  ) ?? null;

/** For a write that spends only once everything above it runs. */
export const idleWarnings = ({ campaign }: Live, group?: Group): string[] =>
  Object.entries({ campaign, group }).flatMap(([kind, owner]) =>
    owner && owner.status !== 'active'
      ? [`The ${kind}'s status is ${owner.status}, so this serves only once it is active.`]
      : [],
  );

function generalWarnings({ campaign, groups }: Live, { exposureMicros }: Particulars): string[] {
  const sharers = campaign.sharesBudgetWith.length;
  const listed = sharers > MAX_SHARERS_SHOWN ? ` Only ${MAX_SHARERS_SHOWN} are listed.` : '';
  return [
    sharers > 0 && `The budget is shared by ${sharers + 1} campaigns.${listed}`,
    !campaign.budget &&
      groups.some(({ budget }) => budget) &&
      'Each group holds its own budget. The figures cover the groups that this change reaches.',
    exposureMicros === null &&
      'No daily or weekly budget bounds this, so the daily spend at stake is not known.',
  ].filter((warning) => warning !== false);
}

/** Adds what every write on a campaign shows and rests on. */
export function toProposal(live: Live, particulars: Particulars): Proposal<Plan> {
  const { account, campaign } = live;
  const { budget, strategy, sharesBudgetWith } = campaign;
  const { exposureMicros, worstCase, within = [], steps = [], warnings = [] } = particulars;
  const platformName = `${titleOf(account.platform)}${account.sandbox ? ' (sandbox)' : ''}`;
  return {
    preview: {
      summary: particulars.summary,
      subjects: [
        { kind: 'platform', id: account.platform, name: platformName },
        subjectOf('account', account),
        subjectOf('campaign', campaign),
        ...within,
      ],
      changes: particulars.changes,
      exposure: exposureMicros === null ? null : money(exposureMicros, account.currency),
      worstCase: worstCase && {
        day: money(worstCase.day, account.currency),
        month: money(worstCase.month, account.currency),
      },
      alsoAffects: sharesBudgetWith
        .slice(0, MAX_SHARERS_SHOWN)
        .map((other) => subjectOf('campaign', other)),
      warnings: [...warnings, ...generalWarnings(live, particulars)],
    },
    lane: account.id,
    targets: particulars.targets,
    // Names are left out: renaming a campaign changes nothing that was approved.
    basis: {
      ...particulars.restsOn,
      budget: budgetFacts(budget && [budget]),
      sharesBudgetWith: sharesBudgetWith.map(({ id }) => id),
      strategy,
    },
    plan: { accountId: account.id, ...particulars.plan },
    allowable: particulars.allowable && exposureMicros !== null,
    steps,
  };
}
