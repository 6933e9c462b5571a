import { negativesView } from './negatives.js';
import { BLOCK_NAMES } from './strategies.js';
import {
  type Ad,
  type Campaign,
  type Client,
  type Group,
  type Keyword,
  type Placed,
  type Side,
  stateOf,
} from './world.js';

/** Every field of an object. A request picks from it. */
export type View = Readonly<Record<string, unknown>>;

const CLARIFICATIONS: Readonly<Record<string, string>> = {
  ON: 'Impressions are being served',
  SUSPENDED: 'The campaign is stopped',
  ARCHIVED: 'The campaign is archived',
  ENDED: 'The campaign has ended',
};

/** Plain v5 passes unified campaigns off as text campaigns. */
export const typeOf = ({ type }: Campaign, version: string): Campaign['type'] =>
  version === 'v5' && type === 'UNIFIED_CAMPAIGN' ? 'TEXT_CAMPAIGN' : type;

export const WRAPPERS = {
  UNIFIED_CAMPAIGN: 'UnifiedCampaign',
  TEXT_CAMPAIGN: 'TextCampaign',
  CPM_BANNER_CAMPAIGN: 'CpmBannerCampaign',
} as const;

function sideView({ type, block }: Side, isUnified: boolean): View {
  const name = BLOCK_NAMES[type];
  if (type === 'HIGHEST_POSITION') {
    return { BiddingStrategyType: type, HighestPosition: isUnified ? block : undefined };
  }
  const BudgetType = block.CustomPeriodBudget ? 'CUSTOM_PERIOD_BUDGET' : 'WEEKLY_BUDGET';
  return { BiddingStrategyType: type, ...(name && { [name]: { ...block, BudgetType } }) };
}

export function campaignView(campaign: Campaign, version: string): View {
  const { funds, strategy, portfolioId, review } = campaign;
  const Type = typeOf(campaign, version);
  const State = stateOf(campaign);
  const isUnified = Type === 'UNIFIED_CAMPAIGN';
  const Platforms = { SearchResult: 'YES', ProductGallery: 'NO', Network: 'NO' };
  return {
    Id: campaign.id,
    Name: campaign.name,
    Type,
    State,
    Status: review,
    StatusPayment: review === 'DRAFT' ? 'DISALLOWED' : 'ALLOWED',
    StatusClarification: CLARIFICATIONS[State] ?? (review === 'DRAFT' ? 'Draft' : 'Out of funds'),
    Currency: 'RUB',
    TimeZone: 'Europe/Moscow',
    NegativeKeywords: negativesView(campaign.negatives),
    Funds:
      funds === undefined
        ? { Mode: 'SHARED_ACCOUNT_FUNDS', SharedAccountFunds: { Refund: 0, Spend: 0 } }
        : {
            Mode: 'CAMPAIGN_FUNDS',
            CampaignFunds: { Sum: funds, Balance: funds, BalanceBonus: 0 },
          },
    [WRAPPERS[Type]]: {
      BiddingStrategy: {
        Search: sideView(strategy.Search, isUnified),
        Network: sideView(strategy.Network, isUnified),
      },
      PackageBiddingStrategy: portfolioId ? { StrategyId: portfolioId, Platforms } : null,
    },
  };
}

export const groupView = ({ campaign, group }: Placed<Group>): View => ({
  Id: group.id,
  CampaignId: campaign.id,
  Name: group.name,
  Type: campaign.type === 'UNIFIED_CAMPAIGN' ? 'UNIFIED_AD_GROUP' : 'TEXT_AD_GROUP',
  Status: campaign.review,
  ServingStatus: 'ELIGIBLE',
  RegionIds: [225],
  NegativeKeywords: negativesView(group.negatives),
});

export const keywordView = ({ campaign, group, item }: Placed<Keyword>): View => ({
  Id: item.id,
  Keyword: item.text,
  AdGroupId: group.id,
  CampaignId: campaign.id,
  State: item.isSuspended ? 'SUSPENDED' : campaign.review === 'ACCEPTED' ? 'ON' : 'OFF',
  Status: campaign.review,
  Bid: item.searchBid,
  ContextBid: item.networkBid,
  AutotargetingSearchBidIsAuto: item.bidIsAuto ? 'YES' : 'NO',
});

/** Unless its own fields are asked for, a responsive ad poses as a text ad. */
export function adView({ campaign, group, item }: Placed<Ad>, knowsResponsive: boolean): View {
  const { titles, texts, href: Href, review: Status } = item;
  const serves = Status === 'ACCEPTED' && stateOf(campaign) === 'ON';
  const isResponsive = item.type === 'RESPONSIVE_AD';
  const reviewed = { Status, StatusClarification: '' };
  const content =
    isResponsive && knowsResponsive
      ? {
          Type: item.type,
          ResponsiveAd: {
            Titles: titles.map((Title) => ({ Title, ...reviewed })),
            Texts: texts.map((Text) => ({ Text, ...reviewed })),
            Href,
          },
        }
      : {
          Type: 'TEXT_AD',
          TextAd: {
            Title: titles[0],
            Title2: isResponsive ? null : (titles[1] ?? null),
            Text: texts[0],
            Href,
          },
        };
  return {
    Id: item.id,
    AdGroupId: group.id,
    CampaignId: campaign.id,
    State: item.isSuspended ? 'SUSPENDED' : serves ? 'ON' : 'OFF',
    ...reviewed,
    ...content,
  };
}

export const clientView = (client: Client, isAgencys: boolean): View => ({
  ClientId: client.id,
  Login: client.login,
  ClientInfo: client.name,
  Currency: 'RUB',
  Type: isAgencys ? 'SUBCLIENT' : 'CLIENT',
  VatRate: 22,
  Archived: client.isArchived ? 'YES' : 'NO',
  Grants: [{ Privilege: 'EDIT_CAMPAIGNS', Value: 'YES' }],
});
