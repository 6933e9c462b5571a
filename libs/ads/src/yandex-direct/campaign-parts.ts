import { z } from 'zod';
import type { Ad, Bid, Group, Keyword, Status } from '../port/campaign.js';
import type { Listing } from './api.js';
import type { SideName } from './strategy.rules.js';
import { idField, microsField, textField } from './wire.js';

const AUTOTARGETING = '---autotargeting';
const STRATEGY_BID: Bid = { ownMicros: 0n, effectiveMicros: 0n, source: 'strategy' };

// `OFF` is not the owner's choice: it is in review or rejected, or its campaign or site is down.
const STATUSES: Readonly<Record<string, Status>> = {
  ON: 'active',
  OFF: 'active',
  OFF_BY_MONITORING: 'active',
  SUSPENDED: 'paused',
  ARCHIVED: 'archived',
};

const partSchema = z.object({
  Id: idField,
  AdGroupId: idField,
  State: z.string(),
  Status: z.string(),
});

const statusOf = ({ State, Status }: z.infer<typeof partSchema>): Status =>
  State === 'OFF' && Status === 'DRAFT' ? 'draft' : (STATUSES[State] ?? 'unknown');

export type YandexGroup = Group & { readonly type: string };
export type YandexAd = Ad & { readonly isResponsive: boolean };

const groupSchema = z.object({
  Id: idField,
  Name: textField,
  Type: z.string(),
  Status: z.string(),
});

export const GROUPS: Listing<YandexGroup> = {
  service: 'adgroups',
  resultKey: 'AdGroups',
  fields: { FieldNames: Object.keys(groupSchema.shape) },
  item: groupSchema.transform((group): YandexGroup => ({
    id: group.Id,
    name: group.Name,
    type: group.Type,
    status: group.Status === 'DRAFT' ? 'draft' : 'active',
    budget: null,
    bid: null,
  })),
};

const keywordSchema = partSchema.extend({
  Keyword: textField,
  Bid: microsField.nullish(),
  ContextBid: microsField.nullish(),
  AutotargetingSearchBidIsAuto: textField,
});

/** Yandex keeps old bids on keywords under an automatic strategy, where they mean nothing. */
function bidOf(keyword: z.infer<typeof keywordSchema>, side: SideName | undefined): Bid {
  const isAutomatic =
    keyword.Keyword === AUTOTARGETING && keyword.AutotargetingSearchBidIsAuto === 'YES';
  if (!side || (side === 'Search' && isAutomatic)) return STRATEGY_BID;
  const micros = (side === 'Search' ? keyword.Bid : keyword.ContextBid) ?? 0n;
  return { ownMicros: micros, effectiveMicros: micros, source: 'keyword' };
}

/** Yandex has operators in the text where others have match types. */
function matchTypeOf(text: string): string {
  if (text === AUTOTARGETING) return 'autotargeting';
  return text.startsWith('"') ? 'exact' : 'broad';
}

export const keywordsBiddingOn = (side: SideName | undefined): Listing<Keyword> => ({
  service: 'keywords',
  resultKey: 'Keywords',
  fields: { FieldNames: Object.keys(keywordSchema.shape) },
  item: keywordSchema.transform((keyword) => ({
    id: keyword.Id,
    groupId: keyword.AdGroupId,
    text: keyword.Keyword,
    matchType: matchTypeOf(keyword.Keyword),
    status: statusOf(keyword),
    bid: bidOf(keyword, side),
  })),
});

const responsiveSchema = z.object({
  Titles: z.array(z.object({ Title: z.string() })).default([]),
  Texts: z.array(z.object({ Text: z.string() })).default([]),
  Href: textField,
});
const textAdSchema = z.object({
  Title: textField,
  Title2: textField,
  Text: textField,
  Href: textField,
});

const present = (...texts: (string | undefined)[]): string[] =>
  texts.filter((text): text is string => Boolean(text));

export const ADS: Listing<YandexAd> = {
  service: 'ads',
  resultKey: 'Ads',
  fields: {
    FieldNames: Object.keys(partSchema.shape),
    // Without this list, a responsive ad poses as a text ad with only its first title.
    ResponsiveAdFieldNames: Object.keys(responsiveSchema.shape),
    TextAdFieldNames: Object.keys(textAdSchema.shape),
  },
  item: partSchema
    .extend({ ResponsiveAd: responsiveSchema.nullish(), TextAd: textAdSchema.nullish() })
    .transform(({ ResponsiveAd: responsive, TextAd: plain, ...ad }) => ({
      id: ad.Id,
      groupId: ad.AdGroupId,
      status: statusOf(ad),
      headlines:
        responsive?.Titles.map(({ Title }) => Title) ?? present(plain?.Title, plain?.Title2),
      descriptions: responsive?.Texts.map(({ Text }) => Text) ?? present(plain?.Text),
      urls: present((responsive ?? plain)?.Href),
      review: ad.Status,
      isResponsive: Boolean(responsive),
    })),
};

/** The negative keywords of one campaign or group, as Yandex stores them. */
export interface NegativeList {
  readonly id: string;
  readonly campaignId: string;
  /** Undefined where the reply leaves the list out. An empty one comes as null. */
  readonly phrases?: string[];
}

const negativesSchema = z
  .object({
    Id: idField,
    CampaignId: idField.optional(),
    NegativeKeywords: z.object({ Items: z.array(z.string()) }).nullish(),
  })
  .transform(({ Id, CampaignId, NegativeKeywords }) => ({
    id: Id,
    campaignId: CampaignId ?? Id,
    phrases: NegativeKeywords === null ? [] : NegativeKeywords?.Items,
  }));

export const CAMPAIGN_NEGATIVES: Listing<NegativeList> = {
  service: 'campaigns',
  resultKey: 'Campaigns',
  fields: { FieldNames: ['Id', 'NegativeKeywords'] },
  item: negativesSchema,
};

export const GROUP_NEGATIVES: Listing<NegativeList> = {
  service: 'adgroups',
  resultKey: 'AdGroups',
  fields: { FieldNames: ['Id', 'CampaignId', 'NegativeKeywords'] },
  item: negativesSchema,
};
