import { z } from 'zod';
import { clientFilterField } from '#libs/identity';
import { timeSchema } from '../time-schema.js';

const typed = z.string().trim();
const actorSchema = z.union([z.uuid(), z.email(), z.enum(['system', 'operator'])]);

export const exportQuerySchema = z
  .strictObject({
    format: typed
      .toLowerCase()
      .pipe(z.enum(['jsonl', 'csv']))
      .default('jsonl'),
    from: timeSchema('start').optional(),
    to: timeSchema('end').optional(),
    actor: typed
      .toLowerCase()
      .refine(
        (actor) => actorSchema.safeParse(actor).success,
        'must be the id of a member or a key, a member\'s e-mail address, "system" or "operator"',
      )
      .optional(),
    tool: typed
      .max(200)
      .regex(/^[\w.-]+$/, "must be a tool's name")
      .optional(),
    clientId: clientFilterField,
    approvalId: typed.toLowerCase().pipe(z.uuid("must be an approval's whole id")).optional(),
  })
  .refine(({ from, to }) => !from || !to || Date.parse(from) <= Date.parse(to), {
    path: ['to'],
    message: 'must not be before "from"',
  });

export type ExportQuery = z.infer<typeof exportQuerySchema>;
export type Filter = Omit<ExportQuery, 'format'>;
