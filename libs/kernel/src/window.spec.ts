import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { emptyWindow, forget, recall, recallAll, remember } from './window.js';

const SPAN_MS = 100;

test('a window holds exactly what was remembered within its span, and no more than two spans', () => {
  const step = fc.record({ key: fc.nat(30), afterMs: fc.nat(70), forgets: fc.boolean() });
  const property = fc.property(fc.array(step, { maxLength: 200, size: 'max' }), (steps) => {
    let window = emptyWindow<number>(SPAN_MS);
    const reference = new Map<string, number>();
    let nowMs = 0;
    for (const { key, afterMs, forgets } of steps) {
      nowMs += afterMs;
      window = forgets ? forget(window, `${key}`) : remember(window, `${key}`, nowMs, nowMs);
      if (forgets) reference.delete(`${key}`);
      else reference.set(`${key}`, nowMs);
      const live = new Map([...reference].filter(([, atMs]) => nowMs - atMs < SPAN_MS));
      expect(new Map(recallAll(window, nowMs))).toEqual(live);
      expect(recall(window, '0', nowMs)).toBe(live.get('0'));
      const keptTimes = [...window.older.values()].map(({ atMs }) => atMs);
      expect(Math.max(0, ...keptTimes) - Math.min(nowMs, ...keptTimes)).toBeLessThan(SPAN_MS);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
