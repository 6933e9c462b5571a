import { isRecord, type Recorded, toDecimal, toTimestamp } from '#libs/kernel';

interface Described {
  readonly proposal?: { readonly preview?: { readonly summary?: unknown } };
  readonly facts?: unknown;
  readonly result?: { readonly message?: unknown };
}

// They mean nothing to a reader, and the data column has them.
const OPAQUE = /^(id|tool|digest|definition|fingerprint)$|Id$/;

function fieldOf(name: string, value: unknown): string[] {
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item !== 'object')) {
    return OPAQUE.test(name) ? [] : [`${name}: ${value.join(' ')}`];
  }
  if (Array.isArray(value) && value.every(isRecord)) {
    return [`${name}: ${value.map((item) => `(${fieldsOf(item)})`).join(' ') || 'none'}`];
  }
  if (OPAQUE.test(name) || typeof value === 'object' || value === '') return [];
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (/micros$/i.test(name) && /^\d+$/.test(text)) {
    return [`${name.slice(0, -6) || 'amount'}: ${toDecimal(BigInt(text), 2)}`];
  }
  if (/(At|By|Until)Ms$/.test(name) && /^\d{1,14}$/.test(text)) {
    return [`${name.slice(0, -2)}: ${toTimestamp(Number(text))}`];
  }
  return [`${name}: ${text}`];
}

const fieldsOf = (data: object): string =>
  Object.entries(data)
    .flatMap(([name, value]) => fieldOf(name, value))
    .join(', ');

/** An event of any type in a line: a write's own summary, or else its plain fields. */
export function summaryOf({ data }: Recorded): string {
  const { proposal, result, facts } = data as Described;
  const summary = proposal?.preview?.summary;
  if (typeof summary === 'string') return summary;
  if (Array.isArray(facts)) {
    const texts = facts.filter(isRecord).map(({ text }) => text);
    return fieldsOf({ ...data, facts: texts });
  }
  return fieldsOf(result?.message === undefined ? data : { ...data, result: result.message });
}
