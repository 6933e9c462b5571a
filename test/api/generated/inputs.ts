import fc from 'fast-check';
import { generateSync } from 'json-schema-faker';
import { wrongInputs } from '../wrong-input.js';

const AWKWARD_TEXT = [
  '',
  ' ',
  '__proto__',
  'constructor',
  'toString',
  "'; DROP TABLE events; --",
  '%_\\',
  '$1 $& {name} ${1}',
  '=1+1',
  '<b>&amp;',
  'a\r\nb\tc',
  '\u202Eback\u200B\u2028',
  'Ёжик 🙂 İß',
  'null',
  '-1',
  '1e400',
];
const AWKWARD_BY_FORMAT = {
  date: ['0000-01-01', '0001-01-01', '1969-12-31', '2024-02-29', '9999-12-31'],
  'date-time': ['0000-01-01T00:00:00Z', '1970-01-01T00:00:00Z', '9999-12-31T23:59:59.999-23:59'],
};
const AWKWARD_DIGITS = ['0', '1', '0.000001', '999999999999.999999', '999999999999999'];
const AWKWARD_NUMBERS = [0, 1, 2 ** 31, Number.MAX_SAFE_INTEGER];
const LONG_LIST_BYTES = 100_000;
const NAMES_AN_ADDRESS = /(url|uri|host)s?$/i;

/** The name of the field that a JSON pointer ends in, or whose list it ends in. */
const fieldAt = (path: string) => path.split('/').findLast((part) => !/^\d*$/.test(part)) ?? '';

function awkwardValues(schema, value: unknown, seed: number): unknown[] {
  if (schema.enum || 'const' in schema) return [];
  if (typeof value === 'number') {
    const { minimum = -Infinity, maximum = Infinity } = schema;
    const all = [minimum, maximum, ...AWKWARD_NUMBERS];
    return all.filter((each) => Number.isFinite(each) && each >= minimum && each <= maximum);
  }
  if (Array.isArray(value) && value.length > 0) {
    const fit = Math.ceil(LONG_LIST_BYTES / JSON.stringify(value[0]).length);
    return [Array.from({ length: Math.min(schema.longest ?? 2_000, fit) }, () => value[0])];
  }
  if (typeof value !== 'string') return [];
  if (schema.format in AWKWARD_BY_FORMAT) return AWKWARD_BY_FORMAT[schema.format];
  if (schema.pattern) return AWKWARD_DIGITS.filter((each) => RegExp(schema.pattern).test(each));
  const maxLength = schema.longest ?? 5_000;
  return [
    ...AWKWARD_TEXT,
    ...Object.values(AWKWARD_BY_FORMAT).flat(),
    ...['я', '"', '🙂'].map((unit) => unit.repeat(maxLength / unit.length)),
    ...fc.sample(fc.string({ unit: 'grapheme' }), { seed, numRuns: 5 }),
  ];
}

/** Lists in lists, each of any length allowed, come to megabytes. `awkwardValues` goes to the ends. */
const shortened = (schema) =>
  JSON.parse(JSON.stringify(schema), (_name, part) => {
    const { minItems = 0, maxItems, minLength = 0, maxLength } = part ?? {};
    if (maxItems > 3) return { ...part, longest: maxItems, maxItems: Math.max(minItems, 3) };
    if (maxLength > 40) return { ...part, longest: maxLength, maxLength: Math.max(minLength, 40) };
    return part;
  });

/** How often a field is present, holds a real value, or else holds an awkward one. */
interface Shares {
  optional: number;
  real: number;
  awkward: number;
}
export const PLAIN: Shares = { optional: 0, real: 1, awkward: 0 };
export const VARIED: Shares = { optional: 0.4, real: 0.9, awkward: 0.5 };

/** Input that fits the schema. `realFor` gives the tenant's own value for a field, if it has one. */
export function fitting(schema, random, shares: Shares, realFor: (field: string) => unknown) {
  const seed = random.between(0, 2 ** 31);
  return generateSync(shortened(schema), {
    seed,
    optionalsProbability: shares.optional,
    maxDefaultItems: shares === PLAIN ? 1 : 3,
    maxDepth: 10,
    outputTransform(value, part, path) {
      if (fieldAt(path) === 'waitSeconds') return 0.01;
      const real = typeof value === 'object' ? undefined : realFor(fieldAt(path));
      const isAllowed = real !== undefined && (part.enum?.includes(real) ?? !('const' in part));
      if (isAllowed && random.chance(shares.real)) return real;
      if (!random.chance(Array.isArray(value) ? shares.awkward / 5 : shares.awkward)) return value;
      const awkward = awkwardValues(part, value, seed);
      return awkward.length > 0 ? random.pick(awkward) : value;
    },
  });
}

/** The same input with one fault: one that the schema suggests, or any JSON in place of a field. */
export function spoiled(schema, input: object, random) {
  const forms = schema.oneOf ?? schema.anyOf ?? [schema];
  const form = random.pick(forms);
  const suggested = [...wrongInputs(form, input)];
  if (suggested.length > 0 && random.chance(0.5)) return random.pick(suggested).input;
  const anything = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), fc.json());
  const [value] = fc.sample(anything, { seed: random.between(0, 2 ** 31), numRuns: 1 });
  return { ...input, [random.pick(['', ...Object.keys(form.properties ?? {})])]: value };
}

/** Whatever the server could take for an address gets `origin`, where one of the test's servers is. */
export function aimedAt(origin: string, value: unknown, field = ''): unknown {
  if (typeof value === 'string') {
    const isAddress = NAMES_AN_ADDRESS.test(field) || value.includes('://');
    const { host, hostname } = new URL(origin);
    if (!isAddress || RegExp(`^\\w+://${host}/`).test(value)) return value;
    return /hosts?$/i.test(field) ? hostname : `${origin}/${value}`;
  }
  if (Array.isArray(value)) return value.map((item) => aimedAt(origin, item, field));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, aimedAt(origin, item, name)]),
  );
}
