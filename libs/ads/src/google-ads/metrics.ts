import { z } from 'zod';
import { invalidInput, RefusalError } from '#libs/kernel';
import type { Metrics, MetricsLevel, MetricsQuery, MetricsRow } from '../port/metrics.js';
import type { Customer, GoogleAdsApi, Search, Selection } from './api.js';
import {
  type OpenRow,
  readDouble,
  readText,
  readValueMicros,
  toRow,
  type WireRow,
} from './metric-rows.js';
import { enumField, idField, idIn, textField } from './wire.js';

const DELIVERY = ['metrics.impressions', 'metrics.clicks', 'metrics.cost_micros'];
const DEFAULT_CONVERSIONS = ['metrics.conversions', 'metrics.conversions_value'];
// "All", since a chosen action may be a secondary one, which the Conversions column leaves out.
const CONVERSIONS_BY_ACTION = [
  'segments.conversion_action',
  'metrics.all_conversions',
  'metrics.all_conversions_value',
];

type View = Selection & { readonly where?: readonly string[] };

const LEVELS: Readonly<Record<MetricsLevel, readonly View[]>> = {
  campaign: [{ from: 'campaign', fields: ['campaign.id', 'segments.date'] }],
  group: [{ from: 'ad_group', fields: ['campaign.id', 'ad_group.id', 'segments.date'] }],
  keyword: [
    {
      from: 'keyword_view',
      fields: ['campaign.id', 'ad_group.id', 'ad_group_criterion.criterion_id', 'segments.date'],
    },
  ],
  term: [
    {
      from: 'search_term_view',
      fields: ['campaign.id', 'ad_group.id', 'search_term_view.search_term'],
    },
    // The first view leaves Performance Max out.
    {
      from: 'campaign_search_term_view',
      fields: [
        'campaign.id',
        'campaign.advertising_channel_type',
        'campaign_search_term_view.search_term',
      ],
      where: ["campaign.advertising_channel_type = 'PERFORMANCE_MAX'"],
    },
  ],
};

const TRACKING: Search<string> = {
  from: 'customer',
  fields: ['customer.conversion_tracking_setting.conversion_tracking_status'],
  row: z
    .object({
      customer: z.object({
        conversionTrackingSetting: z.object({ conversionTrackingStatus: enumField }).prefault({}),
      }),
    })
    .transform((row) => row.customer.conversionTrackingSetting.conversionTrackingStatus),
};

const ACTIONS: Search<[id: string, name: string]> = {
  from: 'conversion_action',
  fields: ['conversion_action.id', 'conversion_action.name'],
  row: z
    .object({ conversionAction: z.object({ id: idField, name: textField }) })
    .transform(({ conversionAction: { id, name } }) => [id, name]),
};

const datesSchema = z.tuple([z.iso.date(), z.iso.date()]);

const keyOf = ({ date, campaignId, groupId, keywordId, query }: MetricsRow): string =>
  `${date} ${campaignId} ${groupId} ${keywordId} ${query}`;

const withBasis = (rows: readonly MetricsRow[], goals: string): Metrics => ({
  rows,
  basis: {
    goals,
    attribution: "each conversion action's own model, on the day of the click",
    vat: 'excluded',
  },
});

function withoutConversions(rows: OpenRow[], why: string): Metrics {
  for (const row of rows) row.conversions = row.revenueMicros = null;
  return withBasis(rows, `none: ${why}`);
}

class Report {
  constructor(
    private readonly api: GoogleAdsApi,
    private readonly customer: Customer,
    private readonly level: MetricsLevel,
    private readonly firstDay: string,
    private readonly where: readonly string[],
  ) {}

  async withSpendOnly(): Promise<Metrics> {
    return withoutConversions(await this.rows(DELIVERY), 'they were not asked for');
  }

  async withDefaultGoals(): Promise<Metrics> {
    const [rows, [tracking]] = await Promise.all([
      this.rows([...DELIVERY, ...DEFAULT_CONVERSIONS]),
      this.api.search(this.customer, TRACKING),
    ]);
    // Google answers 0 either way. Conversions from before tracking ended still count.
    if (tracking === 'NOT_CONVERSION_TRACKED' && !rows.some((row) => row.conversions)) {
      return withoutConversions(rows, 'the account tracks no conversions');
    }
    return withBasis(rows, "primary conversion actions (Google's Conversions column)");
  }

  /** Cost cannot be split by conversion action, so it takes two reports, joined here. */
  async withGoals(goalIds: readonly string[]): Promise<Metrics> {
    const [rows, actions] = await Promise.all([
      this.rows(DELIVERY),
      this.api.search(this.customer, ACTIONS),
    ]);
    const names = new Map(actions);
    const byKey = new Map(rows.map((row) => [keyOf(row), row]));
    await this.eachRow(CONVERSIONS_BY_ACTION, (wire, empty) => {
      // Matched by id, since the action's name may begin with the manager that owns it.
      const action = readText(wire.segments?.conversionAction, 'segments.conversionAction');
      const id = action.slice(action.lastIndexOf('/') + 1);
      if (!goalIds.includes(id)) return;
      if (!names.has(id)) names.set(id, 'action');
      const key = keyOf(empty);
      const row = byKey.get(key) ?? empty;
      row.conversions = (row.conversions ?? 0) + readDouble(wire.metrics?.['allConversions']);
      row.revenueMicros =
        (row.revenueMicros ?? 0n) + readValueMicros(wire.metrics?.['allConversionsValue']);
      byKey.set(key, row);
    });
    if (!goalIds.some((id) => names.has(id))) {
      return withoutConversions(rows, `the account has no conversion action ${goalIds.join(', ')}`);
    }
    const goals = goalIds.map((id) => `${names.get(id) ?? 'no such action'} (${id})`);
    return withBasis([...byKey.values()], goals.join(', '));
  }

  private async rows(metrics: readonly string[]): Promise<OpenRow[]> {
    const rows: OpenRow[] = [];
    await this.eachRow(metrics, (_wire, row) => rows.push(row));
    return rows;
  }

  private async eachRow(
    metrics: readonly string[],
    visit: (wire: WireRow, row: OpenRow) => void,
  ): Promise<void> {
    const { level, firstDay } = this;
    for (const { from, fields, where = [] } of LEVELS[level]) {
      const selection = { from, fields: [...fields, ...metrics] };
      for await (const page of this.api.pages(this.customer, selection, [
        ...this.where,
        ...where,
      ])) {
        for (const wire of page as readonly WireRow[]) visit(wire, toRow(wire, level, firstDay));
      }
    }
  }
}

/** Google reads the dates as days in the client account's own zone, whoever its manager is. */
export async function readMetrics(
  api: GoogleAdsApi,
  customer: Customer,
  { level, from, to, campaignIds, goalIds, isSpendEnough }: MetricsQuery,
): Promise<Metrics> {
  if (!datesSchema.safeParse([from, to]).success) {
    throw new RefusalError(invalidInput('from, to: must be dates such as 2026-12-31'));
  }
  const where = [`segments.date BETWEEN '${from}' AND '${to}'`];
  // No campaign has the id 0, so that condition gives no rows and still states the basis.
  if (campaignIds) where.push(idIn('campaign.id', campaignIds) ?? 'campaign.id = 0');
  const report = new Report(api, customer, level, from, where);
  if (isSpendEnough) return report.withSpendOnly();
  return goalIds?.length ? report.withGoals(goalIds) : report.withDefaultGoals();
}
