import { RefusalError } from '#libs/kernel';
import type { MetricsLevel, MetricsRow } from '../port/metrics.js';
import { readDigits } from '../transport/digits.js';
import { refusals } from './errors.js';

const NO_VALUE = '--';
const DATE = /^\d{4}-\d\d-\d\d$/;

export const ID_COLUMNS: Readonly<Record<MetricsLevel, readonly string[]>> = {
  campaign: ['CampaignId'],
  group: ['CampaignId', 'AdGroupId'],
  keyword: ['CampaignId', 'AdGroupId', 'CriterionId'],
  term: ['CampaignId', 'AdGroupId'],
};

type Cells = readonly string[];

const unreadable = (what: string): RefusalError =>
  new RefusalError(refusals.unreadable(`its report ${what}`));

function toCount(cell = ''): number {
  const whole = readDigits(cell);
  if (whole >= 0) return whole;
  const value = Number(cell);
  if (cell === '' || !Number.isFinite(value)) throw unreadable('has a figure that is not a number');
  return value;
}

function toAmount(cell = ''): bigint {
  const value = toCount(cell);
  // Going through a number is much faster than parsing the text again.
  if (Number.isSafeInteger(value)) return BigInt(value);
  if (/^\d+$/.test(cell)) return BigInt(cell);
  throw unreadable('has an amount that is not in micros');
}

/** Null only if no goal has a value. */
function sumCounts(cells: Cells, columns: readonly number[]): number | null {
  let sum: number | null = null;
  for (const column of columns) {
    if (cells[column] !== NO_VALUE) sum = (sum ?? 0) + toCount(cells[column]);
  }
  return sum;
}

function sumAmounts(cells: Cells, columns: readonly number[]): bigint | null {
  let sum: bigint | null = null;
  for (const column of columns) {
    if (cells[column] !== NO_VALUE) sum = (sum ?? 0n) + toAmount(cells[column]);
  }
  return sum;
}

/** Chosen goals turn `Conversions` into one `Conversions_<goal>_<model>` each. */
function columnsOf(header: Cells, name: string): [number, ...number[]] {
  const [first, ...others] = header.flatMap((title, column) =>
    title === name || title.startsWith(`${name}_`) ? [column] : [],
  );
  if (first === undefined) throw unreadable(`has no column ${name}`);
  return [first, ...others];
}

/** Campaign Wizard rows have no group or criterion. */
const idIn = (cells: Cells, column: number | undefined): string | undefined =>
  column === undefined || cells[column] === NO_VALUE ? undefined : cells[column];

/** Fills `cells` from the line that begins at `start`, and gives the start of the next. */
function readLine(text: string, start: number, cells: string[]): number {
  const lineBreak = text.indexOf('\n', start);
  const end = lineBreak < 0 ? text.length : lineBreak;
  let count = 0;
  for (let from = start; from <= end;) {
    const tab = text.indexOf('\t', from);
    const to = tab < 0 || tab > end ? end : tab;
    cells[count++] = text.slice(from, to);
    from = to + 1;
  }
  if (cells.length !== count) cells.length = count;
  return end + 1;
}

/** Reads Yandex's TSV by its header. A report can have a million rows, so each costs little. */
export function parseReport(text: string, level: MetricsLevel, firstDay = ''): MetricsRow[] {
  const header: string[] = [];
  let next = readLine(text, 0, header);
  const at = (name: string): number => columnsOf(header, name)[0];
  const isOfTerms = level === 'term';
  const [dateAt, queryAt, criterionAt] = isOfTerms
    ? [-1, at('Query'), at('Criterion')]
    : [at('Date'), -1, -1];
  const campaignAt = at('CampaignId');
  const [, groupAt, keywordAt] = ID_COLUMNS[level].map(at);
  const [impressionsAt, clicksAt, costAt] = [at('Impressions'), at('Clicks'), at('Cost')];
  const conversionsAt = columnsOf(header, 'Conversions');
  const revenueAt = columnsOf(header, 'Revenue');

  // Each date is checked once, and its rows then share one string.
  const dates = new Map<string, string>();
  const toDate = (cell = ''): string => {
    const known = dates.get(cell);
    if (known !== undefined) return known;
    if (!DATE.test(cell)) throw unreadable('has a row without a date');
    dates.set(cell, cell);
    return cell;
  };

  const rows: MetricsRow[] = [];
  const cells: string[] = [];
  while (next < text.length) {
    const isBlank = text[next] === '\n';
    next = isBlank ? next + 1 : readLine(text, next, cells);
    if (isBlank) continue;
    const campaignId = cells[campaignAt];
    if (cells.length !== header.length || !campaignId) throw unreadable('has an incomplete row');
    const row: MetricsRow = {
      date: isOfTerms ? firstDay : toDate(cells[dateAt]),
      campaignId,
      groupId: idIn(cells, groupAt),
      keywordId: idIn(cells, keywordAt),
      impressions: toCount(cells[impressionsAt]),
      clicks: toCount(cells[clicksAt]),
      spendMicros: toAmount(cells[costAt]),
      conversions: sumCounts(cells, conversionsAt),
      revenueMicros: sumAmounts(cells, revenueAt),
    };
    rows.push(
      isOfTerms ? { ...row, query: cells[queryAt], keyword: idIn(cells, criterionAt) } : row,
    );
  }
  return rows;
}
