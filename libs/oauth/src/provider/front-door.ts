import { Logger } from '@nestjs/common';
import type { KoaContextWithOIDC as Context } from 'oidc-provider';
import { PRIVATE_HEADERS } from '#libs/http';
import type { Limit } from '#libs/identity';
import { SCOPE } from '../resource.js';
import type { ProviderParts } from './parts.js';

export const ROUTES = {
  authorization: '/oauth/authorize',
  registration: '/oauth/register',
  token: '/oauth/token',
  revocation: '/oauth/revoke',
  jwks: '/oauth/jwks',
};

// A hosted client's users share its addresses, so the last two are generous.
const MAX_REQUESTS = { register: 100, authorize: 300, token: 5_000, revoke: 1_000 };

const HONOURED = /^(client_id|redirect_uri|response_type|state|resource|code_challenge(_method)?)$/;

/** Whatever scope a client names, it gets the same: a consent page, and then tokens that it can renew. */
function narrowRequest({ query }: Context): Context['query'] {
  const honoured = Object.entries(query).filter(([name]) => HONOURED.test(name));
  return { ...Object.fromEntries(honoured), scope: `${SCOPE} offline_access`, prompt: 'consent' };
}

/** Only the code goes into the address, so that nobody can make the page say words of their own. */
export function showError(ctx: Context, publicUrl: string, code: string, why?: string): void {
  new Logger('OAuth').log({ msg: 'A request to connect was refused', code, why });
  ctx.status = 303;
  ctx.redirect(`${publicUrl}/app/authorize?error=${encodeURIComponent(code)}`);
}

/** What happens before and after the library sees a request. */
export function frontDoor({ options: { publicUrl }, throttle }: ProviderParts) {
  const limits: Record<string, Limit> = {
    [ROUTES.registration]: throttle.limit('oauth-register', MAX_REQUESTS.register),
    [ROUTES.authorization]: throttle.limit('oauth-authorize', MAX_REQUESTS.authorize),
    [ROUTES.token]: throttle.limit('oauth-token', MAX_REQUESTS.token),
    [ROUTES.revocation]: throttle.limit('oauth-revoke', MAX_REQUESTS.revoke),
  };
  return async (ctx: Context, next: () => Promise<unknown>): Promise<void> => {
    ctx.set(PRIVATE_HEADERS);
    // The library's router ignores case and a trailing slash.
    const path = ctx.path.toLowerCase().replace(/\/$/, '');
    const isAuthorization = path === ROUTES.authorization;
    const refusal = await limits[path]?.take(ctx.ip);
    if (refusal && isAuthorization) return showError(ctx, publicUrl, refusal.code);
    if (refusal) {
      ctx.status = refusal.status;
      ctx.set('retry-after', String(refusal.retryAfterSeconds));
      ctx.body = { error: 'temporarily_unavailable', error_description: refusal.message };
      return;
    }
    if (isAuthorization) ctx.query = narrowRequest(ctx);
    await next();
    if (path.startsWith('/.well-known/') && ctx.status === 200) {
      const offered = { scopes_supported: [SCOPE], response_modes_supported: ['query'] };
      ctx.body = { ...(ctx.body as object), ...offered };
    }
    // Anyone can register an address, so no browser is sent to one before a member has seen it.
    const onward = isAuthorization && URL.parse(ctx.response.get('location') ?? '');
    if (onward && !ctx.oidc.entities.Interaction && !onward.href.startsWith(`${publicUrl}/app/`)) {
      const told = (name: string): string => onward.searchParams.get(name) ?? 'invalid_request';
      showError(ctx, publicUrl, told('error'), told('error_description'));
    }
  };
}
