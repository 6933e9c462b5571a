import { z } from 'zod';
import type { PlatformDefinition } from '../port/platform.js';
import { PlatformWire } from '../transport/platform-wire.js';
import { openAccount } from './account-client.js';
import { VkApi } from './api.js';
import { refusals, TITLE } from './errors.js';
import { Links } from './links.js';
import { credentialsSchema, vkConsent } from './oauth.js';
import { Currencies, discover } from './user.js';

// For each account and method. VK publishes no limits, and some allow only a few calls a second.
const MAX_PARALLEL_READS = 3;

export const vkAds: PlatformDefinition = {
  id: 'vk_ads',
  title: TITLE,
  russianTitle: 'VK Реклама',
  connecting: {
    needs: {
      en: 'Ask for API access in the VK Ads settings. Only apps that VK has approved can use sign-in.',
      ru: 'Запросите доступ к API в настройках VK Рекламы. Вход доступен только приложениям, которые одобрил VK.',
    },
    ways: ['keys', 'ownConsent'],
  },
  settingsSchema: z.object({}),
  credentialsSchema,
  maxGoals: 0,
  sandboxCredentials: (tenantId) =>
    credentialsSchema.parse({ clientId: `sandbox-${tenantId}`, clientSecret: 'sandbox-secret' }),
  create(_settings, pauses) {
    const wire = new PlatformWire(refusals, MAX_PARALLEL_READS, pauses);
    const links = new Links();
    const currencies = new Currencies();
    return {
      consent: vkConsent(wire.transport),
      discover: (grant) => discover(new VkApi(wire, grant)),
      open: (grant, account) =>
        openAccount(
          new VkApi(wire, grant, account.managerId && account.externalId),
          links,
          currencies,
          account,
        ),
      close: () => wire.transport.close(),
    };
  },
};
