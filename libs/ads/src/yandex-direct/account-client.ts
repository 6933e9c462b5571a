import { inBatches, notFound, Refusal, RefusalError, SECOND_MS, type Sentence } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type { Ad, Campaign, CampaignDetail, Group, Keyword } from '../port/campaign.js';
import type { Change, Landed } from '../port/change.js';
import type { Funds, Metrics, MetricsQuery } from '../port/metrics.js';
import type { Negative } from '../port/negatives.js';
import type { AccountClient, SendLimits, Sent } from '../port/platform.js';
import { readWhile } from '../transport/send-window.js';
import type { AccountReader } from './account-reader.js';
import { readFunds } from './funds.js';
import type { Reports } from './reports.js';
import { adWrite } from './writes/ad.js';
import { keywordBidsWrite } from './writes/keyword-bids.js';
import { negativesWrite } from './writes/negatives.js';
import { statusWrite } from './writes/status.js';
import { budgetWrite, strategyBidWrite } from './writes/strategy.js';
import type { Prepared, Write } from './writes/write.js';

// Yandex publishes no step for budgets, and all of its currencies have hundredths.
const BUDGET_UNIT_MICROS = 10_000n;
const MAX_GROUPS_PER_CALL = 1_000;
// About what the checks before a write and the write itself cost, twice over.
const FEW_POINTS = 500;

function writeFor(change: Change): Write<Change> {
  if (change.kind !== 'bids')
    return { status: statusWrite, budget: budgetWrite, ad: adWrite, negatives: negativesWrite }[
      change.kind
    ];
  const [first, ...others] = change.bids;
  const isStrategyBid = first && !first.groupId && !first.keywordId && others.length === 0;
  return isStrategyBid ? strategyBidWrite : keywordBidsWrite;
}

export class YandexAccountClient implements AccountClient {
  // Spares a second read, and keeps what a change rests on in step with its warnings.
  private readonly rehearsed = new WeakMap<Change, Prepared>();

  constructor(
    private readonly reader: AccountReader,
    private readonly reports: Reports,
  ) {}

  /** Yandex has no removed campaigns to leave out, only archived ones. */
  async listCampaigns(): Promise<Campaign[]> {
    return (await this.reader.campaigns()).map(({ view }) => view);
  }

  async findCampaign(campaignId: string): Promise<CampaignDetail | undefined> {
    const campaign = await this.reader.campaign(campaignId);
    if (!campaign) return undefined;
    const { portfolioId, view } = campaign;
    const sharesBudgetWith = (portfolioId ? await this.reader.campaigns() : [])
      .filter((other) => other.portfolioId === portfolioId && other.id !== campaignId)
      .map(({ view: { id, name } }) => ({ id, name }));
    return { ...view, sharesBudgetWith };
  }

  async listGroups(campaignId: string): Promise<Group[]> {
    return (await this.reader.groups(campaignId)).map(({ type, ...group }) => group);
  }

  async listKeywords(campaignId: string, groupIds?: readonly string[]): Promise<Keyword[]> {
    const campaign = await this.reader.campaign(campaignId);
    if (!campaign) return [];
    if (!groupIds) return this.reader.keywords(campaign);
    const batches = inBatches([...new Set(groupIds)], MAX_GROUPS_PER_CALL);
    const found = batches.map((AdGroupIds) => this.reader.keywords(campaign, { AdGroupIds }));
    return (await Promise.all(found)).flat();
  }

  async listNegatives(campaignIds?: readonly string[]): Promise<Negative[]> {
    const ofCampaigns = await this.reader.campaignNegatives(campaignIds);
    const ofGroups = await this.reader.groupNegatives(ofCampaigns.map(({ id }) => id));
    return [
      ...ofCampaigns.flatMap(({ campaignId, phrases = [] }) =>
        phrases.map((text) => ({ campaignId, text })),
      ),
      ...ofGroups.flatMap(({ campaignId, id: groupId, phrases = [] }) =>
        phrases.map((text) => ({ campaignId, groupId, text })),
      ),
    ];
  }

  async listAds(campaignId: string): Promise<Ad[]> {
    return (await this.reader.ads(campaignId)).map(({ isResponsive, ...ad }) => ad);
  }

  async listLandingUrls(): Promise<string[]> {
    return [...new Set((await this.reader.allAds()).flatMap(({ urls }) => urls))];
  }

  readMetrics(query: MetricsQuery): Promise<Metrics> {
    return this.reports.read(this.reader.api, query);
  }

  readFunds(): Promise<Funds> {
    return readFunds(this.reader);
  }

  async amountUnits(): ReturnType<AccountClient['amountUnits']> {
    return {
      budgetMicros: BUDGET_UNIT_MICROS,
      bidMicros: (await this.reader.limits()).BidIncrement,
    };
  }

  async rehearse(change: Change): Promise<Sentence[]> {
    const prepared = await this.prepare(change);
    this.rehearsed.set(change, prepared);
    const { flaw, warnings } = prepared;
    if (flaw) throw new RefusalError(flaw);
    const { pointsLeft = Infinity } = this.reader.api;
    return pointsLeft < FEW_POINTS ? [...warnings, say('yandex_few_points')] : [...warnings];
  }

  async restsOn(change: Change): Promise<string[]> {
    const { restsOn = [] } = this.rehearsed.get(change) ?? (await this.prepare(change));
    return [...restsOn];
  }

  /** It reads again first: a request built on an older reading could switch the strategy back. */
  async send(change: Change, limits: SendLimits): Promise<Sent> {
    const prepared = await readWhile(() => limits.maySend(), this.prepare(change));
    if (!(prepared instanceof Refusal)) return prepared.send(limits);
    const { status, code, retryAfterSeconds } = prepared;
    const message = `Nothing was sent. ${prepared.message}`;
    if (status < 429 && code !== 'reconnect_needed')
      return { outcome: 'failed', message, details: { code } };
    return {
      outcome: 'retry',
      message,
      retryAfterMs: retryAfterSeconds && retryAfterSeconds * SECOND_MS,
    };
  }

  async shows(change: Change): Promise<Landed | undefined> {
    const campaign = await this.reader.campaign(change.campaignId);
    return campaign && writeFor(change).shows({ reader: this.reader, campaign }, change);
  }

  private async prepare(change: Change): Promise<Prepared> {
    const campaign = await this.reader.campaign(change.campaignId);
    if (!campaign) throw new RefusalError(notFound('campaign'));
    return writeFor(change).prepare({ reader: this.reader, campaign }, change);
  }
}
