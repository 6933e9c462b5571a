import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { Refusal, sum } from '#libs/kernel';
import { settle } from '../port/settle.js';
import { answerWith, candidatesOf, ofAccountView } from './answer.rules.js';
import { breakDown } from './breakdown.rules.js';
import { bucketsOf, datesOf } from './days.rules.js';
import { commonFields, sortFields } from './fields.js';
import { figuresView, VALUE_OF } from './figures.rules.js';
import { namesFor, namesNote } from './names.js';
import { rankInPools } from './ranking.rules.js';
import { addUp } from './sums.rules.js';
import type { Surveyor } from './surveyor.js';

const RANGE = { defaultDays: 30, maxDays: 366 };
// Idle days are items too, so a few rows can make very many.
const MAX_ITEMS = 250_000;

const input = z.strictObject({
  level: z
    .enum(['account', 'campaign', 'group', 'keyword'])
    .default('campaign')
    .describe('What one item is about. For groups and keywords, name the campaignIds if you can.'),
  by: z
    .enum(['total', 'day', 'week'])
    .default('total')
    .describe('With day or week (Monday to Sunday), each is ranked by its total, then by date.'),
  ...commonFields(RANGE),
  ...sortFields,
});

type Args = z.infer<typeof input>;

async function read(surveyor: Surveyor, args: Args, context: ToolContext): Promise<object> {
  const { level, by, sort, order } = args;
  const survey = await surveyor.survey(args, context, {
    range: RANGE,
    level: level === 'account' ? 'campaign' : level,
  });
  const reads = survey.reads.map((each) => ({ ...each, parts: breakDown(each.rows, level) }));
  const parts = reads.flatMap(({ account, client, source, days, parts: ofAccount }) => {
    const buckets = bucketsOf(days, by);
    return ofAccount.map((part) => ({ ...part, account, client, source, buckets }));
  });
  const itemCount = sum(parts, ({ buckets }) => buckets.length);
  if (by !== 'total' && itemCount > MAX_ITEMS) {
    const message = `by: that makes ${itemCount} items, and one answer holds at most ${MAX_ITEMS}. Name campaignIds, or ask for fewer days or for totals.`;
    return new Refusal(422, 'too_many_items', message);
  }
  const entries = rankInPools(parts, ({ sums }) => VALUE_OF[sort](sums), order).flatMap(
    ({ rank, entry: part }) =>
      part.buckets.map((bucket) => ({
        rank,
        entry: { account: part.account, key: `${part.key} ${bucket.first}`, part, bucket },
      })),
  );
  const page = candidatesOf(entries, args).map(({ entry }) => entry.part);
  const names = await namesFor(page, level, survey.timeUp);

  return answerWith({
    args,
    survey: { ...survey, reads },
    entries,
    notes: [
      (level === 'group' || level === 'keyword') &&
        `Spend that belongs to no ${level} is not here, so totals may be below those of the campaigns.`,
      namesNote(names.failure),
    ],
    item: ({ account, part, bucket }) => ({
      ...ofAccountView(part),
      ...part.ids,
      ...names.of(part),
      ...(by === 'day' && { date: datesOf(bucket).from }),
      ...(by === 'week' && datesOf(bucket)),
      partial: bucket.isPartial || undefined,
      ...figuresView(by === 'total' ? part.sums : part.sumsIn(bucket), account.currency),
    }),
    total: (pool, currency) =>
      figuresView(addUp(pool.flatMap((each) => each.parts.map(({ sums }) => sums))), currency),
  });
}

export const getMetrics = (surveyor: Surveyor): ReadTool<Args> => ({
  name: 'get_metrics',
  title: 'Get metrics',
  description:
    'Impressions, clicks, spend, conversions, revenue, CTR, CPC, conversion rate, CPA and ROAS of ' +
    'accounts, campaigns, groups or keywords, in total or by day or week. Use it for a particular ' +
    'figure, a trend, or to look inside a campaign; for "where is my budget leaking?" start with ' +
    'build_report. Rates are fractions. Null means not tracked or not defined, never zero.',
  tier: 'read',
  access: 'read',
  price: 'read',
  input,
  run: (args, context) => settle(read(surveyor, args, context)),
});
