import { z } from 'zod';
import { ACTIONS, type Campaign, type Status } from '../port/campaign.js';
import type { Listing } from './api.js';
import {
  budgetIn,
  describeStrategy,
  leverIn,
  manualSideOf,
  type Strategy,
  strategySchema,
} from './strategy.rules.js';
import { idField, microsField, textField } from './wire.js';

const STATUSES: Readonly<Record<string, Status>> = {
  ON: 'active',
  // It starts by itself once it has money, or has passed review.
  OFF: 'active',
  SUSPENDED: 'paused',
  ENDED: 'ended',
  ARCHIVED: 'archived',
  CONVERTED: 'archived',
};

const typeFieldsSchema = z
  .object({
    BiddingStrategy: strategySchema.nullish(),
    PackageBiddingStrategy: z.object({ StrategyId: idField }).nullish(),
  })
  .nullish();

const itemSchema = z.object({
  Id: idField,
  Name: textField,
  Type: z.string(),
  State: z.string(),
  Status: z.string(),
  StatusClarification: textField,
  Funds: z.object({ CampaignFunds: z.object({ Balance: microsField }).nullish() }).nullish(),
  UnifiedCampaign: typeFieldsSchema,
  TextCampaign: typeFieldsSchema,
});

type Item = z.infer<typeof itemSchema>;

/** A campaign, with what only Yandex's own writes need. */
export interface YandexCampaign {
  readonly id: string;
  readonly view: Campaign;
  readonly wrapper: 'UnifiedCampaign' | 'TextCampaign';
  readonly strategy?: Strategy;
  readonly portfolioId?: string;
  /** Absent under a shared account, where campaigns hold no money. */
  readonly ownFundsMicros?: bigint;
}

type Facts = Omit<YandexCampaign, 'view'> & { readonly status: Status; readonly type: string };

const ARCHIVED = 'The campaign is archived. A person can unarchive it in Yandex Direct.';
const DRAFT = 'The campaign is a draft. A person must first submit it for review in Yandex Direct.';
const ENDED = 'The campaign is past its end date. A person can move the date in Yandex Direct.';

/** Why nothing in the strategy may be edited. */
export function whyStrategyFixed(
  facts: Pick<YandexCampaign, 'strategy' | 'portfolioId'>,
): string | undefined {
  const { strategy, portfolioId } = facts;
  if (portfolioId) {
    return `The campaign follows the portfolio strategy ${portfolioId}, whose budget and targets other campaigns share. A person can change them in Yandex Direct.`;
  }
  if (strategy && ![strategy.Search.type, strategy.Network.type].includes('UNKNOWN'))
    return undefined;
  return 'The budget and bids of this kind of campaign can be changed only in Yandex Direct. It can be paused from here.';
}

function whyNoBudget(facts: Facts): string | undefined {
  const fixed = whyStrategyFixed(facts);
  if (fixed || (facts.strategy && budgetIn(facts.strategy))) return fixed;
  return 'The campaign has no weekly or period budget, and Yandex has retired daily ones. Change its bids or pause it, or have a person set a weekly budget in Yandex Direct.';
}

function whyNoBids(facts: Facts): string | undefined {
  const { strategy } = facts;
  if (manualSideOf(strategy)) return undefined;
  const fixed = whyStrategyFixed(facts);
  if (fixed || !strategy) return fixed;
  const lever = leverIn(strategy);
  const instead = lever
    ? `Change its ${lever.kind === 'target_cpa' ? 'target CPA' : 'click cap'}, by giving one bid with no group or keyword, or its budget.`
    : 'Change its budget instead.';
  return `Yandex sets the bids under this strategy (${describeStrategy(strategy)}). ${instead}`;
}

function whyNoArchive({ status, ownFundsMicros = 0n }: Facts): string | undefined {
  if (status === 'draft') return 'Yandex does not archive drafts. A draft spends nothing.';
  if (ownFundsMicros > 0n) {
    return 'Yandex does not archive a campaign that holds money. Pause it, or have a person move the money first.';
  }
  return status === 'paused' ? undefined : 'Yandex archives only paused campaigns. Pause it first.';
}

function restrictionsOf(facts: Facts): Campaign['restrictions'] {
  const { status, type } = facts;
  if (status === 'archived') return Object.fromEntries(ACTIONS.map((action) => [action, ARCHIVED]));
  const ifDraft = status === 'draft' ? DRAFT : undefined;
  const takesTextAds = type === 'UNIFIED_CAMPAIGN' || type === 'TEXT_CAMPAIGN';
  const reasons = {
    pause: ifDraft,
    resume: status === 'ended' ? ENDED : ifDraft,
    archive: whyNoArchive(facts),
    budget: whyNoBudget(facts),
    bids: whyNoBids(facts),
    // Submitting an ad would submit its draft campaign too, and so start it.
    create_ad: takesTextAds
      ? ifDraft
      : `A ${type} takes no text ads. Choose a unified or text campaign.`,
    negatives:
      type === 'CPM_BANNER_CAMPAIGN'
        ? 'A display campaign does not run on searches. Choose one that does.'
        : undefined,
  };
  return Object.fromEntries(Object.entries(reasons).filter(([, reason]) => reason));
}

function toCampaign(item: Item): YandexCampaign {
  const { Id: id, State, Type } = item;
  const wrapper = Type === 'UNIFIED_CAMPAIGN' ? 'UnifiedCampaign' : 'TextCampaign';
  const strategy = item[wrapper]?.BiddingStrategy ?? undefined;
  const portfolioId = item[wrapper]?.PackageBiddingStrategy?.StrategyId;
  const ownFundsMicros = item.Funds?.CampaignFunds?.Balance;
  const own = { id, wrapper, strategy, portfolioId, ownFundsMicros } as const;
  const status =
    State === 'OFF' && item.Status === 'DRAFT' ? 'draft' : (STATUSES[State] ?? 'unknown');
  const amount = strategy && budgetIn(strategy)?.amount;
  const lever = strategy && status !== 'archived' && !whyStrategyFixed(own) && leverIn(strategy);
  const isIdle = status === 'unknown' || (status === 'active' && State === 'OFF');
  return {
    ...own,
    view: {
      id,
      name: item.Name,
      status,
      ...(isIdle && { notServingBecause: `${item.StatusClarification} (${State})`.trim() }),
      budget: amount ? { id: portfolioId ? `strategy-${portfolioId}` : id, ...amount } : null,
      strategy: strategy ? describeStrategy(strategy) : portfolioId ? 'portfolio' : Type,
      ...(lever && { strategyBid: { kind: lever.kind, micros: lever.micros } }),
      restrictions: restrictionsOf({ ...own, status, type: Type }),
    },
  };
}

const TYPE_FIELDS = ['BiddingStrategy', 'PackageBiddingStrategy'];

export const CAMPAIGNS: Listing<YandexCampaign> = {
  service: 'campaigns',
  resultKey: 'Campaigns',
  fields: {
    FieldNames: ['Id', 'Name', 'Type', 'State', 'Status', 'StatusClarification', 'Funds'],
    UnifiedCampaignFieldNames: TYPE_FIELDS,
    TextCampaignFieldNames: TYPE_FIELDS,
  },
  item: itemSchema.transform(toCampaign),
};
