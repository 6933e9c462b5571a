import { z } from 'zod';
import { moneySchema, sentenceCodeSchema } from '#libs/kernel';

const subjectSchema = z.object({
  kind: z.string().describe('Such as "platform", "account" or "campaign".'),
  id: z.string(),
  name: z.string(),
});

export const shownValueSchema = z.union([
  z.string(),
  z.object({ amount: z.string(), currency: z.string(), period: z.string().optional() }),
  z.null(),
]);

const changeSchema = z.object({
  field: z.string().describe('Such as "budget", "status" or "bid".'),
  subject: subjectSchema,
  before: shownValueSchema,
  after: shownValueSchema,
  row: z
    .int()
    .optional()
    .describe("Its place in the arguments' list. One keyword id can be in several groups."),
});

export const riskSchema = z.object({
  level: z.enum(['normal', 'high']),
  reasons: z.array(z.object({ ...sentenceCodeSchema.shape, text: z.string() })),
});

export const worstCaseSchema = z.object({ day: moneySchema, month: moneySchema });

/** The server's own facts about a write, read from live state. None of it is the agent's word. */
export const previewSchema = z.object({
  summary: z.string(),
  subjects: z.array(subjectSchema).describe('Where the change happens, outermost first.'),
  changes: z.array(changeSchema),
  exposure: moneySchema.nullable().describe('The daily spend that the write puts at stake.'),
  worstCase: worstCaseSchema
    .nullable()
    .describe('The most that can be billed after the change, in one day and in one month.'),
  alsoAffects: z.array(subjectSchema).describe('Such as other campaigns on the same budget.'),
  warnings: z.array(z.string()),
  warningCodes: z
    .array(sentenceCodeSchema)
    .optional()
    .describe('One for each of `warnings`, in the same order.'),
  risk: riskSchema.optional(),
  revert: z
    .object({ at: z.iso.datetime(), timeZone: z.string().describe("The account's.") })
    .optional()
    .describe('Set for a temporary change: when each of `changes` goes back to its `before`.'),
});

export type Preview = z.infer<typeof previewSchema>;
