import { z } from 'zod';
import { type Grant, secretSchema } from '../port/grant.js';
import type { PlatformDefinition } from '../port/platform.js';
import { PlatformWire } from '../transport/platform-wire.js';
import { GoogleAdsAccountClient } from './account-client.js';
import { GoogleAdsApi } from './api.js';
import { googleDialect } from './dialect.js';
import { discover } from './discover.js';
import { refusals } from './errors.js';
import { googleConsent, SANDBOX_CLIENT } from './oauth.js';
import { type Settings, settingsSchema } from './settings.js';

const PARALLEL_READS_PER_ACCOUNT = 8;

export const googleAds: PlatformDefinition<Settings> = {
  id: 'google_ads',
  title: 'Google Ads',
  russianTitle: 'Google Реклама',
  connecting: {
    needs: {
      en: 'You need a web OAuth client in a Cloud project with Google Ads API access.',
      ru: 'Нужен веб-клиент OAuth в проекте Google Cloud с доступом к Google Ads API.',
    },
    ways: ['ownConsent', 'refreshToken'],
  },
  settingsSchema,
  credentialsSchema: z.strictObject({
    clientId: secretSchema,
    clientSecret: secretSchema,
    refreshToken: secretSchema,
  }),
  dialect: googleDialect,
  maxGoals: 50,
  sandboxCredentials: (tenantId) => ({ ...SANDBOX_CLIENT, refreshToken: `sandbox-${tenantId}` }),
  create(settings, pauses) {
    const wire = new PlatformWire(refusals, PARALLEL_READS_PER_ACCOUNT, pauses);
    const apiFor = (grant: Grant): GoogleAdsApi => new GoogleAdsApi(wire, grant, settings);
    return {
      consent: googleConsent(wire.transport),
      discover: (grant) => discover(apiFor(grant)),
      open: (grant, account) => new GoogleAdsAccountClient(apiFor(grant), account),
      close: () => wire.transport.close(),
    };
  },
};
