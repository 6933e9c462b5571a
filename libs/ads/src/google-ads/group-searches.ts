import { z } from 'zod';
import type { Ad, Bid, Group, Keyword } from '../port/campaign.js';
import type { Search } from './api.js';
import { enumField, idField, int64Field, statusField, textField } from './wire.js';

const BID_SOURCES: Readonly<Record<string, Bid['source']>> = {
  AD_GROUP_CRITERION: 'keyword',
  AD_GROUP: 'group',
};

const PARENT_FIELDS = ['campaign.id', 'ad_group.id', 'ad_group.status'];

const parentSchema = z.object({ id: idField });
const urlsSchema = z.array(z.string()).default([]);
const textsSchema = z
  .array(z.object({ text: textField }).transform(({ text }) => text))
  .default([]);

export const GROUPS: Search<Group> = {
  from: 'ad_group',
  fields: [...PARENT_FIELDS, 'ad_group.name', 'ad_group.cpc_bid_micros'],
  row: z
    .object({
      adGroup: z.object({
        id: idField,
        name: textField,
        status: statusField,
        cpcBidMicros: int64Field,
      }),
    })
    .transform(({ adGroup: { cpcBidMicros, ...group } }): Group => ({
      ...group,
      budget: null,
      bid: { ownMicros: cpcBidMicros, effectiveMicros: cpcBidMicros, source: 'group' },
    })),
};

export const KEYWORDS: Search<Keyword> = {
  from: 'ad_group_criterion',
  fields: [
    ...PARENT_FIELDS,
    'ad_group_criterion.criterion_id',
    'ad_group_criterion.type',
    'ad_group_criterion.negative',
    'ad_group_criterion.status',
    'ad_group_criterion.keyword.text',
    'ad_group_criterion.keyword.match_type',
    'ad_group_criterion.cpc_bid_micros',
    'ad_group_criterion.effective_cpc_bid_micros',
    'ad_group_criterion.effective_cpc_bid_source',
  ],
  row: z
    .object({
      adGroup: parentSchema,
      adGroupCriterion: z.object({
        criterionId: idField,
        status: statusField,
        keyword: z.object({ text: textField, matchType: enumField }).prefault({}),
        cpcBidMicros: int64Field,
        effectiveCpcBidMicros: int64Field,
        effectiveCpcBidSource: enumField,
      }),
    })
    .transform(({ adGroup, adGroupCriterion: criterion }): Keyword => ({
      id: criterion.criterionId,
      groupId: adGroup.id,
      text: criterion.keyword.text,
      matchType: criterion.keyword.matchType.toLowerCase(),
      status: criterion.status,
      bid: {
        ownMicros: criterion.cpcBidMicros,
        effectiveMicros: criterion.effectiveCpcBidMicros,
        source: BID_SOURCES[criterion.effectiveCpcBidSource] ?? 'strategy',
      },
    })),
};

export const ADS: Search<Ad> = {
  from: 'ad_group_ad',
  fields: [
    ...PARENT_FIELDS,
    'ad_group_ad.status',
    'ad_group_ad.ad.id',
    'ad_group_ad.ad.final_urls',
    'ad_group_ad.ad.responsive_search_ad.headlines',
    'ad_group_ad.ad.responsive_search_ad.descriptions',
    'ad_group_ad.policy_summary.approval_status',
    'ad_group_ad.policy_summary.review_status',
  ],
  row: z
    .object({
      adGroup: parentSchema,
      adGroupAd: z.object({
        status: statusField,
        ad: z.object({
          id: idField,
          finalUrls: urlsSchema,
          responsiveSearchAd: z
            .object({ headlines: textsSchema, descriptions: textsSchema })
            .prefault({}),
        }),
        policySummary: z
          .object({ approvalStatus: enumField, reviewStatus: enumField })
          .prefault({}),
      }),
    })
    .transform(({ adGroup, adGroupAd: { ad, status, policySummary } }): Ad => ({
      id: ad.id,
      groupId: adGroup.id,
      status,
      ...ad.responsiveSearchAd,
      urls: ad.finalUrls,
      review: (policySummary.approvalStatus === 'UNKNOWN'
        ? policySummary.reviewStatus
        : policySummary.approvalStatus
      ).toLowerCase(),
    })),
};

/** A group's own target CPA, which overrides its campaign's. Zero where it has none. */
export const GROUP_TARGETS: Search<bigint> = {
  from: 'ad_group',
  fields: [...PARENT_FIELDS, 'ad_group.target_cpa_micros'],
  row: z
    .object({ adGroup: z.object({ targetCpaMicros: int64Field }) })
    .transform(({ adGroup }) => adGroup.targetCpaMicros),
};

export const LANDING_URLS: Search<string[]> = {
  from: 'ad_group_ad',
  fields: ['ad_group_ad.status', 'ad_group_ad.ad.final_urls'],
  row: z
    .object({ adGroupAd: z.object({ ad: z.object({ finalUrls: urlsSchema }).prefault({}) }) })
    .transform(({ adGroupAd }) => adGroupAd.ad.finalUrls),
};
