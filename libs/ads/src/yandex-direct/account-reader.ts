import { LRUCache } from 'lru-cache';
import { HOUR_MS, inBatches } from '#libs/kernel';
import type { Keyword } from '../port/campaign.js';
import { byId } from '../transport/id-order.js';
import type { Listing, YandexApi } from './api.js';
import {
  ADS,
  CAMPAIGN_NEGATIVES,
  GROUP_NEGATIVES,
  GROUPS,
  keywordsBiddingOn,
  type NegativeList,
  type YandexAd,
  type YandexGroup,
} from './campaign-parts.js';
import { CAMPAIGNS, type YandexCampaign } from './campaigns.js';
import { type Limits, readLimits } from './limits.js';
import { manualSideOf } from './strategy.rules.js';
import { isYandexId } from './wire.js';

const MAX_ACCOUNTS = 2_000;
const MAX_CAMPAIGNS_PER_CALL = 10;
const NOT_ARCHIVED = ['ON', 'OFF', 'SUSPENDED', 'ENDED'];

/** Facts that do not change between calls, and that would cost API points to read for each. */
export class KnownFacts {
  readonly campaignIds = new LRUCache<string, Set<string>>({ max: MAX_ACCOUNTS, ttl: HOUR_MS });
  readonly limits = new LRUCache<string, Limits>({ max: MAX_ACCOUNTS, ttl: HOUR_MS });
}

type Narrowing = { readonly Ids?: readonly string[]; readonly AdGroupIds?: readonly string[] };

/**
 * One account's objects. An agency's token can reach another client's campaign by its id, and the
 * reply names no owner. So an id is used only once a listing made without ids has shown it.
 */
export class AccountReader {
  constructor(
    readonly api: YandexApi,
    readonly currency: string,
    private readonly known: KnownFacts,
  ) {}

  async campaigns(): Promise<YandexCampaign[]> {
    const campaigns = await this.api.list(CAMPAIGNS, {});
    this.known.campaignIds.set(this.api.scope, new Set(campaigns.map(({ id }) => id)));
    return campaigns.sort(byId);
  }

  async campaign(campaignId: string): Promise<YandexCampaign | undefined> {
    if (!isYandexId(campaignId)) return undefined;
    const candidates = this.isProven(campaignId)
      ? await this.api.list(CAMPAIGNS, { Ids: [BigInt(campaignId)] })
      : await this.campaigns();
    return candidates.find(({ id }) => id === campaignId);
  }

  groups(campaignId: string): Promise<YandexGroup[]> {
    return this.within(campaignId, GROUPS, {});
  }

  keywords({ id, strategy }: YandexCampaign, narrowing: Narrowing = {}): Promise<Keyword[]> {
    return this.within(id, keywordsBiddingOn(manualSideOf(strategy)), narrowing);
  }

  ads(campaignId: string, narrowing: Narrowing = {}): Promise<YandexAd[]> {
    return this.within(campaignId, ADS, narrowing);
  }

  async allAds(): Promise<YandexAd[]> {
    const ids = (await this.campaigns()).map(({ id }) => BigInt(id));
    const batches = inBatches(ids, MAX_CAMPAIGNS_PER_CALL);
    const ads = await Promise.all(
      batches.map((CampaignIds) => this.api.list(ADS, { CampaignIds })),
    );
    return ads.flat().sort(byId);
  }

  /** Of these campaigns, or of all that are not archived. */
  async campaignNegatives(campaignIds?: readonly string[]): Promise<NegativeList[]> {
    const areProven = campaignIds?.every((id) => this.isProven(id));
    const selection = areProven ? { Ids: campaignIds?.map(BigInt) } : { States: NOT_ARCHIVED };
    const lists = await this.api.list(CAMPAIGN_NEGATIVES, selection);
    return lists.filter(({ id }) => campaignIds?.includes(id) ?? true);
  }

  /** The campaigns must be known to be this account's. */
  async groupNegatives(campaignIds: readonly string[], groupId?: string): Promise<NegativeList[]> {
    const Ids = groupId === undefined ? undefined : [BigInt(groupId)];
    const lists = inBatches(campaignIds.map(BigInt), MAX_CAMPAIGNS_PER_CALL).map((CampaignIds) =>
      this.api.list(GROUP_NEGATIVES, { CampaignIds, Ids }),
    );
    return (await Promise.all(lists)).flat();
  }

  async limits(): Promise<Limits> {
    const cached = this.known.limits.get(this.api.scope);
    if (cached) return cached;
    const limits = await readLimits(this.api, this.currency);
    this.known.limits.set(this.api.scope, limits);
    return limits;
  }

  private isProven(campaignId: string): boolean {
    return this.known.campaignIds.get(this.api.scope)?.has(campaignId) ?? false;
  }

  /** Criteria combine with AND, so nothing outside the campaign can come back. */
  private async within<Item extends { id: string }>(
    campaignId: string,
    listing: Listing<Item>,
    narrowing: Narrowing,
  ): Promise<Item[]> {
    const criteria = Object.entries(narrowing).map(
      ([name, ids]) => [name, [...new Set(ids)].filter(isYandexId).map(BigInt)] as const,
    );
    if (criteria.some(([, ids]) => ids.length === 0)) return [];
    if (!this.isProven(campaignId) && !(await this.campaign(campaignId))) return [];
    const selection = { CampaignIds: [BigInt(campaignId)], ...Object.fromEntries(criteria) };
    return (await this.api.list(listing, selection)).sort(byId);
  }
}
