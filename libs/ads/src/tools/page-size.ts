// About 9,000 tokens, which leaves room for what surrounds the items.
const DEFAULT_PAGE_CHARACTERS = 27_000;
const DEFAULT_LIMIT = 50;

/**
 * How many of the items make one page beside `frame`: at most `limit`, and at least one, so that
 * paging always advances. A caller that asks for more items than the default gets more room too.
 */
export function countThatFits(items: readonly unknown[], limit: number, frame: object): number {
  const room = DEFAULT_PAGE_CHARACTERS * Math.max(1, limit / DEFAULT_LIMIT);
  let used = JSON.stringify(frame).length;
  let count = 0;
  for (const item of items.slice(0, limit)) {
    used += JSON.stringify(item).length + 1;
    if (used > room) break;
    count += 1;
  }
  return Math.max(1, count);
}
