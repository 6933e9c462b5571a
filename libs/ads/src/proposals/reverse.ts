import { type Done, noReverse, type Preview, type Reversal } from '#libs/gate';
import type { Money, Refusal } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type {
  AdChange,
  BidsChange,
  BudgetChange,
  NegativesChange,
  StatusChange,
} from '../port/change.js';
import { bidTargetName, type Plan } from './plan.js';
import { namesOf } from './wording.js';

type Shown = Preview['changes'][number];
type DoneWrite = Omit<Done<never, Plan>, 'args'>;

const swapped = (shown: Shown): Shown => ({ ...shown, before: shown.after, after: shown.before });

export function reverseBudget({ plan, changes }: DoneWrite): Reversal {
  const { campaignId, groupId, period } = plan.change as BudgetChange;
  const { amount, currency } = (changes[0] as Shown).before as Money;
  return {
    tool: 'adjust_budget',
    args: { accountId: plan.accountId, campaignId, groupId, amount, currency, period },
    changes: changes.map(swapped),
  };
}

export function reverseStatus({ plan, changes }: DoneWrite): Reversal | Refusal {
  const { campaignId, groupId, keywordId, adId, status } = plan.change as StatusChange;
  if (status === 'archived') {
    return noReverse('Only a person can restore an archived campaign, on the platform.');
  }
  const before = changes[0]?.before as string;
  if (before !== 'active' && before !== 'paused') {
    return noReverse(`The status was "${before}", which neither a pause nor a resume leads to.`);
  }
  const action = before === 'active' ? 'resume' : 'pause';
  return {
    tool: 'manage_campaign',
    args: { accountId: plan.accountId, campaignId, groupId, keywordId, adId, action },
    changes: changes.map(swapped),
  };
}

/** No tool deletes an ad. Its status is the platform's to set, so none is expected. */
export function reverseAd({ plan, details }: DoneWrite): Reversal | Refusal {
  const { campaignId, groupId } = plan.change as AdChange;
  const adId = details?.createdAdId;
  if (adId === undefined) {
    return noReverse("The new ad's id was never learned. Find the ad in its group, and pause it.");
  }
  return {
    tool: 'manage_campaign',
    args: { accountId: plan.accountId, campaignId, groupId, adId, action: 'pause' },
    changes: [],
    warnings: [say('ad_only_paused')],
  };
}

/** A bid can be set but not cleared, so a row goes back to the amount that was in force for it. */
export function reverseBids({ plan, changes, missedTargets }: DoneWrite): Reversal | Refusal {
  const { accountId } = plan;
  const { campaignId, bids } = plan.change as BidsChange;
  const landed = bids
    .map(({ micros: _, ...ids }, place) => ({
      ids,
      ...swapped(changes[place] as Shown),
      wasInherited: plan.rows?.[place]?.wasInherited,
    }))
    .filter(({ ids }) => !missedTargets.has(bidTargetName(accountId, campaignId, ids)));
  const rows = landed.filter(({ after }) => after !== null);
  const [first] = rows;
  if (!first) return noReverse('No amount was set before, and only the platform can clear one.');
  const unset = landed.filter(({ after }) => after === null);
  const heirs = rows.filter(({ wasInherited }) => wasInherited);
  return {
    tool: 'adjust_bid',
    args: {
      accountId,
      campaignId,
      bids: rows.map(({ ids, after }) => ({ ...ids, amount: (after as Money).amount })),
      currency: (first.after as Money).currency,
    },
    changes: rows.map(({ ids: _ids, wasInherited: _was, ...shown }, row) => ({ ...shown, row })),
    warnings: [
      unset.length > 0 && say('bids_stay_set', { names: namesOf(unset) }),
      heirs.length > 0 && say('bids_stay_own', { names: namesOf(heirs) }),
    ].filter((warning) => warning !== false),
  };
}

/** Only the phrases that were sent, so that one which was there before stays. */
export function reverseNegatives({ plan, changes }: DoneWrite): Reversal {
  const { action, campaignId, groupId, phrases } = plan.change as NegativesChange;
  return {
    tool: action === 'add' ? 'remove_negative_keywords' : 'add_negative_keywords',
    args: { accountId: plan.accountId, campaignId, groupId, phrases },
    changes: changes.map((shown, row) => ({ ...swapped(shown), row })),
  };
}
