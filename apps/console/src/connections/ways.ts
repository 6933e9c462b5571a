import type { Got, Schemas } from '../api/client';

export type Platform = Schemas['AdAccount']['platform'];
export type Secret = 'clientId' | 'clientSecret' | 'refreshToken' | 'accessToken';

const CLIENT = ['clientId', 'clientSecret'] as const;

/** What a person types for each way to connect. */
export const SECRETS = {
  consent: [],
  ownConsent: CLIENT,
  refreshToken: [...CLIENT, 'refreshToken'],
  accessToken: ['accessToken'],
  keys: CLIENT,
  sandbox: [],
} as const satisfies Record<string, readonly Secret[]>;

export type Way = keyof typeof SECRETS;

export function waysTo(
  { id, ways, hasSandbox }: Schemas['PlatformOffer'],
  offered: Got<'/v1/connections/options'>,
): Way[] {
  const sandbox: Way[] = hasSandbox ? ['sandbox'] : [];
  if (!offered.allowsRealAccounts) return sandbox;
  const operators: Way[] = offered.platformsWithClient.includes(id as Platform) ? ['consent'] : [];
  return [...operators, ...Array.from(ways), ...sandbox];
}
