import { expect, it } from '@jest/globals';
import { parseTypedAmount } from './typed-amount.js';

it.each([
  ['1500.50', '1500.5'],
  ['1500,50', '1500.5'],
  ['1 500,50', '1500.5'],
  ['1\u00A0500,50', '1500.5'],
  ['1\u202F500,50', '1500.5'],
  ['1,500.50', '1500.5'],
  ['1.500,50', '1500.5'],
  ["1'500.50", '1500.5'],
  ['  1500.50\t', '1500.5'],
  ['１５００', '1500'],
  ['1 500', '1500'],
  ['1,500,000', '1500000'],
  ['1,20', '1.2'],
  ['0,500', '0.5'],
  ['1500,500', '1500.5'],
])('reads "%s" as %s', (typed, amount) => {
  expect(parseTypedAmount(typed)).toBe(amount);
});

it.each([
  ['1,500', '1500', '1.50'],
  ['1.500', '1500', '1.50'],
  ['12,345', '12345', '12.3450'],
])('calls "%s" ambiguous, and offers two spellings that are not', (typed, thousands, fraction) => {
  expect(parseTypedAmount(typed)).toMatchObject({
    message: expect.stringMatching(`is ambiguous.*Write ${thousands} or ${fraction}\\.$`),
  });
  expect(parseTypedAmount(thousands)).toBe(thousands);
  expect(parseTypedAmount(fraction)).toBe(String(Number(fraction)));
});

it.each(['', '-1', '+1', '1e3', 'NaN', '$5', '5 USD', '1,50,0', '1.500.50', '15 00', '1.', '10²'])(
  'refuses "%s"',
  (typed) => {
    expect(parseTypedAmount(typed)).toMatchObject({
      message: expect.stringContaining('is not an amount'),
    });
  },
);

it.each(['1.1234567', '1234567890123'])('refuses %s, and does not round it', (typed) => {
  expect(parseTypedAmount(typed)).toMatchObject({ message: expect.stringContaining('at most') });
});
