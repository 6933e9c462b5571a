import { z } from 'zod';
import { formFieldSchema, wordingSchema } from '#libs/kernel';

/** All that the console needs to name a platform and to connect it. */
export const platformOfferSchema = z
  .object({
    id: z.string(),
    title: wordingSchema,
    needs: wordingSchema.describe('What a person must get from the platform first.'),
    ways: z
      .array(z.enum(['ownConsent', 'refreshToken', 'accessToken', 'keys']))
      .describe('The easiest first.'),
    listField: formFieldSchema.optional().describe('An optional list among pasted credentials.'),
    hasGoals: z.boolean(),
    hasSandbox: z.boolean(),
  })
  .meta({ id: 'PlatformOffer' });

export type PlatformOffer = z.infer<typeof platformOfferSchema>;
