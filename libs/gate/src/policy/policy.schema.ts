import { z } from 'zod';
import { amountSchema, currencySchema, MAX_CURRENCIES } from '#libs/kernel';
import { DEFAULT_APPROVAL_TTL_SECONDS, type Policy } from './policy.slice.js';

const MAX_UNASKED_CUTS_A_DAY = 200;

const allowanceSchema = z.strictObject({
  currency: currencySchema,
  threshold: amountSchema.describe('The most exposure that one write may have.'),
  dailyCap: amountSchema.describe('The most that unasked exposure may add up to in 24 hours.'),
  maxStepPercent: z.int().min(0).max(10_000).default(20),
});

const limitSchema = z.strictObject({
  currency: currencySchema,
  above: amountSchema.describe('The most exposure that one person may approve alone.'),
});

const ONCE_EACH = 'must name each currency only once';
const namesEachOnce = (terms: readonly { currency: string }[]): boolean =>
  new Set(terms.map(({ currency }) => currency)).size === terms.length;

export const policySchema = z.strictObject({
  approvalTtlSeconds: z
    .int()
    .min(1)
    .max(30 * DEFAULT_APPROVAL_TTL_SECONDS)
    .default(DEFAULT_APPROVAL_TTL_SECONDS),
  allowances: z
    .array(allowanceSchema)
    .max(MAX_CURRENCIES)
    .refine(namesEachOnce, ONCE_EACH)
    .default([]),
  twoApprovers: z
    .array(limitSchema)
    .max(MAX_CURRENCIES)
    .refine(namesEachOnce, ONCE_EACH)
    .optional()
    .describe(
      'With any entry, other currencies and unknown exposures take two people as well. Left out, the rule stays as it is; [] ends it.',
    ),
  unaskedCuts: z
    .strictObject({ maxPerDay: z.int().min(1).max(MAX_UNASKED_CUTS_A_DAY).default(5) })
    .optional()
    .describe('Lets this many pauses and cuts run unasked in 24 hours. Left out, it is off.'),
});

export const storedPolicySchema = z.object({
  approvalTtlSeconds: z.int(),
  allowances: z.array(
    z.object({
      currency: z.string(),
      threshold: z.string(),
      dailyCap: z.string(),
      maxStepPercent: z.int(),
    }),
  ),
  twoApprovers: z.array(z.object({ currency: z.string(), above: z.string() })).optional(),
  unaskedCuts: z.object({ maxPerDay: z.int() }).optional(),
});

export const policyView = (policy: Policy): z.infer<typeof storedPolicySchema> =>
  storedPolicySchema.parse(policy);
