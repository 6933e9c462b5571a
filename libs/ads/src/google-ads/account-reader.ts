import { z } from 'zod';
import { RefusalError } from '#libs/kernel';
import type { Ad, Campaign, CampaignDetail, Group, Keyword } from '../port/campaign.js';
import type { Funds, Metrics, MetricsQuery } from '../port/metrics.js';
import type { AccountClient, PlatformAccount } from '../port/platform.js';
import { byId, compareIds } from '../transport/id-order.js';
import type { GoogleAdsApi, Search } from './api.js';
import { CAMPAIGNS } from './campaign-search.js';
import { refusals } from './errors.js';
import { readFunds } from './funds.js';
import { ADS, GROUPS, KEYWORDS, LANDING_URLS } from './group-searches.js';
import { readMetrics } from './metrics.js';
import { type GoogleNegative, listNegatives } from './negatives.js';
import { idIn, int64Field, isGoogleId } from './wire.js';

const CAMPAIGN_NOT_REMOVED = "campaign.status != 'REMOVED'";
export const GROUP_NOT_REMOVED = "ad_group.status != 'REMOVED'";
const AD_NOT_REMOVED = "ad_group_ad.status != 'REMOVED'";

const BILLABLE_UNITS: Search<bigint> = {
  from: 'currency_constant',
  fields: ['currency_constant.code', 'currency_constant.billable_unit_micros'],
  row: z
    .object({ currencyConstant: z.object({ billableUnitMicros: int64Field }) })
    .transform((row) => row.currencyConstant.billableUnitMicros),
};

const byGroupAndId = (left: Keyword | Ad, right: Keyword | Ad): number =>
  compareIds(left.groupId, right.groupId) || byId(left, right);

/** The reading half of an account's client. */
export class AccountReader implements Omit<AccountClient, 'rehearse' | 'send' | 'shows'> {
  constructor(
    protected readonly api: GoogleAdsApi,
    protected readonly account: PlatformAccount,
  ) {}

  async listCampaigns({ includeRemoved }: { includeRemoved: boolean }): Promise<Campaign[]> {
    const where = includeRemoved ? [] : [CAMPAIGN_NOT_REMOVED];
    return (await this.api.search(this.account, CAMPAIGNS, where)).sort(byId);
  }

  async findCampaign(campaignId: string): Promise<CampaignDetail | undefined> {
    const [campaign] = await this.searchCampaign(campaignId, CAMPAIGNS);
    if (!campaign) return undefined;
    if (!campaign.budget) return { ...campaign, sharesBudgetWith: [] };
    // The budget's own "shared" flag says only that it may be shared, so its campaigns are listed.
    const onBudget = await this.campaignsOnBudget(campaign.budget.id, CAMPAIGN_NOT_REMOVED);
    const others = onBudget.filter(({ id }) => id !== campaign.id).sort(byId);
    return { ...campaign, sharesBudgetWith: others.map(({ id, name }) => ({ id, name })) };
  }

  async listGroups(campaignId: string): Promise<Group[]> {
    return (await this.searchCampaign(campaignId, GROUPS, GROUP_NOT_REMOVED)).sort(byId);
  }

  async listKeywords(campaignId: string, groupIds?: readonly string[]): Promise<Keyword[]> {
    const where = [
      GROUP_NOT_REMOVED,
      "ad_group_criterion.type = 'KEYWORD'",
      'ad_group_criterion.negative = FALSE',
      "ad_group_criterion.status != 'REMOVED'",
    ];
    const keywords = await (groupIds
      ? this.searchGroups(campaignId, groupIds, KEYWORDS, ...where)
      : this.searchCampaign(campaignId, KEYWORDS, ...where));
    return keywords.sort(byGroupAndId);
  }

  listNegatives(campaignIds?: readonly string[]): Promise<GoogleNegative[]> {
    return listNegatives(this.api, this.account, campaignIds);
  }

  async listAds(campaignId: string): Promise<Ad[]> {
    const ads = await this.searchCampaign(campaignId, ADS, GROUP_NOT_REMOVED, AD_NOT_REMOVED);
    return ads.sort(byGroupAndId);
  }

  async listLandingUrls(): Promise<string[]> {
    const urls = await this.api.search(this.account, LANDING_URLS, [AD_NOT_REMOVED]);
    return [...new Set(urls.flat())].sort();
  }

  readMetrics(query: MetricsQuery): Promise<Metrics> {
    return readMetrics(this.api, this.account, query);
  }

  readFunds(): Promise<Funds> {
    return readFunds(this.api, this.account);
  }

  async amountUnits(): ReturnType<AccountClient['amountUnits']> {
    const { currency } = this.account;
    const [micros] = await this.api.search(this.account, BILLABLE_UNITS, [
      `currency_constant.code = '${currency}'`,
    ]);
    if (!micros) throw new RefusalError(refusals.unreadable(`no billable unit for ${currency}`));
    return { budgetMicros: micros, bidMicros: micros };
  }

  protected async campaignsOnBudget(budgetId: string, ...where: string[]): Promise<Campaign[]> {
    if (!isGoogleId(budgetId)) return [];
    return this.api.search(this.account, CAMPAIGNS, [`campaign_budget.id = ${budgetId}`, ...where]);
  }

  protected async searchCampaign<Row>(
    campaignId: string,
    search: Search<Row>,
    ...where: string[]
  ): Promise<Row[]> {
    if (!isGoogleId(campaignId)) return [];
    return this.api.search(this.account, search, [`campaign.id = ${campaignId}`, ...where]);
  }

  protected async searchGroups<Row>(
    campaignId: string,
    groupIds: readonly string[],
    search: Search<Row>,
    ...where: string[]
  ): Promise<Row[]> {
    const inGroups = idIn('ad_group.id', groupIds);
    return inGroups ? this.searchCampaign(campaignId, search, inGroups, ...where) : [];
  }
}
