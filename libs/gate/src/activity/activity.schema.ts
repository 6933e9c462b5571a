import { z } from 'zod';
import { idSchema } from '#libs/http';
import { clientFilterField } from '#libs/identity';
import { pageFields } from '#libs/kernel';
import { STATUSES } from '../approvals/approval.rules.js';
import { CALL_STATUSES } from '../calls/calls.projection.js';
import { previewSchema } from '../tools/preview.js';
import { actorSchema, DECISIONS } from './steps.rules.js';

const kindSchema = z.enum(['call', 'decision']);
const statusSchema = z.enum([...CALL_STATUSES, ...DECISIONS]);
const timeSchema = z.iso.datetime({ offset: true });

export const activityQuerySchema = z.strictObject({
  search: z
    .string()
    .max(200)
    .optional()
    .describe("Words that must all be in the tool, key's name, campaign, reason or arguments."),
  kind: kindSchema.optional(),
  status: statusSchema.optional(),
  clientId: clientFilterField,
  keyId: idSchema.optional(),
  tool: idSchema.optional(),
  from: timeSchema.optional().describe('Included.'),
  to: timeSchema.optional().describe('Not included.'),
  ...pageFields,
});
export type ActivityQuery = z.infer<typeof activityQuerySchema>;

export const activitySchema = z
  .object({
    id: z.string(),
    at: z.iso.datetime(),
    kind: kindSchema,
    status: statusSchema.describe('How the call ended, or what was decided.'),
    actor: actorSchema,
    key: z
      .object({ id: z.string(), name: z.string() })
      .nullable()
      .describe('The one that made the call, or that asked for what was decided.'),
    tool: z.string().nullable(),
    args: z.record(z.string(), z.unknown()).nullable(),
    reason: z.string().nullable().describe("The agent's claim."),
    note: z.string().nullable().describe('What the person who decided wrote.'),
    code: z.string().nullable().describe('Why the call was refused or failed.'),
    durationMs: z.int().nullable(),
    approval: z
      .object({
        id: z.string(),
        status: z.enum(STATUSES),
        summary: z.string(),
        subjects: previewSchema.shape.subjects,
        change: previewSchema.shape.changes.element.nullable().describe('When there is only one.'),
      })
      .nullable(),
  })
  .meta({ id: 'Activity' });
export type ActivityItem = z.infer<typeof activitySchema>;
