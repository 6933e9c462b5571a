import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { Map } from 'immutable';

// State never holds a NUL from outside, so no user's data can pose as one of these tags.
const BIGINT_TAG = '\0bigint';
const MAP_TAG = '\0map';
const LINE_TAG = '\0line';

// Most requests touch no large map or list, so each has a packed line that is opened at its first use.
const MIN_ENTRIES_FOR_A_LINE = 32;

/** The number is that of the text's form. */
export const storedVersionOf = (aggregateVersion: string): string => `3:${aggregateVersion}`;

const escaped = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

// Fetching a snapshot is most of a large load. This level takes less time than making the JSON does.
const FAST = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };
const packed = (json: string): string => brotliCompressSync(json, FAST).toString('base64');
const unpacked = (line: string): string =>
  brotliDecompressSync(Buffer.from(line, 'base64')).toString();

export function stateToText(state: unknown): string {
  const lines = [''];
  function tag(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const original = this[key];
    if (typeof original === 'bigint') return [BIGINT_TAG, String(original)];
    const isMap = Map.isMap(original);
    if (!isMap && !Array.isArray(original)) return value;
    const tagged = isMap ? [MAP_TAG, [...original]] : original;
    const isLarge = (isMap ? original.size : original.length) >= MIN_ENTRIES_FOR_A_LINE;
    // Only a named field can be made lazy.
    if (!isLarge || key === '' || Array.isArray(this)) return tagged;
    return [LINE_TAG, lines.push(packed(JSON.stringify(tagged, tag))) - 1];
  }
  // One letter beyond ASCII would make decoding all of it several times slower.
  lines[0] = JSON.stringify(state, tag).replace(/[\u0080-\uffff]/g, escaped);
  return lines.join('\n');
}

function defineLazily(holder: object, key: string, make: () => unknown): void {
  Object.defineProperty(holder, key, {
    enumerable: true,
    configurable: true,
    get() {
      const value = make();
      Object.defineProperty(holder, key, { value, writable: true });
      return value;
    },
  });
}

export const stateFromText = <State>(text: string): State => stateFromLines(text.split('\n'));

export function stateFromLines<State>(lines: readonly string[]): State {
  const parse = (line: number): unknown => untag(JSON.parse(unpacked(lines[line] ?? '')));

  // In place, since a reviver makes `JSON.parse` several times slower.
  function untag(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      if (value[0] === BIGINT_TAG) return BigInt(value[1] as string);
      if (value[0] !== MAP_TAG) return value.map(untag);
      return Map((value[1] as [unknown, unknown][]).map(([key, item]) => [key, untag(item)]));
    }
    const fields = value as Record<string, unknown>;
    for (const [key, field] of Object.entries(fields)) {
      if (Array.isArray(field) && field[0] === LINE_TAG) {
        defineLazily(fields, key, () => parse(field[1] as number));
      } else if (typeof field === 'object') {
        fields[key] = untag(field);
      }
    }
    return value;
  }
  return untag(JSON.parse(lines[0] ?? '')) as State;
}
