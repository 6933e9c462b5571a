import type { PlatformDefinition } from '../port/platform.js';
import { PlatformWire } from '../transport/platform-wire.js';
import { YandexAccountClient } from './account-client.js';
import { AccountReader, KnownFacts } from './account-reader.js';
import { YandexApi } from './api.js';
import { yandexDialect } from './dialect.js';
import { discover } from './discover.js';
import { refusals, TITLE } from './errors.js';
import { yandexConsent } from './oauth.js';
import { Reports } from './reports.js';
import {
  credentialsSchema,
  type Settings,
  settingsSchema,
  type YandexCredentials,
} from './settings.js';

// Yandex allows an advertiser five requests at once. One is left for a write.
const MAX_PARALLEL_READS = 4;

export const yandexDirect: PlatformDefinition<Settings> = {
  id: 'yandex_direct',
  title: TITLE,
  russianTitle: 'Яндекс Директ',
  connecting: {
    needs: {
      en: 'You need a Yandex ID app with the right direct:api, and API access approved in Yandex Direct.',
      ru: 'Нужны приложение в Яндекс ID с правом direct:api и одобренная заявка на доступ к API Директа.',
    },
    ways: ['ownConsent', 'refreshToken', 'accessToken'],
    listField: {
      name: 'logins',
      label: {
        en: 'Logins that you represent (optional)',
        ru: 'Логины, где вы представитель (необязательно)',
      },
      hint: {
        en: 'Yandex does not list these. Separate them with commas or spaces.',
        ru: 'Яндекс их не перечисляет. Разделяйте запятыми или пробелами.',
      },
    },
  },
  settingsSchema,
  credentialsSchema,
  dialect: yandexDialect,
  maxGoals: 10,
  sandboxCredentials: (tenantId) => ({
    clientId: 'sandbox-client',
    clientSecret: 'sandbox-secret',
    refreshToken: `sandbox-${tenantId}`,
  }),
  create(settings, pauses) {
    const wire = new PlatformWire(refusals, MAX_PARALLEL_READS, pauses);
    const known = new KnownFacts();
    const reports = new Reports();
    return {
      consent: yandexConsent(wire.transport),
      discover(grant) {
        const { logins = [] } = grant.credentials as YandexCredentials;
        return discover(new YandexApi(wire, settings, grant), logins);
      },
      open(grant, { handle, currency }) {
        const api = new YandexApi(wire, settings, grant, handle);
        return new YandexAccountClient(new AccountReader(api, currency, known), reports);
      },
      close: () => wire.transport.close(),
    };
  },
};
