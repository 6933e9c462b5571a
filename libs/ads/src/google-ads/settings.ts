import { z } from 'zod';

export const settingsSchema = z.object({
  /** Google retires each major version after about a year. */
  GOOGLE_ADS_API_VERSION: z
    .string()
    .regex(/^v\d+$/, 'must be a major version such as v26')
    .default('v26'),
  /** Google no longer needs one. It is sent only where it is set. */
  GOOGLE_ADS_DEVELOPER_TOKEN: z.string().optional(),
});

export type Settings = z.infer<typeof settingsSchema>;
