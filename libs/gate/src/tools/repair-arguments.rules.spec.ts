import { expect, it } from '@jest/globals';
import { z } from 'zod';
import { repairArguments } from './repair-arguments.rules.js';

const schema = z.toJSONSchema(
  z.object({
    id: z.string(),
    count: z.int(),
    flag: z.boolean(),
    rows: z.array(z.object({ id: z.string() })),
    cap: z.number().nullable(),
    tags: z.array(z.string()).nullable(),
    either: z.union([z.string(), z.number()]),
  }),
);

it.each([
  ['a number as text', { count: '3' }, { count: 3 }],
  ['"false"', { flag: 'false' }, { flag: false }],
  ['an id as a number', { id: 42 }, { id: '42' }],
  ['a list as text', { rows: '[{"id": 1}]' }, { rows: [{ id: '1' }] }],
  ['an item as text', { rows: ['{"id": "1"}'] }, { rows: [{ id: '1' }] }],
  ['null for "not set"', { id: null, count: 'null' }, {}],
  ['a nullable field as text', { cap: '1.5', tags: '["a"]' }, { cap: 1.5, tags: ['a'] }],
])('repairs %s', (_what, sent, meant) => {
  expect(repairArguments(sent, schema)).toEqual(meant);
});

it.each([
  ['text that looks like JSON', { id: '[1]' }],
  ['the word null in text', { id: 'null' }],
  ['an integer that has lost digits', { id: 2 ** 53 }],
  ['text that is not JSON', { flag: 'no', rows: '[{' }],
  ['null where it is a value', { cap: null, tags: null }],
  ['a field that takes several types', { either: '5' }],
  ['unknown fields', { dry_run: null, constructor: '1' }],
])('leaves alone %s', (_what, sent) => {
  expect(repairArguments(sent, schema)).toEqual(sent);
});
