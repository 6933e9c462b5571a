import { z } from 'zod';
import { type Grant, secretSchema } from '../port/grant.js';
import type { PlatformDefinition } from '../port/platform.js';
import { HttpTransport } from '../transport/http-transport.js';
import { GoogleAdsAccountClient } from './account-client.js';
import { GoogleAdsApi } from './api.js';
import { discover } from './discover.js';
import { googleConsent } from './oauth.js';
import { type Settings, settingsSchema } from './settings.js';

export const googleAds: PlatformDefinition<Settings> = {
  id: 'google_ads',
  title: 'Google Ads',
  settingsSchema,
  credentialsSchema: z.strictObject({
    clientId: secretSchema,
    clientSecret: secretSchema,
    refreshToken: secretSchema,
  }),
  maxGoals: 50,
  sandboxCredentials: (tenantId) => ({
    clientId: 'sandbox-client',
    clientSecret: 'sandbox-secret',
    refreshToken: `sandbox-${tenantId}`,
  }),
  create(settings) {
    const transport = new HttpTransport();
    const apiFor = (grant: Grant): GoogleAdsApi => new GoogleAdsApi(transport, grant, settings);
    return {
      consent: googleConsent(transport),
      discover: (grant) => discover(apiFor(grant)),
      open: (grant, account) => new GoogleAdsAccountClient(apiFor(grant), account),
      close: () => transport.close(),
    };
  },
};
