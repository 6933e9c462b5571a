import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { settle } from '../../port/settle.js';
import { type Answer, answerWith, ofAccountView } from '../answer.rules.js';
import { datesOf, lengthOf } from '../days.rules.js';
import { commonFields, sortFields } from '../fields.js';
import { namesNote } from '../names.js';
import { PACE_DEFINITION } from '../pace/pace.rules.js';
import { readPace } from '../pace/read-pace.js';
import { rankInPools } from '../ranking.rules.js';
import type { Surveyor } from '../surveyor.js';
import { clientLines, clientLineView } from './client-lines.js';
import { readExtras } from './read-extras.js';
import { reportCsv } from './report-csv.js';
import type { ReportFiles } from './report-files.js';
import { clientSortValue, SORTS, sortValue } from './report-order.rules.js';
import {
  accountSummaryView,
  clientTotalView,
  fundsView,
  lineView,
  totalView,
} from './report-views.js';
import {
  campaignLines,
  isLowOnFunds,
  previousOf,
  type Runway,
  runwayOf,
  summarize,
  WASTE_DEFINITION,
} from './report.rules.js';

// With the previous period, the 366 days that every platform keeps.
const RANGE = { defaultDays: 30, maxDays: 182 };

const input = z.strictObject({
  groupBy: z
    .enum(['campaign', 'client'])
    .default('campaign')
    .describe(
      "With client, an item is a client in one currency, with its pace against this month's target.",
    ),
  ...commonFields(RANGE),
  sort: z
    .enum(SORTS)
    .default('wastedSpend')
    .describe(
      'What to rank by, within each currency. Ties go by spend; after the waste come the suspect campaigns.',
    ),
  order: sortFields.order,
});

type Args = z.infer<typeof input>;

const urgencyOf = ({ runway }: { runway: Runway }): number => runway.daysLeft ?? Number.MAX_VALUE;

async function build(
  surveyor: Surveyor,
  files: Pick<ReportFiles, 'save'>,
  args: Args,
  context: ToolContext,
): Promise<object> {
  const isByClient = args.groupBy === 'client';
  const survey = await surveyor.survey(args, context, {
    range: RANGE,
    // A campaign is judged against the others, and the funds pay for all.
    isWholeAccount: true,
    daysBefore: lengthOf,
    alsoRead: (source, { today }) =>
      readExtras(source, isByClient ? readPace(source, context.state, today) : undefined),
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
  const lowOnFunds = reads.filter(isLowOnFunds);
  const unknownRunways = reads.filter(({ runway }) => runway.daysLeft === null).length;

  const answer: Omit<Answer<never, (typeof reads)[number]>, 'entries' | 'item'> = {
    args,
    survey: { ...survey, reads },
    notes: [
      WASTE_DEFINITION,
      isByClient && PACE_DEFINITION,
      isByClient &&
        'client is null for the accounts that belong to none. For the campaigns of a client, ask again with clients and without groupBy.',
      reads.some(({ days }) => days.last === days.today) &&
        'The previous period has only whole days, so change understates the counts and amounts.',
      unknownRunways > 0 &&
        `daysLeft is unknown for ${unknownRunways} of ${reads.length} accounts, so ${isByClient ? 'lowFundsDaysLeft' : 'accountsLowOnFunds'} says nothing of those.`,
      namesNote(reads.find((read) => read.namesFailure)?.namesFailure),
    ],
    extra: {
      accountsLowOnFunds: isByClient ? undefined : lowOnFunds.map(({ account }) => account.id),
      csv: args.cursor ? undefined : await files.save(context, reportCsv(reads, survey.gaps)),
    },
    total: (pool, currency) => totalView(summarize(pool.flatMap(({ lines }) => lines)), currency),
    aboutAccount: ({ account: { currency }, days, lines, funds, runway }) => ({
      previousPeriod: datesOf(previousOf(days)),
      ...accountSummaryView(summarize(lines), currency),
      funds: fundsView(funds, runway, currency),
    }),
  };
  if (isByClient) {
    const lines = clientLines([...reads, ...survey.gaps]);
    return answerWith({
      ...answer,
      isAboveAccounts: true,
      entries: rankInPools(lines, (line) => clientSortValue(line, args.sort), args.order),
      item: clientLineView,
      total: (pool, currency) =>
        clientTotalView(summarize(pool.flatMap((read) => read.lines)), currency),
    });
  }
  const entries = reads.flatMap(({ account, client, campaigns, lines }) =>
    lines.map((line) => ({
      account,
      client,
      campaigns,
      line,
      key: line.campaignId,
      sums: line.sums,
    })),
  );
  return answerWith({
    ...answer,
    entries: rankInPools(entries, ({ line }) => sortValue(line, args.sort), args.order),
    item: ({ account, client, campaigns, line }) => ({
      ...ofAccountView({ account, client }),
      campaignId: line.campaignId,
      name: campaigns.get(line.campaignId)?.name ?? null,
      status: campaigns.get(line.campaignId)?.status ?? null,
      ...lineView(line, account.currency),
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
    "all rows, for the user. For an agency's review of all its clients, set groupBy to client. " +
    'change is a fraction: 0.25 is a quarter more. For what went wrong ' +
    'suddenly use find_anomalies, and to look inside a campaign get_metrics.',
  tier: 'read',
  access: 'read',
  price: 'analysis',
  input,
  run: (args, context) => settle(build(surveyor, files, args, context)),
});
