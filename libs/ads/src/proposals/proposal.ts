import type { Footprint, Preview, Proposal, Step } from '#libs/gate';
import { codeOf, type Json, type JsonObject, money, type Sentence } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import { say } from '../port/ad.sentences.js';
import type { CampaignDetail, Group } from '../port/campaign.js';
import { titleOf } from '../registry.js';
import type { Budgets, WorstCase } from './exposure.js';
import { budgetTargetName, type Plan } from './plan.js';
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
  /** The budgets that its exposure and worst case are worked out from. */
  readonly budgets?: Budgets;
  /** Other targets, a write to which would make it stale. */
  readonly reliesOn?: readonly string[];
  readonly dailyLimits?: Footprint['dailyLimits'];
  readonly exposureMicros: bigint | null;
  readonly worstCase: WorstCase | null;
  readonly allowable: boolean;
  readonly isCut?: boolean;
  readonly steps?: readonly Step[];
  readonly warnings?: readonly Sentence[];
  /** Any one of them makes the risk high. */
  readonly risks?: readonly Sentence[];
}

export const budgetFacts = (budgets: Budgets): Json =>
  budgets?.map(({ id, period, micros, ceilingPercent: { day, month } }) =>
    [id, period, micros, day, month].map(String),
  ) ?? null;

/** For a write that spends only once everything above it runs. */
export const idleWarnings = ({ campaign }: Live, group?: Group): Sentence[] =>
  [
    campaign.status !== 'active' && say('campaign_idle', { status: campaign.status }),
    !!group && group.status !== 'active' && say('group_idle', { status: group.status }),
  ].filter((warning) => warning !== false);

function generalWarnings({ campaign, groups }: Live, { exposureMicros }: Particulars): Sentence[] {
  const sharers = campaign.sharesBudgetWith.length;
  const count = sharers + 1;
  return [
    sharers > 0 &&
      (sharers > MAX_SHARERS_SHOWN
        ? say('budget_shared_widely', { count, listed: MAX_SHARERS_SHOWN })
        : say('budget_shared', { count })),
    !campaign.budget && groups.some(({ budget }) => budget) && say('group_budgets'),
    exposureMicros === null && say('exposure_unknown'),
  ].filter((warning) => warning !== false);
}

function footprintOf({ account, campaign }: Live, particulars: Particulars): Footprint {
  const { budgets, reliesOn = [], dailyLimits = [] } = particulars;
  const spendsFrom = (budgets ?? []).map((budget) => budgetTargetName(account.id, budget)).sort();
  const own = campaign.budget ? [budgetTargetName(account.id, campaign.budget)] : [];
  return { reliesOn: [...new Set([...own, ...spendsFrom, ...reliesOn])], spendsFrom, dailyLimits };
}

/** Adds what every write on a campaign shows and rests on. */
export function toProposal(live: Live, particulars: Particulars): Proposal<Plan> {
  const { account, campaign } = live;
  const { budget, strategy, sharesBudgetWith } = campaign;
  const { exposureMicros, worstCase, within = [], steps = [], risks = [] } = particulars;
  const warnings = [...(particulars.warnings ?? []), ...generalWarnings(live, particulars)];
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
      warnings: warnings.map(({ text }) => text),
      warningCodes: warnings.map(codeOf),
      risk: { level: risks.length > 0 ? 'high' : 'normal', reasons: [...risks] },
    },
    lane: account.id,
    spender: `${account.id}/campaigns/${campaign.id}`,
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
    ...(particulars.isCut && { isCut: true }),
    footprint: footprintOf(live, particulars),
    steps,
    billing: worstCase
      ? { timeZone: account.timeZone, laterDayMicros: String(worstCase.laterDay) }
      : undefined,
  };
}
