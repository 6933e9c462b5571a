import { z } from 'zod';
import { DAY_MS, inBatches, Refusal, RefusalError } from '#libs/kernel';
import type { Metrics, MetricsQuery, MetricsRow } from '../port/metrics.js';
import type { PlatformAccount } from '../port/platform.js';
import type { VkApi } from './api.js';
import { listByIds, listObjects } from './objects.js';
import { NO_KEYWORDS } from './rehearse.rules.js';
import { readStatistics, type Subject } from './statistics-rows.js';
import { idSchema, moscowDate } from './wire.js';

const IDS_PER_REQUEST = 200;
const DAYS_KEPT = 366;
// Under these, VK counts conversions only if the advertiser has set up a goal.
const OBJECTIVES_WITHOUT_RESULTS = [
  'traffic',
  'reach',
  'premium_reach',
  'videoviews',
  'articleviews',
  'audiolistening',
];
const BASIS: Metrics['basis'] = {
  goals: "each campaign's own goal, as VK Ads counts it",
  attribution: 'by the day of the conversion',
  vat: 'excluded',
};

const planSchema = z.object({
  id: idSchema,
  objective: z.string().nullish(),
  priced_goal: z.unknown().optional(),
});
const groupSchema = z.object({ id: idSchema, ad_plan_id: idSchema.nullish() });

/** Statistics need ids, and one id that VK does not know fails the whole request. */
async function listSubjects(api: VkApi, query: MetricsQuery): Promise<Subject[]> {
  const { level, campaignIds } = query;
  const list = <Item extends { id: string }>(
    kind: 'ad_plans' | 'ad_groups',
    schema: z.ZodType<Item> & z.ZodObject,
    filter: string,
  ): Promise<Item[]> =>
    campaignIds
      ? listByIds(campaignIds, (ids) => listObjects(api, kind, schema, { [filter]: ids }))
      : listObjects(api, kind, schema);
  const [plans, groups] = await Promise.all([
    list('ad_plans', planSchema, '_id__in'),
    level === 'group' ? list('ad_groups', groupSchema, '_ad_plan_id__in') : undefined,
  ]);
  const subjects = plans.map(({ id, objective, priced_goal }) => ({
    campaignId: id,
    hasGoal: Boolean(priced_goal) || !OBJECTIVES_WITHOUT_RESULTS.includes(objective ?? ''),
  }));
  if (!groups) return subjects;
  const byPlan = new Map(subjects.map((subject) => [subject.campaignId, subject]));
  return groups.flatMap(({ id, ad_plan_id }) => {
    const subject = byPlan.get(ad_plan_id ?? '');
    return subject ? [{ ...subject, groupId: id }] : [];
  });
}

export async function readMetrics(
  api: VkApi,
  account: PlatformAccount,
  query: MetricsQuery,
): Promise<Metrics> {
  const { level, from } = query;
  if (level === 'keyword') {
    throw new RefusalError(new Refusal(422, 'level_not_supported', NO_KEYWORDS));
  }
  const today = moscowDate(Date.now());
  const earliest = moscowDate(Date.now() - (DAYS_KEPT - 1) * DAY_MS);
  if (from < earliest) {
    const message = `from: VK Ads gives daily figures for the last ${DAYS_KEPT} days, since ${earliest}.`;
    throw new RefusalError(new Refusal(422, 'range_not_supported', message));
  }
  const to = query.to < today ? query.to : today;
  if (from > to) return { rows: [], basis: BASIS };
  const subjects = await listSubjects(api, query);
  // Only v2 has daily rows: v3's `day.json` gives totals.
  const path = `v2/statistics/${level === 'group' ? 'ad_groups' : 'ad_plans'}/day`;
  const batches = await Promise.all(
    inBatches(subjects, IDS_PER_REQUEST).map(async (batch) => {
      const byId = new Map(batch.map((each) => [each.groupId ?? each.campaignId, each]));
      const id = [...byId.keys()].join(',');
      const dates = { date_from: from, date_to: to };
      const reply = await api.getUnchecked(path, { id, ...dates, metrics: 'base,romi' });
      return readStatistics(reply, byId);
    }),
  );
  return { rows: ([] as MetricsRow[]).concat(...batches), basis: BASIS };
}
