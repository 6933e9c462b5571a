import type { ApprovalView, Preview } from '#libs/gate';
import { capitalized } from '#libs/kernel';
import { quoted } from '../plain-text.js';

type Change = Preview['changes'][number];

export interface ChangeRow {
  /** The path that `edit` takes, such as "bids.3", or else the field's name. */
  readonly label: string;
  readonly text: string;
  /** Infinite for an amount that had no value before. Zero for what is not an amount. */
  readonly percent: number;
}

export function valueText(value: Change['before']): string {
  if (value === null) return 'none';
  if (typeof value === 'string') return value;
  return [value.amount, value.currency, value.period].filter(Boolean).join(' ');
}

/** For display and ordering only, so a float will do. */
function percentOf({ before, after }: Change): number {
  if (after === null || typeof after === 'string' || typeof before === 'string') return 0;
  const [from, to] = [Number(before?.amount ?? 0), Number(after.amount)];
  return from === to ? 0 : ((to - from) / from) * 100;
}

function percentText(percent: number): string {
  const rounded = Math.round(percent * 10) / 10;
  return Number.isFinite(rounded) && rounded !== 0 ? ` (${rounded > 0 ? '+' : ''}${rounded}%)` : '';
}

export function changeRows({ args, preview: { changes, subjects } }: ApprovalView): ChangeRow[] {
  const listName = Object.keys(args).find((name) => {
    const value = args[name];
    // The list may also hold rows that the preview leaves out.
    const isNumbered = changes[0]?.row !== undefined;
    return Array.isArray(value) && (isNumbered || value.length === changes.length);
  });
  return changes.map((change, index) => {
    const { field, subject, before, after } = change;
    const percent = percentOf(change);
    const isNamedAbove = subjects.some(
      ({ kind, id }) => kind === subject.kind && id === subject.id,
    );
    // The values come first, where no name can push them aside or turn their direction.
    const values = `${valueText(before)} -> ${valueText(after)}${percentText(percent)}`;
    return {
      label: listName ? `${listName}.${change.row ?? index}` : capitalized(field),
      text: isNamedAbove ? values : `${values} on ${subject.kind} ${quoted(subject.name)}`,
      percent,
    };
  });
}

/** Several changes in one sentence, with the steepest, which a long list could otherwise hide. */
export function changesInShort(rows: readonly ChangeRow[]): string {
  const rises = rows.filter(({ percent }) => percent > 0).sort((a, b) => b.percent - a.percent);
  const cuts = rows.filter(({ percent }) => percent < 0).sort((a, b) => a.percent - b.percent);
  const steepest = (kind: string, [row]: ChangeRow[]): string =>
    row ? ` Steepest ${kind}: ${row.label}, ${row.text}.` : '';
  const counts = `${rows.length} changes: ${rises.length} up, ${cuts.length} down.`;
  return counts + steepest('rise', rises) + steepest('cut', cuts);
}
