import { dateOf, utcDayAt } from '#libs/kernel';
import type { Campaign } from '../../port/campaign.js';
import type { MetricsLevel } from '../../port/metrics.js';
import type { AccountClient } from '../../port/platform.js';
import { type CheckReport, CheckRun } from './check-report.js';
import { listFindings, metricsFindings } from './findings.rules.js';

// Reads count against the platform's quota, so only a few campaigns are looked into.
const MAX_SAMPLED = 3;
// Both days are over in every time zone.
const DAYS_AGO = { from: 8, to: 2 };

/** Each read has a client of its own, and so a whole deadline. */
type Open = () => Promise<AccountClient>;

/** Active campaigns first, and each with another strategy, since their replies differ most. */
function sample(campaigns: readonly Campaign[]): Campaign[] {
  const byStrategy = new Map<string, Campaign>();
  for (const status of ['active', 'paused']) {
    for (const campaign of campaigns.filter((each) => each.status === status)) {
      if (!byStrategy.has(campaign.strategy)) byStrategy.set(campaign.strategy, campaign);
    }
  }
  return [...byStrategy.values()].slice(0, MAX_SAMPLED);
}

/** Resolves to whether the campaign has keywords. */
async function checkCampaign(run: CheckRun, open: Open, campaign: Campaign): Promise<boolean> {
  const { id, status } = campaign;
  await run.read(
    `campaign ${id}`,
    async () => (await open()).findCampaign(id),
    (found) => (found ? listFindings([found]) : ['It is listed, but not found by its id.']),
  );
  const groups = await run.read(
    `groups of ${id}`,
    async () => (await open()).listGroups(id),
    listFindings,
  );
  const groupIds = groups && new Set(groups.map((group) => group.id));
  const keywords = await run.read(
    `keywords of ${id}`,
    async () => (await open()).listKeywords(id),
    (items) => listFindings(items, groupIds),
  );
  await run.read(
    `ads of ${id}`,
    async () => (await open()).listAds(id),
    (items) => listFindings(items, groupIds),
  );
  if (status === 'active' || status === 'paused') {
    await run.read(
      `read-back of ${id}`,
      async () => (await open()).shows({ kind: 'status', campaignId: id, status }),
      (landed) => (landed ? [] : [`It is listed as ${status}, but does not read back so.`]),
    );
  }
  return Boolean(keywords?.length);
}

/** Runs every read of the port on one account. Nothing is sent that could change it. */
export async function checkAccount(
  open: Open,
  goalIds: readonly string[] | undefined,
  nowMs: number,
): Promise<CheckReport> {
  const run = new CheckRun();
  const campaigns = await run.read(
    'campaigns',
    async () => (await open()).listCampaigns({ includeRemoved: true }),
    listFindings,
  );
  const sampled = sample(campaigns ?? []);
  const withKeywords: string[] = [];
  for (const campaign of sampled) {
    if (await checkCampaign(run, open, campaign)) withKeywords.push(campaign.id);
  }
  if (sampled.length === 0) {
    run.skip('groups, keywords and ads', 'No active or paused campaign was listed.');
  }

  const day = (daysAgo: number): string => dateOf(utcDayAt(nowMs) - daysAgo);
  const levels: [MetricsLevel, string[] | undefined][] = [
    ['campaign', undefined],
    ['group', sampled.map(({ id }) => id)],
    ['keyword', withKeywords],
  ];
  for (const [level, campaignIds] of levels) {
    const name = `metrics by ${level}`;
    const query = { level, campaignIds, goalIds, from: day(DAYS_AGO.from), to: day(DAYS_AGO.to) };
    if (campaignIds?.length === 0) run.skip(name, `No ${level} was found.`);
    else {
      await run.read(
        name,
        async () => (await open()).readMetrics(query),
        ({ rows }) => metricsFindings(rows, query, campaigns),
      );
    }
  }

  await run.read('landing pages', async () => (await open()).listLandingUrls());
  await run.read('funds', async () => (await open()).readFunds());
  await run.read(
    'amount units',
    async () => (await open()).amountUnits(),
    (units) => (units.bidMicros > 0n && units.budgetMicros > 0n ? [] : ['A unit is not positive.']),
  );
  return { reads: run.reads };
}
