import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { Refusal } from '#libs/kernel';
import type { Campaign } from '../../port/campaign.js';
import type { Funds } from '../../port/metrics.js';
import { settle } from '../../port/settle.js';
import type { AccountSource } from '../account-source.js';
import { answerWith, ofAccountView } from '../answer.rules.js';
import { datesOf, lengthOf } from '../days.rules.js';
import { commonFields, sortFields } from '../fields.js';
import { METRICS, VALUE_OF } from '../figures.rules.js';
import { namesNote } from '../names.js';
import { rankInPools } from '../ranking.rules.js';
import type { Surveyor } from '../surveyor.js';
import { reportCsv } from './report-csv.js';
import type { ReportFiles } from './report-files.js';
import { accountSummaryView, fundsView, lineView, totalView } from './report-views.js';
import {
  type CampaignLine,
  campaignLines,
  isSuspect,
  previousOf,
  type Runway,
  runwayOf,
  summarize,
  WASTE_DEFINITION,
} from './report.rules.js';

// With the previous period, the 366 days that every platform keeps.
const RANGE = { defaultDays: 30, maxDays: 182 };
const LOW_FUNDS_DAYS = 7;

const input = z.strictObject({
  ...commonFields(RANGE),
  sort: z
    .enum(['wastedSpend', 'spendChange', ...METRICS])
    .default('wastedSpend')
    .describe(
      'What to rank campaigns by, within each currency. Ties go by spend; after the waste come the suspect campaigns.',
    ),
  order: sortFields.order,
});

type Args = z.infer<typeof input>;

function sortValue(line: CampaignLine, sort: Args['sort']): number | bigint | null {
  // One micro puts a suspect campaign after all waste, and before the rest.
  if (sort === 'wastedSpend') return isSuspect(line) ? 1n : (line.wastedMicros ?? 0n);
  if (sort === 'spendChange') return line.sums.spendMicros - line.previous.spendMicros;
  return VALUE_OF[sort](line.sums);
}

interface Extras {
  readonly funds: Funds;
  readonly campaigns: ReadonlyMap<string, Campaign>;
  readonly namesFailure?: Refusal;
}

/** The figures stand without the funds and the names. */
async function readExtras(source: AccountSource): Promise<Extras> {
  const [funds, campaigns] = await Promise.all([
    settle(source.funds()),
    settle(source.campaigns()),
  ]);
  return {
    funds: funds instanceof Refusal ? { kind: 'unavailable', reason: funds.message } : funds,
    ...(campaigns instanceof Refusal
      ? { campaigns: new Map(), namesFailure: campaigns }
      : { campaigns }),
  };
}

const urgencyOf = ({ runway }: { runway: Runway }): number => runway.daysLeft ?? Number.MAX_VALUE;

async function build(
  surveyor: Surveyor,
  files: Pick<ReportFiles, 'save'>,
  args: Args,
  context: ToolContext,
): Promise<object> {
  const survey = await surveyor.survey(args, context, {
    range: RANGE,
    // A campaign is judged against the others, and the funds pay for all.
    isWholeAccount: true,
    daysBefore: lengthOf,
    alsoRead: readExtras,
  });
  const reads = survey.reads
    .map((read) => {
      const { funds, rows, days } = read;
      const lines = campaignLines(rows, days).filter(
        ({ campaignId }) => args.campaignIds?.includes(campaignId) ?? true,
      );
      return { ...read, lines, runway: runwayOf(funds, rows, days) };
    })
    .sort((left, right) => urgencyOf(left) - urgencyOf(right));
  const entries = reads.flatMap(({ account, campaigns, lines }) =>
    lines.map((line) => ({ account, campaigns, line, key: line.campaignId, sums: line.sums })),
  );
  const unknownRunways = reads.filter(({ runway }) => runway.daysLeft === null).length;

  return answerWith({
    args,
    survey: { ...survey, reads },
    entries: rankInPools(entries, ({ line }) => sortValue(line, args.sort), args.order),
    notes: [
      WASTE_DEFINITION,
      reads.some(({ days }) => days.last === days.today) &&
        'The previous period has only whole days, so change understates the counts and amounts.',
      unknownRunways > 0 &&
        `daysLeft is unknown for ${unknownRunways} of ${reads.length} accounts, so accountsLowOnFunds says nothing of those.`,
      namesNote(reads.find((read) => read.namesFailure)?.namesFailure),
    ],
    extra: {
      accountsLowOnFunds: reads
        .filter((read) => urgencyOf(read) < LOW_FUNDS_DAYS)
        .map(({ account }) => account.id),
      csv: args.cursor ? undefined : await files.save(context, reportCsv(reads, survey.gaps)),
    },
    item: ({ account, campaigns, line }) => ({
      ...ofAccountView({ account }),
      campaignId: line.campaignId,
      name: campaigns.get(line.campaignId)?.name ?? null,
      status: campaigns.get(line.campaignId)?.status ?? null,
      ...lineView(line, account.currency),
    }),
    total: (pool, currency) => totalView(summarize(pool.flatMap(({ lines }) => lines)), currency),
    aboutAccount: ({ account: { currency }, days, lines, funds, runway }) => ({
      previousPeriod: datesOf(previousOf(days)),
      ...accountSummaryView(summarize(lines), currency),
      funds: fundsView(funds, runway, currency),
    }),
  });
}

export const buildReport = (
  surveyor: Surveyor,
  files: Pick<ReportFiles, 'save'>,
): ReadTool<Args> => ({
  name: 'build_report',
  title: 'Build a report',
  description:
    'Start here for "where is my budget leaking?" or "how are we doing?". Gives every campaign on ' +
    'every platform against the previous period of equal length, wasted spend first; totals for ' +
    "each currency; each account's funds and days left; and on the first page a link to a CSV of " +
    'all rows, for the user. change is a fraction: 0.25 is a quarter more. For what went wrong ' +
    'suddenly use find_anomalies, and to look inside a campaign get_metrics.',
  tier: 'read',
  access: 'read',
  price: 'analysis',
  input,
  run: (args, context) => settle(build(surveyor, files, args, context)),
});
