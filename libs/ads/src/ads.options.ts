import { z } from 'zod';
import { httpUrlSchema } from '#libs/kernel';
import { PLATFORMS } from './registry.js';

export const settingName = (platformId: string, name: string): string =>
  `${platformId.toUpperCase()}_${name}`;

/** Every platform's environment variables, for the server to validate with its own. */
export const adSettings: z.ZodRawShape = Object.fromEntries(
  PLATFORMS.flatMap(({ id, settingsSchema }) => [
    [settingName(id, 'BASE_URL'), httpUrlSchema.optional()],
    [settingName(id, 'CLIENT_ID'), z.string().optional()],
    [settingName(id, 'CLIENT_SECRET'), z.string().optional()],
    ...Object.entries(settingsSchema.shape),
  ]),
);

export abstract class AdsOptions {
  /** Where people reach the service, with no trailing slash. */
  abstract readonly publicUrl: string;
  /** Where the emulators listen. Without it there are no sandbox accounts. */
  abstract readonly sandboxUrl?: string;
  abstract readonly allowRealConnections: boolean;
  /** The validated `adSettings`. */
  abstract readonly settings: Readonly<Record<string, unknown>>;
}
