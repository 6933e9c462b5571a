import { httpUrlSchema, untranslated } from '#libs/kernel';
import type { ChannelDefinition } from '../channels/definition.js';
import { BotApi } from './bot-api.js';
import { TelegramUpdates } from './telegram-updates.js';
import { TelegramAdapter, telegramInput } from './telegram.adapter.js';
import { TelegramController } from './telegram.controller.js';
import { TelegramPoller } from './telegram.poller.js';

export const telegram: ChannelDefinition = {
  kind: 'telegram',
  title: untranslated('Telegram'),
  hint: { en: 'Cards with buttons, from your own bot', ru: 'Карточки с кнопками от вашего бота' },
  readers: 'chat',
  // The console has a form of its own, which finds the bot's chats.
  fields: [],
  input: telegramInput,
  adapter: TelegramAdapter,
  settings: { TELEGRAM_BASE_URL: httpUrlSchema.default('https://api.telegram.org') },
  providers: [BotApi, TelegramUpdates, TelegramPoller],
  controllers: [TelegramController],
};
