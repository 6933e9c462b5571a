import type { AdAccount, Campaign } from '#libs/ads';
import { cleanText, dateOf, type Money, roundedMoney, sum } from '#libs/kernel';
import { areFundsLow, dailySpend, hoursLeft, pauseToStretch } from '../judging/funds.rules.js';
import { minimumMicros } from '../judging/minimum.rules.js';
import { findSpike, type Limits, type LocalTime, type Spending } from '../judging/spike.rules.js';
import type { Finding, WatchSettings } from '../watch.events.js';
import { say } from '../watch.sentences.js';

// The worst come first, and the rest at the next check.
const MAX_SPIKES_AT_ONCE = 10;
const MAX_NAME_LENGTH = 255;

/** One account, as one check sees it. */
export interface Sight {
  readonly account: AdAccount;
  readonly now: LocalTime & { readonly time: string };
  readonly settings: WatchSettings;
  readonly campaigns: ReadonlyMap<string, Campaign>;
}

export const limitsOf = (settings: WatchSettings, { currency }: AdAccount): Limits => ({
  multiple: settings.spikeMultiple,
  minimum: Number(minimumMicros(settings, currency)),
});

/** Some campaigns are in reports and in no listing. They spend, so they count as running. */
export const isRunning = (campaign: Campaign | undefined): boolean =>
  !campaign || campaign.status === 'active' || campaign.status === 'unknown';

const shown = (micros: number, { currency }: AdAccount): Money => roundedMoney(micros, currency);

function findingOf(
  { account, campaigns }: Sight,
  day: number,
  { campaignId, ...gist }: Pick<Finding, 'kind' | 'facts' | 'campaignId'>,
): Finding {
  const name = campaignId && (campaigns.get(campaignId)?.name ?? campaignId);
  return {
    ...gist,
    accountId: account.id,
    accountName: account.name,
    campaignId,
    campaignName: name && cleanText(name.slice(0, MAX_NAME_LENGTH)),
    date: dateOf(day),
  };
}

export function spikesIn(sight: Sight, suspects: ReadonlyMap<string, Spending>): Finding[] {
  const { account, now, settings, campaigns } = sight;
  return [...suspects]
    .filter(([campaignId]) => isRunning(campaigns.get(campaignId)))
    .flatMap(([campaignId, spending]) => {
      const spike = findSpike(spending, now, limitsOf(settings, account));
      return spike ? [{ campaignId, ...spike }] : [];
    })
    .sort((left, right) => right.spent - right.usual - (left.spent - left.usual))
    .slice(0, MAX_SPIKES_AT_ONCE)
    .map(({ campaignId, day, spent, usual }) => {
      const figures = { spent: shown(spent, account), usual: shown(usual, account) };
      const fact =
        day === now.day
          ? say('watch_spike_today', { ...figures, time: now.time })
          : say('watch_spike_yesterday', figures);
      return findingOf(sight, day, { kind: 'spike', campaignId, facts: [fact] });
    });
}

export function lowFundsIn(
  sight: Sight,
  funds: number,
  spendings: ReadonlyMap<string, Spending>,
): Finding[] {
  const { account, now, settings, campaigns } = sight;
  // Campaigns that stopped because the money ran out must still count.
  const dailies = new Map(
    [...spendings]
      .filter(([campaignId]) => funds <= 0 || isRunning(campaigns.get(campaignId)))
      .map(([campaignId, { days }]) => [campaignId, dailySpend(days, now.day)]),
  );
  const daily = sum([...dailies.values()], Number);
  if (!areFundsLow(funds, daily, settings.fundsDays, limitsOf(settings, account).minimum))
    return [];
  const figures = { funds: shown(funds, account), daily: shown(daily, account) };
  const pause = pauseToStretch(funds, dailies);
  const facts = [
    funds > 0
      ? say('watch_funds_low', { ...figures, hours: hoursLeft(funds, daily) })
      : say('watch_funds_out', figures),
    ...(pause ? [say('watch_pause_stretches', { hours: pause.hours })] : []),
  ];
  return [findingOf(sight, now.day, { kind: 'low_funds', campaignId: pause?.campaignId, facts })];
}
