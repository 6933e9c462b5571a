import { expect, test } from '@jest/globals';
import { DAY_MS } from '#libs/kernel';
import { findRepeat, NO_REPEATS, rememberIdempotencyKey } from './repeats.rules.js';

const call = (keyId: string, n: number) => ({ keyId, fingerprint: 'f', idempotencyKey: `${n}` });
const START_MS = 10 * DAY_MS;

test('a looping agent can leave only so many idempotency keys, and only for so long', () => {
  let repeats = NO_REPEATS;
  for (let n = 0; n < 10_000; n++) {
    repeats = rememberIdempotencyKey(repeats, call('looping', n), 'approval', START_MS);
  }
  expect(findRepeat(repeats, call('looping', 10_000), START_MS)).toMatchObject({ status: 429 });
  expect(findRepeat(repeats, call('looping', 1), START_MS)).toBe('approval');
  expect(findRepeat(repeats, call('other', 10_000), START_MS)).toBeUndefined();
  expect(findRepeat(repeats, call('looping', 10_000), START_MS + DAY_MS)).toBeUndefined();

  const later = rememberIdempotencyKey(repeats, call('other', 1), 'next', START_MS + 2 * DAY_MS);
  expect([...later.firstUses.keys()]).toEqual(['other']);
});
