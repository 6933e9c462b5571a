import { z } from 'zod';
import { Refusal, RefusalError } from '#libs/kernel';
import type { Grant } from '../port/platform.js';

export interface GoogleAdsOptions {
  /** The major version, such as "v26". Google retires each after about a year. */
  readonly apiVersion: string;
  readonly apiUrl?: string;
  readonly tokenUrl?: string;
  /** Google no longer needs one. It is sent only where it is set. */
  readonly developerToken?: string;
}

const secretSchema = z.string().trim().min(1).max(2_048);

export const credentialsSchema = z.strictObject({
  clientId: secretSchema,
  clientSecret: secretSchema,
  refreshToken: secretSchema,
});

/** Where one grant's requests go, and as whom. */
export interface Endpoints {
  readonly versionUrl: string;
  readonly tokenUrl: string;
  readonly credentials: z.infer<typeof credentialsSchema>;
  readonly developerToken?: string;
}

const under = (base: string, path: string): string => `${base.replace(/\/+$/, '')}/${path}`;

export function endpointsFor(
  grant: Grant,
  options: GoogleAdsOptions,
  sandboxUrl?: string,
): Endpoints {
  if (!grant.sandbox) {
    return {
      versionUrl: under(options.apiUrl ?? 'https://googleads.googleapis.com', options.apiVersion),
      tokenUrl: options.tokenUrl ?? 'https://oauth2.googleapis.com/token',
      credentials: credentialsSchema.parse(grant.credentials),
      developerToken: options.developerToken,
    };
  }
  if (!sandboxUrl) {
    throw new RefusalError(
      new Refusal(
        409,
        'sandbox_unavailable',
        'This server has no sandbox. Ask its operator to set SANDBOX_URL.',
      ),
    );
  }
  return {
    versionUrl: under(sandboxUrl, `google_ads/${options.apiVersion}`),
    tokenUrl: under(sandboxUrl, 'google_ads/token'),
    credentials: {
      clientId: 'sandbox-client',
      clientSecret: 'sandbox-secret',
      refreshToken: `sandbox-${grant.tenantId}`,
    },
  };
}
