import { groupBy } from '#libs/kernel';
import type { Dialect, Pattern, Word } from '../port/negatives.js';

/** A stemmer only approaches a platform's dictionary, so a warning asks for less than a claim does. */
type Certainty = 'surely' | 'possibly';

/** The first negative that blocks a query. `keyword` is the one that the query came through. */
export type Matcher = (query: string, keyword?: string) => string | undefined;

const SHORTEST_ROOT = 3;
const LONGEST_ENDING = 2;
// As in "кухонь" and "кухня".
const FLEETING_VOWEL = /(?<=..)[ео](?=[бвгджзклмнпрстфхцчшщ]$)/;

/** The stemmer cuts some forms of one word shorter than others: "отзыв" and "отзывы". */
function areAkin(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  if (long.length - short.length > LONGEST_ENDING || short.length < SHORTEST_ROOT) return false;
  return long.startsWith(short) || long.replace(FLEETING_VOWEL, '') === short;
}

function fits(wanted: Word, word: Word | undefined, certainty: Certainty): boolean {
  if (!word) return false;
  if (wanted.isFixed) return wanted.form === word.form;
  return wanted.stem === word.stem || (certainty === 'possibly' && areAkin(wanted.stem, word.stem));
}

function matches(
  { runs, isWhole }: Pattern,
  query: readonly Word[],
  certainty: Certainty,
): boolean {
  const isThere = (run: readonly Word[]): boolean =>
    query.some((_, start) => run.every((word, at) => fits(word, query[start + at], certainty)));
  if (!runs.every(isThere)) return false;
  if (!isWhole) return true;
  const wanted = runs.flat();
  if (runs.length === 1 && wanted.every(({ isFixed }) => isFixed)) {
    return query.length === wanted.length;
  }
  return query.every(
    (word) =>
      (certainty === 'possibly' && word.isMinor) ||
      wanted.some((each) => fits(each, word, certainty)),
  );
}

function withoutMinorWords(pattern: Pattern): Pattern {
  const runs = pattern.runs.filter((run) => run.length > 1 || !run[0]?.isMinor);
  return runs.length > 0 ? { ...pattern, runs } : pattern;
}

/** The longest word is likely the rarest. */
const keyStemOf = ({ runs }: Pattern): string =>
  runs.flat().reduce((longest, { stem }) => (stem.length > longest.length ? stem : longest), '');

export function matcherOf(
  dialect: Dialect,
  texts: readonly string[],
  certainty: Certainty,
): Matcher {
  if (texts.length === 0) return () => undefined;
  const negatives = texts.map((text) => {
    const pattern = dialect.patternOf(text);
    const sought = certainty === 'possibly' ? withoutMinorWords(pattern) : pattern;
    return { text, pattern, sought };
  });
  // Words that fit share a shelf, so a query meets few of 10,000 negatives.
  const shelfOf = (stem: string): string => (certainty === 'surely' ? stem : stem.slice(0, 2));
  const shelves = groupBy(negatives, ({ sought }) => shelfOf(keyStemOf(sought)));
  return (query, keyword) => {
    const words = dialect.wordsOf(query);
    const blocks = ({ pattern, sought }: (typeof negatives)[number]): boolean =>
      matches(sought, words, certainty) &&
      !(
        keyword !== undefined &&
        yields(dialect, pattern) &&
        matches(pattern, dialect.wordsOf(keyword), 'surely')
      );
    for (const word of words) {
      const found = shelves.get(shelfOf(word.stem))?.find(blocks);
      if (found) return found.text;
    }
    return undefined;
  };
}

/** Whether the platform sets this negative aside for a keyword that it matches. */
export const yields = ({ yieldsToKeywords }: Dialect, { isWhole }: Pattern): boolean =>
  yieldsToKeywords && !isWhole;

/** The same for two spellings of one negative, such as what was sent and what the platform stored. */
export function identityOf(dialect: Dialect, text: string): string {
  const { runs, isWhole } = dialect.patternOf(text);
  const spelled = runs.map((run) =>
    run.map(({ form, stem, isFixed }) => (isFixed ? `!${form}` : stem)).join(' '),
  );
  return JSON.stringify([isWhole, [...new Set(spelled)].sort()]);
}

/** Whether a list shows all of a change. Each platform applies one wholly or not at all. */
export function showsChange(
  dialect: Dialect,
  listed: readonly string[],
  { action, phrases }: { readonly action: 'add' | 'remove'; readonly phrases: readonly string[] },
): boolean {
  if (action === 'remove') return !phrases.some((phrase) => listed.includes(phrase));
  const identities = new Set(listed.map((text) => identityOf(dialect, text)));
  return phrases.every((phrase) => identities.has(identityOf(dialect, phrase)));
}
