import { z } from 'zod';
import type { JsonObject } from '#libs/kernel';

export const secretSchema = z.string().trim().min(1).max(2_048);

export type OAuthClient = { readonly clientId: string; readonly clientSecret: string };

/** What a person gave when connecting. It never changes; tokens that do are in the `TokenKeeper`. */
export type Credentials = JsonObject & Partial<OAuthClient>;

export type TokenSet = {
  readonly accessToken: string;
  readonly refreshToken?: string;
  /** From then on it is renewed before use. If that fails in passing, it serves until it expires. */
  readonly renewAtMs: number;
  readonly expiresAtMs: number;
};

/** Throws a `RefusalError`, whose code is `reconnect_needed` only if the grant is dead for good. */
export type RenewToken = (stored: TokenSet | undefined) => Promise<TokenSet>;

/** The slot of the connected user's own token, and of the one that consent gives. */
export const MAIN_SLOT = 'main';

/** Keeps a connection's tokens. An agency may need one slot for each client. */
export interface TokenKeeper {
  /** Calls `renew` only when there is no usable token, and on one node at a time. */
  get(slot: string, renew: RenewToken): Promise<string>;
  /** The platform refused this token. The next `get` takes another node's newer one, or renews. */
  refused(slot: string, accessToken: string): void;
}

/** One connection's way in. */
export interface Grant {
  /** Tells connections apart, for limits and caches. */
  readonly id: string;
  /** Stands in for all of the platform's hosts, as the sandbox does. It has no trailing slash. */
  readonly baseUrl?: string;
  readonly credentials: Credentials;
  readonly tokens: TokenKeeper;
}

interface ConsentStep {
  readonly baseUrl?: string;
  readonly client: OAuthClient;
  readonly redirectUri: string;
}

/** The platform's OAuth code flow. One without PKCE ignores the challenge and the verifier. */
export interface Consent {
  url(step: ConsentStep & { readonly state: string; readonly codeChallenge: string }): string;
  /** Afterwards the connection's credentials are the client alone, and this is its main token. */
  exchange(
    step: ConsentStep & { readonly code: string; readonly codeVerifier: string },
  ): Promise<TokenSet>;
}
