import type { AdPlatform, Grant } from '../port/platform.js';
import { HttpTransport } from '../transport/http-transport.js';
import { AccessTokens } from './access-tokens.js';
import { GoogleAdsAccountClient } from './account-client.js';
import { GoogleAdsApi } from './api.js';
import { discover } from './discover.js';
import { credentialsSchema, endpointsFor, type GoogleAdsOptions } from './endpoints.js';

export function googleAds(options: GoogleAdsOptions, sandboxUrl?: string): AdPlatform {
  const transport = new HttpTransport();
  const tokens = new AccessTokens(transport);
  const apiFor = (grant: Grant): GoogleAdsApi =>
    new GoogleAdsApi(transport, tokens, endpointsFor(grant, options, sandboxUrl));
  return {
    id: 'google_ads',
    credentialsSchema,
    discover: async (grant) => discover(apiFor(grant)),
    open: (grant, account) => new GoogleAdsAccountClient(apiFor(grant), account),
    close: () => transport.close(),
  };
}
