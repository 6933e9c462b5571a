import { expect } from '@jest/globals';
import type { World } from '../support/world.js';

/** Asks the Google Ads emulator itself, as one of its users, so that the server has no say. */
export async function askGoogle(world: World, user: string, accountId: string, query: string) {
  const base = `${world.sandbox.url}/google_ads`;
  async function send(path: string, init: RequestInit) {
    const reply = await fetch(base + path, init);
    const body = await reply.json();
    expect(body).not.toHaveProperty('error');
    return body;
  }
  const { access_token: token } = await send('/token', {
    method: 'POST',
    body: new URLSearchParams({
      grant_type: 'refresh_token',
      client_id: 'sandbox-client',
      client_secret: 'sandbox-secret',
      refresh_token: `sandbox-${user}`,
    }),
  });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const { resourceNames } = await send('/v26/customers:listAccessibleCustomers', { headers });
  const { results = [] } = await send(
    `/v26/customers/${accountId.split(':')[1]}/googleAds:search`,
    {
      method: 'POST',
      headers: { ...headers, 'login-customer-id': resourceNames[0].split('/')[1] },
      body: JSON.stringify({ query }),
    },
  );
  return results;
}
