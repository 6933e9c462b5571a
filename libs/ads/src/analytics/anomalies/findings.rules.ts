import { dateOf, groupBy, sum } from '#libs/kernel';
import type { Status } from '../../port/campaign.js';
import type { MetricsRow } from '../../port/metrics.js';
import type { AccountDays, Days } from '../days.rules.js';
import { byCampaign } from '../sums.rules.js';
import { type Episode, episodesOf, HISTORY_DAYS, stakeOf } from './episodes.rules.js';
import { type Day, type Kind, KINDS } from './signals.rules.js';

// With this many campaigns alike on the same days, the cause is taken to be the account's.
const MIN_CAMPAIGNS_ALIKE = 3;

export interface Finding extends Episode {
  /** Null where it is the whole account's. */
  readonly campaignId: string | null;
  /** Other kinds on the same days, which are taken as effects of this one. */
  readonly alsoSeen: readonly Kind[];
  /** For an account's finding: how many campaigns show it by themselves. */
  readonly campaignsAffected?: number;
}

export interface Examination {
  readonly findings: Finding[];
  readonly examined: number;
  /** New campaigns, and those back from a long pause. */
  readonly tooNew: number;
}

const overlap = (left: Days, right: Days): boolean =>
  left.first <= right.last && right.first <= left.last;

/** Every day of the range and its history, with zeros for a day that has no row. */
function seriesMaker(range: Days): (rows: readonly MetricsRow[]) => Day[] {
  const first = range.first - HISTORY_DAYS;
  const dates = Array.from({ length: range.last - first + 1 }, (_, index) => dateOf(first + index));
  return (rows) => {
    const byDate = groupBy(rows, ({ date }) => date);
    return dates.map((date, index) => {
      const ofDay: MetricsRow[] = byDate.get(date) ?? [];
      const isTracked = ofDay.some(({ conversions }) => conversions !== null);
      return {
        day: first + index,
        impressions: sum(ofDay, (row) => row.impressions),
        clicks: sum(ofDay, (row) => row.clicks),
        spend: sum(ofDay, (row) => Number(row.spendMicros)),
        conversions: isTracked ? sum(ofDay, (row) => row.conversions ?? 0) : null,
      };
    });
  };
}

/** Dearer clicks are the cause of a spike only if they make up most of it. */
function precedence(episode: Episode, all: readonly Episode[]): number {
  const isMinorPart = (other: Episode): boolean =>
    other.kind === 'spend_spike' &&
    overlap(episode, other) &&
    stakeOf(other) > 2 * stakeOf(episode);
  if (episode.kind === 'cpc_jump' && all.some(isMinorPart)) return KINDS.length;
  return KINDS.indexOf(episode.kind);
}

function causesAmong(episodes: readonly Episode[], campaignId: string | null): Finding[] {
  const causes: (Finding & { alsoSeen: Kind[] })[] = [];
  const ordered = episodes.toSorted((a, b) => precedence(a, episodes) - precedence(b, episodes));
  for (const episode of ordered) {
    const cause = causes.find((each) => overlap(each, episode));
    if (!cause) causes.push({ ...episode, campaignId, alsoSeen: [] });
    else if (!cause.alsoSeen.includes(episode.kind)) cause.alsoSeen.push(episode.kind);
  }
  return causes;
}

/**
 * Empty funds or a broken tag hit every campaign at once, and are one finding. But one large
 * campaign's fault also shows in the account's sums, and is that campaign's.
 */
function withAccountWide(
  ofCampaigns: Finding[],
  ofAccount: Finding[],
  campaigns: number,
): Finding[] {
  let findings = ofCampaigns;
  for (const wide of ofAccount) {
    const atOnce = ofCampaigns.filter((each) => overlap(each, wide));
    const alike = new Set(atOnce.filter(({ kind }) => kind === wide.kind));
    const campaignsAffected = new Set([...alike].map(({ campaignId }) => campaignId)).size;
    const isWidespread = campaignsAffected >= Math.min(MIN_CAMPAIGNS_ALIKE, campaigns);
    // An account's CPC also jumps when its dear campaigns merely have a busy day.
    const isUnexplained = wide.kind !== 'cpc_jump' && 2 * sum(atOnce, stakeOf) < stakeOf(wide);
    if (isWidespread || isUnexplained) {
      findings = [...findings.filter((each) => !alike.has(each)), { ...wide, campaignsAffected }];
    }
  }
  return findings;
}

/** The clicks and spend of a campaign that tracks nothing say nothing about conversions. */
function episodesOfAll(campaigns: readonly MetricsRow[][], range: AccountDays): Episode[] {
  const episodesIn = (some: readonly MetricsRow[][]): Episode[] =>
    episodesOf(seriesMaker(range)(some.flat()), range) ?? [];
  const tracked = campaigns.filter((rows) => rows.some(({ conversions }) => conversions !== null));
  const ofAll = episodesIn(campaigns);
  if (tracked.length === campaigns.length) return ofAll;
  return [
    ...ofAll.filter(({ kind }) => kind !== 'conversion_drop'),
    ...(tracked.length < 2 ? [] : episodesIn(tracked)).filter(
      ({ kind }) => kind === 'conversion_drop',
    ),
  ];
}

/**
 * Examines one account's campaign rows, which begin `HISTORY_DAYS` before the range. Thousands of
 * campaigns take seconds, so it pauses at each. Some of its campaigns cannot speak for the account.
 */
export function* examine(
  rows: readonly MetricsRow[],
  range: AccountDays,
  statusOf: (campaignId: string) => Status | undefined,
  isWholeAccount = true,
): Generator<void, Examination> {
  const seriesOf = seriesMaker(range);
  const findings: Finding[] = [];
  const running: MetricsRow[][] = [];
  const counts = { examined: 0, tooNew: 0 };
  for (const [campaignId, ofCampaign] of byCampaign(rows)) {
    yield;
    const series = seriesOf(ofCampaign);
    const episodes = episodesOf(series, range);
    if (!episodes) {
      if (series.some(({ day, spend }) => day >= range.first && spend > 0)) counts.tooNew += 1;
      continue;
    }
    counts.examined += 1;
    const status = statusOf(campaignId) ?? 'unknown';
    // Someone chose to stop it. What it spent before that is still judged.
    const isStopped = status !== 'active' && status !== 'unknown';
    if (!isStopped) running.push(ofCampaign);
    const causes = causesAmong(episodes, campaignId);
    findings.push(...causes.filter(({ kind }) => !(isStopped && kind === 'delivery_collapse')));
  }
  if (!isWholeAccount || running.length < 2) return { findings, ...counts };
  const ofAccount = causesAmong(episodesOfAll(running, range), null);
  return { findings: withAccountWide(findings, ofAccount, running.length), ...counts };
}
