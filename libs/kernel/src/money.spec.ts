import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { amountSchema, money, positiveAmountSchema, toMicros } from './money.js';

test.each([
  ['33.30', 33_300_000n],
  ['0.000001', 1n],
  ['999999999999.999999', 999_999_999_999_999_999n],
])('%s becomes micros exactly', (amount, micros) => expect(toMicros(amount)).toBe(micros));

test.each([
  [12_500_000n, 'USD', '12.50'],
  [5_000n, 'USD', '0.005'],
  [5_000_000_000n, 'JPY', '5000'],
  [-30_000n, 'USD', '-0.03'],
  [0n, 'KWD', '0.000'],
])('%s micros of %s are shown as %s, unrounded', (micros, currency, amount) =>
  expect(money(micros, currency)).toEqual({ amount, currency }),
);

test('one value has one spelling', () => {
  const spellings = ['100.5', '100.50', '0100.500000', 100.5];
  expect(spellings.map((amount) => amountSchema.parse(amount))).toEqual(Array(4).fill('100.5'));
});

test.each([
  'NaN',
  'Infinity',
  '1e3',
  '-1',
  '1,500',
  ' 1',
  '',
  '1.',
  '0.0000001',
  1e21,
  NaN,
  '0.00',
])('%p is not a positive plain decimal', (amount) =>
  expect(positiveAmountSchema.safeParse(amount).success).toBe(false),
);

test('a JSON Schema shows an amount as required', () => {
  const schema = z.toJSONSchema(z.object({ amount: positiveAmountSchema }), { io: 'input' });
  expect(schema).toMatchObject({
    required: ['amount'],
    properties: { amount: { type: 'string' } },
  });
});
