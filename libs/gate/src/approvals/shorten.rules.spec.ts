import { expect, test } from '@jest/globals';
import type { ApprovalView } from './approval.view.js';
import { shorten } from './shorten.rules.js';

const rows = Array.from({ length: 100 }, (_, n) => n);
const approval = {
  id: 'a',
  args: { bids: rows, currency: 'USD' },
  preview: { changes: rows, warnings: ['Careful.'] },
} as unknown as ApprovalView;

test('the pages of a long approval add up to all of it, and each says what it left out', () => {
  const seen = [];
  for (let cursor: string | null = '0'; cursor !== null;) {
    const page = shorten(approval, Number(cursor));
    expect(page.shortened?.fullLengths).toEqual({ 'args.bids': 100, 'preview.changes': 100 });
    expect(page.args).toEqual({ bids: page.preview.changes, currency: 'USD' });
    expect(page.preview.warnings).toEqual(['Careful.']);
    seen.push(...page.preview.changes);
    cursor = page.shortened!.nextCursor;
  }
  expect(seen).toEqual(rows);
});

test('an approval that fits is left as it is', () => {
  expect(shorten(approval, 0, 100)).toBe(approval);
});
