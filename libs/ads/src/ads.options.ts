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

/** Refines `adSettings`: half of an OAuth client would fail only once a tenant tried it. */
export function requireWholeClients(
  settings: Readonly<Record<string, unknown>>,
  context: z.RefinementCtx,
): void {
  for (const { id } of PLATFORMS) {
    const pair = [settingName(id, 'CLIENT_ID'), settingName(id, 'CLIENT_SECRET')];
    const given = pair.find((name) => settings[name] !== undefined);
    const missing = pair.find((name) => settings[name] === undefined);
    if (given && missing) {
      context.addIssue({ code: 'custom', path: [missing], message: `is required with ${given}` });
    }
  }
}

export abstract class AdsOptions {
  /** Where people reach the service, with no trailing slash. */
  abstract readonly publicUrl: string;
  /** Where the emulators listen. */
  abstract readonly sandboxUrl: string;
  abstract readonly allowRealConnections: boolean;
  /** The validated `adSettings`. */
  abstract readonly settings: Readonly<Record<string, unknown>>;
}
