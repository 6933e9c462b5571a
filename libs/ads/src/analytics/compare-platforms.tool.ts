import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { groupBy } from '#libs/kernel';
import { settle } from '../port/settle.js';
import { answerWith } from './answer.rules.js';
import { commonFields, sortFields } from './fields.js';
import { figuresView, ratio, rounded, VALUE_OF } from './figures.rules.js';
import { poolsOf, rankInPools } from './ranking.rules.js';
import { addUp, sumAccount, type Sums } from './sums.rules.js';
import type { Surveyor } from './surveyor.js';

const RANGE = { defaultDays: 30, maxDays: 366 };

const input = z.strictObject({ ...commonFields(RANGE), ...sortFields });

type Args = z.infer<typeof input>;

const sumsOf = (reads: readonly { sums: Sums }[]): Sums => addUp(reads.map(({ sums }) => sums));

async function compare(surveyor: Surveyor, args: Args, context: ToolContext): Promise<object> {
  const survey = await surveyor.survey(args, context, { range: RANGE });
  const reads = survey.reads.map((read) => ({ ...read, sums: sumAccount(read.rows) }));
  const platforms = poolsOf(reads).flatMap((pool) =>
    [...groupBy(pool, ({ account }) => account.platform)].map(([key, onPlatform]) => ({
      key,
      account: onPlatform[0].account,
      accounts: onPlatform.length,
      sums: sumsOf(onPlatform),
      ofCurrency: sumsOf(pool),
    })),
  );

  return answerWith({
    args,
    survey: { ...survey, reads },
    entries: rankInPools(platforms, ({ sums }) => VALUE_OF[args.sort](sums), args.order),
    notes: ['Across currencies only ctr, conversionRate and roas can be compared.'],
    item: ({ account: { platform, currency, sandbox }, accounts, sums, ofCurrency }) => ({
      platform,
      currency,
      sandbox,
      accounts,
      ...figuresView(sums, currency),
      shareOfSpend: rounded(ratio(sums.spendMicros, ofCurrency.spendMicros)),
      shareOfConversions: rounded(ratio(sums.conversions, ofCurrency.conversions)),
    }),
    total: (pool, currency) => figuresView(sumsOf(pool), currency),
  });
}

export const comparePlatforms = (surveyor: Surveyor): ReadTool<Args> => ({
  name: 'compare_platforms',
  title: 'Compare ad platforms',
  description:
    'One item for each platform and currency: its metrics, and its share of the spend and ' +
    'conversions in that currency. Use it for "which platform pays off best?". Currencies are never ' +
    'converted, and each platform counts conversions its own way: accounts says how.',
  tier: 'read',
  access: 'read',
  price: 'analysis',
  input,
  run: (args, context) => settle(compare(surveyor, args, context)),
});
