import { stemmer as englishStem } from '@orama/stemmers/english';
import { stemmer as russianStem } from '@orama/stemmers/russian';
import { LRUCache } from 'lru-cache';
import type { Refusal } from '#libs/kernel';
import type { Dialect, MatchType, Pattern, Word } from '../port/negatives.js';
import { notSupported } from '../port/refusals.js';

const MAX_WORDS = 7;
const MAX_WORD_LENGTH = 35;
const MAX_KNOWN_WORDS = 50_000;

// Yandex does not publish its stop words. These are the common ones.
const STOP_WORDS = new Set(
  (
    'а без бы в во вы да для до же за и из или к как ко ли мы на над не но о об он от по под при ' +
    'про с со то у что это я a an and at by for from in is of on or the to with'
  ).split(' '),
);

// Forms of common words that no stemmer brings together.
const IRREGULAR = new Map(
  Object.entries({
    ребенок: 'ребенка ребенку ребенком ребенке дети детей детям детьми детях',
    человек: 'люди людей людям людьми людях',
    цветок: 'цветы цветов цветам цветами цветах',
    день: 'дня дню днем дне дни дней дням днями днях',
    год: 'лет',
    child: 'children',
    man: 'men',
    woman: 'women',
  }).flatMap(([lemma, forms]) => forms.split(' ').map((form) => [form, lemma])),
);

// Yandex refuses them, and a phrase means the same without them.
const PUNCTUATION = /[,?;:/\\()]|(?<=\S)[!.]+(?=[\s"\]]|$)|(?<=^|\s)[!+.-]+(?=\s|$)/g;
const REFUSED = /[^\p{L}\p{M}\d\s!+"[\].'-]|(?<=\s)-|[!+](?![\p{L}\d])|(?<=[\p{L}\d])[!+]/u;
const WELL_MARKED = /^("?)(?:[^"[\]]|\[[^"[\]]+\])+\1$/;

const known = new LRUCache<string, Word>({
  max: MAX_KNOWN_WORDS,
  memoMethod(form): Word {
    const lemma = IRREGULAR.get(form) ?? form;
    const stem = /[а-я]/.test(lemma) ? russianStem(lemma) : englishStem(lemma);
    return STOP_WORDS.has(form) ? { form, stem: form, isMinor: true } : { form, stem };
  },
});

const formsOf = (text: string): string[] =>
  text
    .normalize()
    .toLowerCase()
    .replaceAll('ё', 'е')
    .match(/[\p{L}\p{M}\d]+/gu) ?? [];

/** A keyword's own minus words, and the name of autotargeting, are not among its words. */
const wordsOf = (text: string): Word[] =>
  formsOf(text.replace(/(?:^|\s)-\S+/g, '')).map((form) => known.memo(form));

/** Yandex marks stop words by itself when it stores a phrase, so a mark on one tells nothing. */
const markedWords = (text: string): Word[] =>
  text.split(/\s+/).flatMap((token) =>
    formsOf(token).map((form) => {
      const word = known.memo(form);
      return token.startsWith('!') && !word.isMinor ? { ...word, isFixed: true } : word;
    }),
  );

function patternOf(text: string): Pattern {
  const runs = text
    .replaceAll('"', '')
    .split(/[[\]]/)
    .flatMap((part, at) =>
      at % 2 ? [markedWords(part)] : markedWords(part).map((word) => [word]),
    );
  return { runs: runs.filter((run) => run.length > 0), isWhole: text.startsWith('"') };
}

function spell(typed: string, matchType: MatchType): string | Refusal {
  const text = typed
    .replace(PUNCTUATION, ' ')
    .replace(/\s+/g, ' ')
    .replace(/(?<=^"|\[) | (?="$|\])/g, '')
    .trim();
  const [symbol] = REFUSED.exec(text) ?? [];
  if (symbol === '-') return notSupported('has a minus inside. Give each phrase by itself.');
  if (symbol) return notSupported(`has ${symbol}, which Yandex Direct does not take there.`);
  const forms = formsOf(text);
  if (forms.length === 0) return notSupported('has no word.');
  if (!WELL_MARKED.test(text)) {
    return notSupported('has a stray quote or bracket. Quotes go around the whole phrase.');
  }
  if (forms.length > MAX_WORDS || forms.some(({ length }) => length > MAX_WORD_LENGTH)) {
    return notSupported(
      `is too long: Yandex Direct takes ${MAX_WORDS} words of ${MAX_WORD_LENGTH} characters each.`,
    );
  }
  if (/["[]/.test(text)) return text;
  return { broad: text, phrase: forms.length > 1 ? `[${text}]` : text, exact: `"${text}"` }[
    matchType
  ];
}

export const yandexDialect: Dialect = { spell, patternOf, wordsOf, yieldsToKeywords: true };
