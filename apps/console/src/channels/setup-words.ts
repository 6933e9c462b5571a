import { defineWords } from '../i18n/words';

export const useSetupWords = defineWords({
  en: {
    botToken: 'Bot token',
    telegramTokenHint: 'Send /newbot to @BotFather. Use a bot that does nothing else.',
    chat: 'Chat',
    chatId: 'Chat ID',
    chatHint: 'Add the bot to a group, or write to it. Its chats can then be found.',
    findChats: 'Find the bot’s chats',
    noChats: 'The bot has heard from no chat yet. Send it /start there, and look again.',
    webhookMode: 'Receive presses by webhook',
    webhookModeHint: 'Needs a public HTTPS address. Otherwise the server polls Telegram.',
    requestUrlHint:
      'In the Slack app, set this as the Request URL of Interactivity and of a slash command /countersign.',
    recipients: 'Recipients',
    secret: 'Signing secret',
    secretHint:
      'Verify each request with it, using any Standard Webhooks library. It is shown only now.',
  },
  ru: {
    botToken: 'Токен бота',
    telegramTokenHint: 'Отправьте /newbot боту @BotFather. Нужен бот, не занятый ничем другим.',
    chat: 'Чат',
    chatId: 'ID чата',
    chatHint: 'Добавьте бота в группу или напишите ему. После этого его чаты можно найти.',
    findChats: 'Найти чаты бота',
    noChats: 'Боту ещё не писали. Отправьте ему /start в нужном чате и повторите поиск.',
    webhookMode: 'Получать нажатия через вебхук',
    webhookModeHint: 'Нужен публичный адрес HTTPS. Иначе сервер сам опрашивает Telegram.',
    requestUrlHint:
      'В приложении Slack укажите этот адрес как Request URL для Interactivity и для команды /countersign.',
    recipients: 'Получатели',
    secret: 'Секрет подписи',
    secretHint:
      'Проверяйте им каждый запрос с помощью любой библиотеки Standard Webhooks. Он показывается только сейчас.',
  },
});
