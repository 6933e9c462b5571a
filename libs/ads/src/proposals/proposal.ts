import type { Preview, Proposal, Step } from '#libs/gate';
import { type JsonObject, money } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { CampaignDetail, Named } from '../port/campaign.js';
import type { Change } from '../port/change.js';
import { titleOf } from '../registry.js';
import { worstCaseMicros } from './exposure.js';

export type Plan = { readonly accountId: string; readonly change: Change };

/** A campaign as it was just read from its platform. */
export interface Live {
  readonly account: AdAccount;
  readonly campaign: CampaignDetail;
}

interface Particulars {
  readonly change: Change;
  readonly summary: string;
  readonly changes: Preview['changes'];
  readonly targets: readonly string[];
  /** The values that the write replaces, where the budget is not all of them. */
  readonly before?: JsonObject;
  readonly exposureMicros: bigint | null;
  /** The budget after the change, where it differs. Null where the change stops all spending. */
  readonly budgetAfterMicros?: bigint | null;
  readonly allowable: boolean;
  readonly steps?: readonly Step[];
  readonly warnings?: readonly string[];
}

export const campaignSubject = ({ id, name }: Named): Preview['subjects'][number] => ({
  kind: 'campaign',
  id,
  name,
});

function worstCaseOf(
  { account, campaign }: Live,
  afterMicros?: bigint | null,
): Preview['worstCase'] {
  if (!campaign.budget || afterMicros === null) return null;
  const { day, month } = worstCaseMicros(campaign.budget, afterMicros);
  return { day: money(day, account.currency), month: money(month, account.currency) };
}

function generalWarnings({ campaign }: Live, { exposureMicros }: Particulars): string[] {
  const warnings = [];
  if (campaign.sharesBudgetWith.length > 0) {
    warnings.push(`The budget is shared by ${campaign.sharesBudgetWith.length + 1} campaigns.`);
  }
  if (exposureMicros === null) {
    warnings.push('The campaign has no daily budget, so the daily spend at stake is not known.');
  }
  return warnings;
}

/** Adds what every write on a campaign shows and rests on. */
export function toProposal(live: Live, particulars: Particulars): Proposal<Plan> {
  const { account, campaign } = live;
  const { budget, strategy, sharesBudgetWith } = campaign;
  const {
    change,
    summary,
    changes,
    targets,
    before,
    exposureMicros,
    steps = [],
    warnings = [],
  } = particulars;
  const platformName = `${titleOf(account.platform)}${account.sandbox ? ' (sandbox)' : ''}`;
  return {
    preview: {
      summary,
      subjects: [
        { kind: 'platform', id: account.platform, name: platformName },
        { kind: 'account', id: account.id, name: account.name },
        campaignSubject(campaign),
      ],
      changes,
      exposure: exposureMicros === null ? null : money(exposureMicros, account.currency),
      worstCase: worstCaseOf(live, particulars.budgetAfterMicros),
      alsoAffects: sharesBudgetWith.map(campaignSubject),
      warnings: [...generalWarnings(live, particulars), ...warnings],
    },
    lane: account.id,
    targets,
    // Names are left out: renaming a campaign changes nothing that was approved.
    basis: {
      ...before,
      budget: budget && { id: budget.id, period: budget.period, micros: String(budget.micros) },
      sharesBudgetWith: sharesBudgetWith.map(({ id }) => id),
      strategy,
    },
    plan: { accountId: account.id, change },
    allowable: particulars.allowable && exposureMicros !== null,
    steps,
  };
}
