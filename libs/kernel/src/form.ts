import { z } from 'zod';

/** A text that the console shows as it is given. */
export const wordingSchema = z.object({ en: z.string(), ru: z.string() }).meta({ id: 'Wording' });
export type Wording = z.infer<typeof wordingSchema>;

/** For a name that is the same in both languages. */
export const untranslated = (text: string): Wording => ({ en: text, ru: text });

/** A line of text that the console asks for, and sends under `name`. */
export const formFieldSchema = z
  .object({
    name: z.string(),
    label: wordingSchema,
    hint: wordingSchema.optional(),
    placeholder: z.string().optional(),
  })
  .meta({ id: 'FormField' });
