import { searchTermsOf } from '../search-terms.js';
import { dateOf, dayOf, HISTORY_DAYS, type Today, type Traffic, trafficOn } from '../traffic.js';
import { blockedFrom } from './negatives.js';
import {
  type Definition,
  DEPTHS,
  ID_FIELDS,
  type QUERY_FIELDS,
  QUERY_REPORT,
} from './report-definition.js';
import {
  AUTOTARGETING,
  type Campaign,
  type Client,
  groupsIn,
  type Keyword,
  partsIn,
} from './world.js';

const VAT_FACTOR = 1.22;
/** The Metrica goals, with each one's share of the conversions. Only orders bring revenue. */
const GOALS: Readonly<Record<string, { share: number; hasRevenue: boolean }>> = {
  20002: { share: 0.75, hasRevenue: true },
  20003: { share: 0.25, hasRevenue: false },
};

/** What one row sums up. `ids` follows `ID_FIELDS`. */
interface Subject {
  readonly campaign: Campaign;
  readonly ids: readonly string[];
  readonly keywords: readonly Pick<Keyword, 'traffic'>[];
  readonly term?: Record<(typeof QUERY_FIELDS)[number], string> & { readonly blockedFrom: number };
}

interface Column {
  readonly title: string;
  cell(subject: Subject, date: string, sum: Traffic): string | number;
}

/** A query comes through the keyword that it spells, or else through autotargeting. */
function querySubjects(campaigns: readonly Campaign[]): Subject[] {
  const onSearch = campaigns.filter(({ strategy }) => strategy.Search.type !== 'SERVING_OFF');
  return groupsIn(onSearch).flatMap(({ campaign, group }) =>
    searchTermsOf(group.name, group.keywords).map(({ query, traffic }) => {
      const keyword = group.keywords.find(({ text }) => text.replaceAll('"', '') === query);
      const Criterion = keyword?.text ?? AUTOTARGETING;
      const negatives = [...(campaign.negatives ?? []), ...(group.negatives ?? [])];
      return {
        campaign,
        ids: [campaign.id, group.id].map(String),
        keywords: [{ traffic }],
        term: { Query: query, Criterion, blockedFrom: blockedFrom(query, Criterion, negatives) },
      };
    }),
  );
}

function subjectsOf(
  { campaigns }: Client,
  { SelectionCriteria, ReportType }: Definition,
): Subject[] {
  const ids = SelectionCriteria.Filter && new Set(SelectionCriteria.Filter[0].Values);
  const chosen = campaigns.filter(({ id }) => ids?.has(String(id)) ?? true);
  if (ReportType === QUERY_REPORT) return querySubjects(chosen);
  const subject = (
    campaign: Campaign,
    keywords: readonly Keyword[],
    ...below: bigint[]
  ): Subject => ({
    campaign,
    keywords,
    ids: [campaign.id, ...below].map(String),
  });
  if (DEPTHS[ReportType] === 1) {
    return chosen.map((each) =>
      subject(
        each,
        each.groups.flatMap(({ keywords }) => keywords),
      ),
    );
  }
  if (DEPTHS[ReportType] === 2) {
    return groupsIn(chosen).map(({ campaign, group }) =>
      subject(campaign, group.keywords, group.id),
    );
  }
  return partsIn(chosen, ({ keywords }) => keywords).map(({ campaign, group, item }) =>
    subject(campaign, [item], group.id, item.id),
  );
}

function columnsOf(
  { FieldNames, Goals, AttributionModels = ['LC'], IncludeVAT }: Definition,
  inMicros: boolean,
): Column[] {
  const amount = (cents: number): string | number =>
    inMicros ? cents * 10_000 : (cents / 100).toFixed(2);
  const goals = Goals?.flatMap((id) =>
    AttributionModels.map((model) => ({ suffix: `_${id}_${model}`, goal: GOALS[id] })),
  ) ?? [{ suffix: '', goal: { share: 1, hasRevenue: true } }];
  const vat = IncludeVAT === 'YES' ? VAT_FACTOR : 1;
  return FieldNames.flatMap((title): Column | Column[] => {
    if (title === 'Date') return { title, cell: (_subject, date) => date };
    if (title === 'Query' || title === 'Criterion')
      return { title, cell: ({ term }) => term?.[title] ?? '--' };
    if (title === 'Impressions') return { title, cell: (_subject, _date, sum) => sum.impressions };
    if (title === 'Clicks') return { title, cell: (_subject, _date, sum) => sum.clicks };
    if (title === 'Cost')
      return { title, cell: (_subject, _date, sum) => amount(Math.round(sum.spendCents * vat)) };
    if (title !== 'Conversions' && title !== 'Revenue') {
      const depth = ID_FIELDS.indexOf(title);
      return { title, cell: ({ ids }) => ids[depth] ?? '--' };
    }
    return goals.map(({ suffix, goal }) => ({
      title: title + suffix,
      cell({ campaign }, _date, sum) {
        if (!goal || !campaign.tracksConversions || sum.clicks === 0) return '--';
        if (title === 'Conversions') return sum.conversions * goal.share;
        return goal.hasRevenue ? amount(sum.revenueCents) : '--';
      },
    }));
  });
}

/** Adds a day to `sum`. */
function sumOn(
  { keywords, term }: Subject,
  day: number,
  today: Today,
  sum?: Traffic,
): Traffic | undefined {
  if (term && day >= term.blockedFrom) return sum;
  for (const { traffic: profile } of keywords) {
    const more = profile && trafficOn(profile, day, today);
    if (!more) continue;
    sum = sum
      ? {
          impressions: sum.impressions + more.impressions,
          clicks: sum.clicks + more.clicks,
          spendCents: sum.spendCents + more.spendCents,
          conversions: sum.conversions + more.conversions,
          revenueCents: sum.revenueCents + more.revenueCents,
        }
      : more;
  }
  return sum;
}

/** The line of column names, and then a line for each subject's day with activity, or for each query. */
export function reportLines(
  client: Client,
  definition: Definition,
  today: Today,
  inMicros: boolean,
): string[] {
  const { DateFrom, DateTo } = definition.SelectionCriteria;
  const columns = columnsOf(definition, inMicros);
  const subjects = subjectsOf(client, definition);
  const lines = [columns.map(({ title }) => title).join('\t')];
  const lastDay = Math.min(dayOf(DateTo), today.day);
  const firstDay = Math.max(dayOf(DateFrom), today.day - HISTORY_DAYS);
  const addLine = (subject: Subject, date: string, sum: Traffic | undefined): void => {
    if (sum) lines.push(columns.map((column) => column.cell(subject, date, sum)).join('\t'));
  };
  if (definition.ReportType === QUERY_REPORT) {
    for (const subject of subjects) {
      let sum: Traffic | undefined;
      for (let day = firstDay; day <= lastDay; day++) sum = sumOn(subject, day, today, sum);
      addLine(subject, DateFrom, sum);
    }
    return lines;
  }
  for (let day = firstDay; day <= lastDay; day++) {
    const date = dateOf(day);
    for (const subject of subjects) addLine(subject, date, sumOn(subject, day, today));
  }
  return lines;
}
