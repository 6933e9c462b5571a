import { z } from 'zod';
import { Refusal, RefusalError } from '#libs/kernel';
import type { Ad, Campaign, CampaignDetail, Group, Keyword } from '../port/campaign.js';
import type { BidsChange, Change, Landed } from '../port/change.js';
import type { AccountClient, PlatformAccount, SendLimits, Sent } from '../port/platform.js';
import { type Call, callOn, type GoogleAdsApi, type Search } from './api.js';
import { CAMPAIGNS } from './campaign-search.js';
import { readError, refusalFor, unreadable } from './errors.js';
import { ADS, GROUPS, KEYWORDS } from './group-searches.js';
import { type Mutate, mutateFor, operationsOf, outcomeOf } from './mutate.js';
import { int64Field, isGoogleId } from './wire.js';

const CAMPAIGN_NOT_REMOVED = "campaign.status != 'REMOVED'";
const GROUP_NOT_REMOVED = "ad_group.status != 'REMOVED'";

const BILLABLE_UNITS: Search<bigint> = {
  from: 'currency_constant',
  fields: ['currency_constant.code', 'currency_constant.billable_unit_micros'],
  row: z
    .object({ currencyConstant: z.object({ billableUnitMicros: int64Field }) })
    .transform((row) => row.currencyConstant.billableUnitMicros),
};

/** Google promises no order, and both paging and the stale check need one. */
const byId = (left: { id: string }, right: { id: string }): number =>
  Number(BigInt(left.id) - BigInt(right.id));

const byGroupAndId = (left: Keyword | Ad, right: Keyword | Ad): number =>
  byId({ id: left.groupId }, { id: right.groupId }) || byId(left, right);

export class GoogleAdsAccountClient implements AccountClient {
  constructor(
    private readonly api: GoogleAdsApi,
    private readonly account: PlatformAccount,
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
    const onBudget = await this.api.search(this.account, CAMPAIGNS, [
      `campaign_budget.id = ${campaign.budget.id}`,
      CAMPAIGN_NOT_REMOVED,
    ]);
    const others = onBudget.filter(({ id }) => id !== campaign.id).sort(byId);
    return { ...campaign, sharesBudgetWith: others.map(({ id, name }) => ({ id, name })) };
  }

  async listGroups(campaignId: string): Promise<Group[]> {
    return (await this.searchCampaign(campaignId, GROUPS, GROUP_NOT_REMOVED)).sort(byId);
  }

  async listKeywords(campaignId: string, groupIds?: readonly string[]): Promise<Keyword[]> {
    const wanted = groupIds && [...new Set(groupIds)].filter(isGoogleId);
    if (wanted?.length === 0) return [];
    const keywords = await this.searchCampaign(
      campaignId,
      KEYWORDS,
      GROUP_NOT_REMOVED,
      "ad_group_criterion.type = 'KEYWORD'",
      'ad_group_criterion.negative = FALSE',
      "ad_group_criterion.status != 'REMOVED'",
      ...(wanted ? [`ad_group.id IN (${wanted.join(', ')})`] : []),
    );
    return keywords.sort(byGroupAndId);
  }

  async listAds(campaignId: string): Promise<Ad[]> {
    const ads = await this.searchCampaign(
      campaignId,
      ADS,
      GROUP_NOT_REMOVED,
      "ad_group_ad.status != 'REMOVED'",
    );
    return ads.sort(byGroupAndId);
  }

  async amountUnits(): ReturnType<AccountClient['amountUnits']> {
    const { currency } = this.account;
    const [micros] = await this.api.search(this.account, BILLABLE_UNITS, [
      `currency_constant.code = '${currency}'`,
    ]);
    if (!micros) throw new RefusalError(unreadable(`no billable unit for ${currency}`));
    return { budgetMicros: micros, bidMicros: micros };
  }

  async rehearse(change: Change): Promise<string[]> {
    const answer = await this.api.ask(this.mutateCall(mutateFor(change), { validateOnly: true }));
    if (answer.status === 200) return [];
    const refusal = refusalFor(answer);
    const row = readError(answer)?.operationIndex;
    if (change.kind !== 'bids' || row === undefined) throw new RefusalError(refusal);
    throw new RefusalError(
      new Refusal(refusal.status, refusal.code, `bids.${row}: ${refusal.message}`),
    );
  }

  async send(change: Change, limits: SendLimits): Promise<Sent> {
    const mutate = mutateFor(change);
    return outcomeOf(await this.api.sendOnce(this.mutateCall(mutate), limits), mutate);
  }

  async shows(change: Change): Promise<Landed | undefined> {
    return (await this.showsAll(change)) ? {} : undefined;
  }

  private async showsAll(change: Change): Promise<boolean> {
    if (change.kind === 'bids') return this.showsBids(change);
    if (change.kind === 'status') {
      const [campaign] = await this.searchCampaign(change.campaignId, CAMPAIGNS);
      return campaign?.status === change.status;
    }
    // By the budget's id, since the campaign may have moved to another budget meanwhile.
    const [campaign] = await this.api.search(this.account, CAMPAIGNS, [
      `campaign_budget.id = ${change.budgetId}`,
    ]);
    return campaign?.budget?.micros === BigInt(change.micros);
  }

  /** Removed groups and keywords are read too: the write may have landed before they went. */
  private async showsBids({ campaignId, bids }: BidsChange): Promise<boolean> {
    const inGroups = `ad_group.id IN (${[...new Set(bids.map(({ groupId }) => groupId))].join(', ')})`;
    const holders: (Group | Keyword)[] = bids.some(({ keywordId }) => keywordId)
      ? await this.searchCampaign(campaignId, KEYWORDS, inGroups)
      : await this.searchCampaign(campaignId, GROUPS, inGroups);
    const live = new Map(
      holders.map((holder) => [
        'groupId' in holder ? `${holder.groupId}~${holder.id}` : holder.id,
        holder.bid?.ownMicros,
      ]),
    );
    const { rows } = mutateFor({ kind: 'bids', campaignId, bids });
    return rows.every(({ id, value }) => live.get(id) === BigInt(value));
  }

  private async searchCampaign<Row>(
    campaignId: string,
    search: Search<Row>,
    ...where: string[]
  ): Promise<Row[]> {
    if (!isGoogleId(campaignId)) return [];
    return this.api.search(this.account, search, [`campaign.id = ${campaignId}`, ...where]);
  }

  private mutateCall(mutate: Mutate, flags: { validateOnly?: true } = {}): Call {
    const operations = operationsOf(this.account.externalId, mutate);
    return callOn(this.account, `${mutate.collection}:mutate`, { operations, ...flags });
  }
}
