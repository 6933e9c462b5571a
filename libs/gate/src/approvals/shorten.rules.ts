import { isRecord } from '#libs/kernel';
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

/** Fits an approval into an agent's context: each long list shows one page, and the reply says so. */
export function shorten(
  approval: ApprovalView,
  firstRow = 0,
  rows = ROWS_PER_PAGE,
): ApprovalView & Shortened {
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
  const paged = page(approval, '') as ApprovalView;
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
