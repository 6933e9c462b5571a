import type { AdAccount } from '../port/account.js';
import type { Campaign, Group, Keyword } from '../port/campaign.js';
import type { Funds, Metrics, MetricsQuery } from '../port/metrics.js';
import type { Negative } from '../port/negatives.js';
import type { AccountClient } from '../port/platform.js';
import type { AccountOpener } from '../tools/open-campaign.js';
import type { ReadCache, Reading } from './read-cache.js';
import { withoutUnmeasuredRevenue } from './sums.rules.js';

const countOf = (list: readonly unknown[]): number => list.length;

/** One account's reads for one analytics call. They go through the cache, so no write may use them. */
export class AccountSource {
  private client?: Promise<AccountClient>;

  constructor(
    private readonly opener: AccountOpener,
    private readonly cache: ReadCache,
    private readonly tenantId: string,
    readonly account: AdAccount,
  ) {}

  metrics({ level, from, to, campaignIds }: MetricsQuery): Promise<Reading<Metrics>> {
    const query = {
      level,
      from,
      to,
      campaignIds: campaignIds && [...new Set(campaignIds)].sort(),
      goalIds: this.account.goalIds?.length ? this.account.goalIds : undefined,
    };
    return this.read(
      query,
      async (client) => {
        const { rows, basis } = await client.readMetrics(query);
        return { rows: withoutUnmeasuredRevenue(rows), basis };
      },
      ({ rows }) => rows.length,
    );
  }

  async funds(): Promise<Funds> {
    const read = (client: AccountClient): Promise<Funds> => client.readFunds();
    return (await this.read('funds', read, () => 1)).value;
  }

  /** By id. Removed ones are there too, since what they spent still counts. */
  async campaigns(): Promise<ReadonlyMap<string, Campaign>> {
    const read = async (client: AccountClient): Promise<Map<string, Campaign>> => {
      const campaigns = await client.listCampaigns({ includeRemoved: true });
      return new Map(campaigns.map((campaign) => [campaign.id, campaign]));
    };
    return (await this.read('campaigns', read, ({ size }) => size)).value;
  }

  async groups(campaignId: string): Promise<Group[]> {
    const read = (client: AccountClient): Promise<Group[]> => client.listGroups(campaignId);
    return (await this.read(['groups', campaignId], read, countOf)).value;
  }

  async keywords(campaignId: string): Promise<Keyword[]> {
    const read = (client: AccountClient): Promise<Keyword[]> => client.listKeywords(campaignId);
    return (await this.read(['keywords', campaignId], read, countOf)).value;
  }

  /** Never cached, so that a negative shows as soon as it has been added. */
  async negatives(campaignIds?: readonly string[]): Promise<Negative[]> {
    return (await this.open()).listNegatives(campaignIds);
  }

  private open(): Promise<AccountClient> {
    return (this.client ??= this.opener.open(this.tenantId, this.account));
  }

  private read<Value>(
    what: unknown,
    read: (client: AccountClient) => Promise<Value>,
    rowsOf: (value: Value) => number,
  ): Promise<Reading<Value>> {
    const { tenantId, account } = this;
    const key = JSON.stringify([tenantId, account.connectionId, account.id, what]);
    return this.cache.get(key, async () => read(await this.open()), rowsOf);
  }
}
