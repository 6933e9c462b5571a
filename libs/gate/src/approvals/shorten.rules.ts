import { isRecord } from '#libs/kernel';
import { MAX_ITEMS } from '../plans/plan.rules.js';
import type { ApprovalView } from './approval.view.js';

// About 500 characters a row, across the arguments, the preview and the result.
const ROWS_PER_PAGE = 40;

interface Shortened {
  /** Present when a list was too long to show whole. */
  readonly shortened?: {
    readonly message: string;
    readonly fullLengths: Record<string, number>;
    readonly nextCursor: string | null;
  };
}

type ItemInBrief = Pick<PlanItemView, 'number' | 'tool' | 'status' | 'approvalId' | 'result'> & {
  readonly summary: string;
  readonly warnings?: readonly string[];
};
type PlanItemView = NonNullable<ApprovalView['items']>[number];
type ForAgent = Omit<ApprovalView, 'items'> & Shortened & { readonly items?: ItemInBrief[] };

/** The agent knows a plan's arguments, and needs only a line on each item. */
function inBrief(approval: ApprovalView): ForAgent {
  const { items } = approval;
  if (!items) return approval as ForAgent;
  const lines = items.map(({ number, tool, status, approvalId, result, preview }) => ({
    number,
    tool,
    summary: preview.summary,
    status,
    approvalId,
    result: result?.code === 'applied' ? undefined : result,
    warnings: !approval.decision && preview.warnings.length > 0 ? preview.warnings : undefined,
  }));
  return { ...approval, args: {}, originalArgs: undefined, items: lines };
}

/** Fits an approval into an agent's context: each long list shows one page, and the reply says so. */
export function shorten(
  whole: ApprovalView,
  firstRow = 0,
  rows = whole.items ? MAX_ITEMS : ROWS_PER_PAGE,
): ForAgent {
  const approval = inBrief(whole);
  const fullLengths: Record<string, number> = {};
  const end = firstRow + rows;
  const page = (value: unknown, path: string): unknown => {
    if (Array.isArray(value) && value.length > rows) {
      fullLengths[path.slice(1)] = value.length;
      return value.slice(firstRow, end);
    }
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).map(([name, item]) => [
      name,
      page(item, `${path}.${name}`),
    ]);
    return Object.fromEntries(entries);
  };
  if (!hasLongList(approval, rows)) return approval;
  const paged = page(approval, '') as ForAgent;
  const message =
    `The lists in fullLengths show only rows ${firstRow + 1} to ${end}. People see them whole. ` +
    'Give nextCursor to get_approval for more.';
  const nextCursor = end < Math.max(...Object.values(fullLengths)) ? String(end) : null;
  return { ...paged, shortened: { message, fullLengths, nextCursor } };
}

function hasLongList(value: unknown, rows: number): boolean {
  if (Array.isArray(value)) return value.length > rows;
  return isRecord(value) && Object.values(value).some((item) => hasLongList(item, rows));
}
