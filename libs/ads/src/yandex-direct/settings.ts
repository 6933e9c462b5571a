import { z } from 'zod';
import { secretSchema } from '../port/grant.js';

const MAX_NAMED_LOGINS = 50;

export const settingsSchema = z.object({
  /** Plain v5 passes unified campaigns off as text campaigns. */
  YANDEX_DIRECT_API_VERSION: z
    .string()
    .regex(/^v\d+$/, 'must be a version such as v501')
    .default('v501'),
});

export type Settings = z.infer<typeof settingsSchema>;

const loginSchema = z
  .string()
  .trim()
  .regex(/^[\w.-]{1,255}$/, 'must be the login that Yandex Direct shows, not an e-mail address');

export const credentialsSchema = z
  .strictObject({
    accessToken: secretSchema
      .regex(/^[!-~]+$/, 'must be the token alone, with no spaces')
      .optional(),
    clientId: secretSchema.optional(),
    clientSecret: secretSchema.optional(),
    refreshToken: secretSchema.optional(),
    /** Accounts that the user only represents, which Yandex does not list. */
    logins: z.array(loginSchema).max(MAX_NAMED_LOGINS).optional(),
  })
  .refine(
    ({ accessToken, clientId, clientSecret, refreshToken }) =>
      [clientId, clientSecret, refreshToken].filter(Boolean).length === (accessToken ? 0 : 3),
    'give either accessToken alone, or all of clientId, clientSecret and refreshToken',
  );

export type YandexCredentials = z.infer<typeof credentialsSchema>;
