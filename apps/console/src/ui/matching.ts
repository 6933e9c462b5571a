/** Case, accents and "ё" make no difference. */
const folded = (text: string): string =>
  text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** The items that hold every word of the search, in any order. Quotes need not match. */
export function matching<Item>(
  items: readonly Item[],
  search: string,
  textOf: (item: Item) => string,
): Item[] {
  const words = folded(search).split(/[\s\p{Quotation_Mark}]+/u);
  return items.filter((item) => {
    const text = folded(textOf(item));
    return words.every((word) => text.includes(word));
  });
}
