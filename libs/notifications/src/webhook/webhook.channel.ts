import { untranslated } from '#libs/kernel';
import type { ChannelDefinition } from '../channels/definition.js';
import { WebhookAdapter, webhookInput } from './webhook.adapter.js';

export const webhook: ChannelDefinition = {
  kind: 'webhook',
  title: { en: 'Webhook', ru: 'Вебхук' },
  hint: { en: 'Signed JSON, posted to your system', ru: 'Подписанный JSON для вашей системы' },
  readers: 'programs',
  fields: [
    {
      name: 'url',
      label: untranslated('URL'),
      hint: {
        en: 'A public address. Redirects are not followed.',
        ru: 'Публичный адрес. Перенаправления не выполняются.',
      },
      placeholder: 'https://',
    },
  ],
  input: webhookInput,
  adapter: WebhookAdapter,
};
