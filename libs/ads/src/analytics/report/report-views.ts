import { money } from '#libs/kernel';
import type { Funds } from '../../port/metrics.js';
import { changeView, figuresView, METRICS, metricsView, shown } from '../figures.rules.js';
import type { CampaignLine, Compared, Runway, Summary } from './report.rules.js';

const HEADLINE_METRICS = ['spend', 'conversions', 'cpa', 'roas'] as const;

const comparisonView = ({ sums, previous }: Compared, currency: string): object => ({
  previous: metricsView(previous, currency, HEADLINE_METRICS),
  change: changeView(sums, previous, HEADLINE_METRICS),
});

export const lineView = (line: CampaignLine, currency: string): object => ({
  verdict: line.verdict,
  wastedSpend: shown(line.wastedMicros, currency),
  ...figuresView(line.sums, currency),
  ...comparisonView(line, currency),
});

const wasteView = (summary: Summary, currency: string): object => ({
  wastedSpend: shown(summary.wastedMicros, currency),
  wastingCampaigns: summary.wastingCampaigns,
  suspectCampaigns: summary.suspectCampaigns,
  unjudgedSpend: money(summary.unjudgedMicros, currency),
});

export const totalView = (summary: Summary, currency: string): object => ({
  ...wasteView(summary, currency),
  ...figuresView(summary.sums, currency),
  previous: figuresView(summary.previous, currency),
  change: changeView(summary.sums, summary.previous, METRICS),
});

export const accountSummaryView = (summary: Summary, currency: string): object => ({
  ...wasteView(summary, currency),
  ...metricsView(summary.sums, currency, HEADLINE_METRICS),
  ...comparisonView(summary, currency),
});

/** Short, so that an agency's clients fit on a page. */
export const clientSummaryView = (summary: Summary, currency: string): object => ({
  ...metricsView(summary.sums, currency, HEADLINE_METRICS),
  change: changeView(summary.sums, summary.previous, HEADLINE_METRICS),
  wastedSpend: shown(summary.wastedMicros, currency),
});

export const clientTotalView = (summary: Summary, currency: string): object => ({
  ...clientSummaryView(summary, currency),
  ...wasteView(summary, currency),
});

export const fundsView = (funds: Funds, runway: Runway, currency: string): object => ({
  kind: funds.kind,
  ...(funds.kind !== 'unavailable' && money(funds.micros, currency)),
  ...('reason' in runway
    ? runway
    : {
        daysLeft: runway.daysLeft,
        dailySpend: money(runway.dailySpendMicros, currency),
        overDays: runway.overDays,
      }),
});
