import { z } from 'zod';
import { moneySchema } from '#libs/kernel';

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
});

/** The server's own facts about a write, read from live state. None of it is the agent's word. */
export const previewSchema = z.object({
  summary: z.string(),
  subjects: z.array(subjectSchema).describe('Where the change happens, outermost first.'),
  changes: z.array(changeSchema),
  exposure: moneySchema.nullable().describe('The daily spend that the write puts at stake.'),
  worstCase: z
    .object({ day: moneySchema, month: moneySchema })
    .nullable()
    .describe('The most that can be billed after the change, in one day and in one month.'),
  alsoAffects: z.array(subjectSchema).describe('Such as other campaigns on the same budget.'),
  warnings: z.array(z.string()),
});

export type Preview = z.infer<typeof previewSchema>;
