import { httpUrlSchema, untranslated } from '#libs/kernel';
import type { ChannelDefinition } from '../channels/definition.js';
import { SlackAdapter, slackInput } from './slack.adapter.js';
import { SlackController } from './slack.controller.js';

export const slack: ChannelDefinition = {
  kind: 'slack',
  title: untranslated('Slack'),
  hint: {
    en: 'Cards with buttons, from your own Slack app',
    ru: 'Карточки с кнопками от вашего приложения Slack',
  },
  readers: 'chat',
  fields: [
    {
      name: 'botToken',
      label: { en: 'Bot token', ru: 'Токен бота' },
      hint: {
        en: 'From OAuth & Permissions, with the scopes chat:write and commands.',
        ru: 'Из раздела OAuth & Permissions, с правами chat:write и commands.',
      },
      placeholder: 'xoxb-…',
    },
    {
      name: 'signingSecret',
      label: untranslated('Signing Secret'),
      hint: {
        en: 'From the app’s Basic Information.',
        ru: 'Из раздела Basic Information приложения.',
      },
    },
    {
      name: 'chatId',
      label: { en: 'Channel ID', ru: 'ID канала' },
      hint: {
        en: 'At the bottom of the channel’s details. Invite the app to the channel.',
        ru: 'Внизу сведений о канале. Пригласите приложение в канал.',
      },
      placeholder: 'C0123456789',
    },
  ],
  input: slackInput,
  adapter: SlackAdapter,
  settings: { SLACK_BASE_URL: httpUrlSchema.default('https://slack.com') },
  controllers: [SlackController],
};
