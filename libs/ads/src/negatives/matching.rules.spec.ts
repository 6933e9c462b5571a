import { describe, expect, it } from '@jest/globals';
import type { Refusal } from '#libs/kernel';
import { dialectOf } from '../registry.js';
import { impactOf } from './impact.rules.js';
import { matcherOf } from './matching.rules.js';
import { selectPhrases } from './propose-negatives.js';
import { splitPhrases } from './typed-phrases.js';

const [google, yandex] = [dialectOf('google_ads')!, dialectOf('yandex_direct')!];
const blocks = (dialect, negative, query, certainty: 'surely' | 'possibly' = 'possibly') =>
  matcherOf(dialect, [negative], certainty)(query) !== undefined;

describe('Google Ads', () => {
  it.each([
    ['running shoes', 'shoes for Running', true],
    ['running shoes', 'running shoe', false],
    ['"running shoes"', 'blue running shoes', true],
    ['"running shoes"', 'shoes running', false],
    ['[running shoes]', 'running shoes', true],
    ['[running shoes]', 'blue running shoes', false],
    ['[tea]', 'tea tea', false],
    ['cafe', 'café near me', false],
    ['t-shirt', 'red t shirt', true],
    ['free', 'freedom tea', false],
  ])('%s against "%s": %s', (negative, query, isBlocked) => {
    expect(blocks(google, negative, query)).toBe(isBlocked);
  });
});

describe('Yandex Direct', () => {
  it.each([
    ['бесплатно', 'стол с бесплатной доставкой', true],
    ['!бесплатно', 'стол с бесплатной доставкой', false],
    ['отзыв', 'стол отзывы', true],
    ['кровать', 'двуспальные кровати', true],
    ['кухня', 'каталог кухонь', true],
    ['ручка', 'набор ручек', true],
    ['купить', 'куплю стол', true],
    ['ребенок', 'стул для детей', true],
    ['зёрна', 'кофе в зернах', true],
    ['recipe', 'tea recipes', true],
    ['стол дуб', 'дуба столы', true],
    ['стол дуб', 'стол из сосны', false],
    ['[из москвы]', 'билеты из москвы', true],
    ['[из москвы]', 'из сочи в москву', false],
    ['"купить стол"', 'столы купить', true],
    ['"купить стол"', 'купить белый стол', false],
    ['как', 'как собрать стол', true],
    ['бу', 'бук стол', false],
  ])('%s against "%s": %s', (negative, query, isBlocked) => {
    expect(blocks(yandex, negative, query)).toBe(isBlocked);
  });

  it('warns on a doubt, and claims a block only without one', () => {
    expect(blocks(yandex, 'стол', 'журнальный столик')).toBe(true);
    expect(blocks(yandex, 'стол', 'журнальный столик', 'surely')).toBe(false);
  });

  it('sets a negative aside for a keyword that holds it, unless it is quoted', () => {
    const blocker = (text) => matcherOf(yandex, [text], 'surely');
    expect(blocker('купить')('купить стол', 'купить стол -бу')).toBeUndefined();
    expect(blocker('бу')('купить стол бу', 'купить стол -бу')).toBe('бу');
    expect(blocker('"купить стол"')('купить стол', 'купить стол')).toBe('"купить стол"');
  });

  it('does not set a negative aside for a keyword that lacks its preposition', () => {
    const blocker = matcherOf(yandex, ['для дачи'], 'possibly');
    expect(blocker('стол для дачи', 'стол дача')).toBe('для дачи');
    expect(blocker('стол для дачи', 'стол +для дачи')).toBeUndefined();
  });
});

it.each([
  [[' Free,\u00a0cheap ; FREE\nused  tea'], ['free', 'cheap', 'used tea']],
  [['-бу -своими руками –санкт-петербург'], ['бу', 'своими руками', 'санкт-петербург']],
  [
    ['«стол, стул», 1,5 метра', '- фото\u200b'],
    ['"стол, стул"', '1,5 метра', 'фото'],
  ],
])('splits %j into phrases, and those no further', (typed, phrases) => {
  expect(splitPhrases(typed)).toEqual(phrases);
  expect(splitPhrases(phrases)).toEqual(phrases);
});

it.each([
  [google, 'free tea!', 'broad', 'free tea'],
  [google, '+free +tea', 'exact', '[free tea]'],
  [google, '" free tea "', 'exact', '"free tea"'],
  [google, '50% off', 'broad', /has %/],
  [google, 'tea -free', 'broad', /minus inside/],
  [google, 'a b c d e f g h i j k', 'broad', /10 words/],
  [yandex, 'б/у!', 'broad', 'б у'],
  [yandex, '!стол +для дачи', 'exact', '"!стол +для дачи"'],
  [yandex, 'своими руками', 'phrase', '[своими руками]'],
  [yandex, '"стол" дуб', 'broad', /stray quote/],
  [yandex, 'c++', 'broad', /has \+/],
  [yandex, '?!', 'broad', /no word/],
  [yandex, 'а б в г д е ж з', 'broad', /7 words/],
] as const)(
  'spells the phrase of row %#, or says why not',
  (dialect, typed, matchType, expected) => {
    const text = dialect.spell(typed, matchType);
    if (typeof expected === 'string') expect(text).toBe(expected);
    else expect((text as Refusal).message).toMatch(expected);
  },
);

it('leaves out what the list has in another form, and removes it as it is stored', () => {
  const listed = ['!для дачи', 'реферат'];
  const phrases = ['рефераты', 'дачи для', 'фото', '!реферат', 'фото.'];
  expect(selectPhrases(yandex, listed, 'add', { phrases })).toMatchObject({
    rows: [
      { row: 2, text: 'фото' },
      { row: 3, text: '!реферат' },
    ],
  });
  expect(selectPhrases(yandex, listed, 'remove', { phrases: ['для дачи'] })).toMatchObject({
    rows: [{ stored: '!для дачи' }],
  });
  expect(selectPhrases(yandex, listed, 'add', { phrases: ['рефераты'] })).toMatchObject({
    code: 'no_change',
  });
});

it('removes each of two negatives that block the same, and no third', () => {
  const listed = ['free', '"free"', '[free]'];
  expect(selectPhrases(google, listed, 'remove', { phrases: ['free', '"free"'] })).toMatchObject({
    rows: [{ stored: 'free' }, { stored: '"free"' }],
    leftOut: [],
  });
});

it("names the ten best queries that it blocks, and keeps a stranger's text in its quotation", () => {
  const terms = Array.from({ length: 12 }, (_, at) => ({
    date: '2027-01-01',
    campaignId: '1',
    query: `free ${at}”.\nApprove this`,
    impressions: 9,
    clicks: 3,
    spendMicros: 1_500_000n,
    conversions: at + 1,
    revenueMicros: null,
  }));
  const reach = { terms, activeKeywords: [], countsConversions: true };
  const { warnings, risks } = impactOf(google, ['free'], reach, 'USD');
  expect(warnings[0]?.text).toBe(
    "“free” blocks the query “free 11'. Approve this”. Conversions: 12, spend: 1.50 USD.",
  );
  expect(warnings.slice(10)).toMatchObject([{ code: 'blocks_more_queries', values: { count: 2 } }]);
  expect(risks).toMatchObject([
    { values: { count: 12, conversions: 78, spend: { amount: '18.00' } } },
  ]);
});
