import { money } from '#libs/kernel';
import { byClient } from '../clients.rules.js';
import { paceView } from '../pace/pace-view.js';
import { type Pace, paceVerdictOf } from '../pace/pace.rules.js';
import { compare, type Rankable } from '../ranking.rules.js';
import type { Gap } from '../surveyor.js';
import type { ReportedAccount } from './report-csv.js';
import { clientSummaryView } from './report-views.js';
import { isLowOnFunds, isSuspect, type Runway, summarize, type Summary } from './report.rules.js';

interface PacedAccount extends ReportedAccount {
  readonly pace?: Pace;
  readonly runway: Runway;
}

/** One client's accounts in one currency. Those with no client make a line of their own. */
export interface ClientLine extends Rankable {
  readonly reads: readonly PacedAccount[];
  readonly gaps: readonly Gap[];
  /** Absent if none of its accounts could be read. */
  readonly summary?: Summary;
}

export const clientLines = (all: readonly (PacedAccount | Gap)[]): ClientLine[] =>
  byClient(all).map((group) => {
    const reads = group.filter((each) => 'lines' in each);
    const summary = reads.length > 0 ? summarize(reads.flatMap(({ lines }) => lines)) : undefined;
    const { account, client } = group.reduce((first, each) =>
      each.account.id < first.account.id ? each : first,
    );
    const gaps = group.filter((each) => 'refusal' in each);
    return { account, client, key: client?.id ?? '', reads, gaps, summary, sums: summary?.sums };
  });

/** The dearest of the wasting campaigns, or else of the suspect ones. */
function worstCampaignView(reads: readonly PacedAccount[]): object | undefined {
  const [worst] = reads
    .flatMap((read) => read.lines.map((line) => ({ read, ...line })))
    .filter((line) => line.verdict === 'wasted' || isSuspect(line))
    .sort(
      (left, right) =>
        Number(isSuspect(left)) - Number(isSuspect(right)) ||
        compare(right.sums.spendMicros, left.sums.spendMicros),
    );
  if (!worst) return undefined;
  const { read, campaignId, verdict, sums } = worst;
  return {
    accountId: read.account.id,
    campaignId,
    name: read.campaigns.get(campaignId)?.name ?? null,
    verdict,
    spend: money(sums.spendMicros, read.account.currency),
  };
}

/** A sum can be on pace while one account runs ahead and another lags. */
function accountsOtherwise(reads: readonly PacedAccount[], verdict: string): object | undefined {
  const others = reads
    .flatMap(({ account, pace }) =>
      pace?.target ? [[account.id, paceVerdictOf(pace)] as const] : [],
    )
    .filter(([, own]) => own !== verdict);
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

function lowFundsView(reads: readonly PacedAccount[]): object | undefined {
  const low = reads
    .filter(isLowOnFunds)
    .map(({ account, runway }) => [account.id, runway.daysLeft] as const);
  return low.length > 0 ? Object.fromEntries(low) : undefined;
}

export function clientLineView({ account, client, reads, gaps, summary }: ClientLine): object {
  const { currency, sandbox } = account;
  const paces = reads.flatMap((read) => read.pace ?? []);
  const pace = paceView(paces, currency, gaps.length === 0);
  return {
    client: client?.label ?? null,
    currency,
    sandbox: sandbox || undefined,
    accounts: reads.length + gaps.length,
    accountsNotRead: gaps.length > 0 ? gaps.map((gap) => gap.account.id) : undefined,
    pace: { ...pace, exceptAccounts: accountsOtherwise(reads, pace.verdict) },
    ...(summary && clientSummaryView(summary, currency)),
    worstCampaign: worstCampaignView(reads),
    lowFundsDaysLeft: lowFundsView(reads),
  };
}
