import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { cleanText, SECOND_MS } from '#libs/kernel';
import type { Destination, PeopleAdapter, Prepared } from '../channels/adapter.js';
import type { Message } from '../messages/message.js';
import { NotificationsOptions } from '../notifications.options.js';
import { BotApi, TelegramError, UPDATE_KINDS } from './bot-api.js';
import { telegramMessage } from './telegram-message.rules.js';
import { type Chat, nameOf } from './update.js';

export const botTokenSchema = z
  .string()
  .trim()
  .regex(/^\d{1,20}:[\w-]{20,100}$/, 'must be the token that @BotFather gave, such as 123456:ABC…');

export const telegramInput = z.strictObject({
  botToken: botTokenSchema,
  chatId: z
    .string()
    .trim()
    .regex(/^(-?\d{1,16}|@\w{4,64})$/, 'must be a number such as -1001234567890, or @name'),
  mode: z
    .enum(['polling', 'webhook'])
    .default('polling')
    .describe('Polling needs no public address.'),
});
type Input = z.infer<typeof telegramInput>;

export interface TelegramSettings {
  readonly botToken: string;
  readonly botName: string;
  readonly chatId: number;
  /** Absent while the bot is polled. */
  readonly webhookSecret?: string;
}
type To = Destination<TelegramSettings>;

interface Sent {
  readonly message_id: number;
  readonly chat: Chat;
}

export const botOf = (botId: number): string => `telegram:${botId}`;
export const refOf = ({ chat, message_id }: Sent): string => `${chat.id}/${message_id}`;

@Injectable()
export class TelegramAdapter implements PeopleAdapter<Input, TelegramSettings> {
  readonly mostAtOnce = 5;
  // A bot may post 20 messages a minute in a group.
  readonly quietMs = 3 * SECOND_MS;

  constructor(
    private readonly api: BotApi,
    private readonly options: NotificationsOptions,
  ) {}

  async prepare({ botToken, chatId, mode }: Input): Promise<Prepared<TelegramSettings>> {
    const bot = await this.api.call<{ id: number; username: string }>(botToken, 'getMe');
    const chat = await this.api.call<Chat>(botToken, 'getChat', { chat_id: chatId });
    const webhookSecret = mode === 'webhook' ? randomBytes(32).toString('hex') : undefined;
    return {
      settings: { botToken, botName: bot.username, chatId: chat.id, webhookSecret },
      target: cleanText(`@${bot.username} → ${nameOf(chat)}`),
      bot: botOf(bot.id),
      isPolled: mode === 'polling',
    };
  }

  async open({ id, settings: { botToken, webhookSecret } }: To): Promise<void> {
    // Telegram gives a bot's updates either to its webhook or to a poller.
    if (!webhookSecret) return this.api.call(botToken, 'deleteWebhook');
    await this.api.call(botToken, 'setWebhook', {
      url: `${this.options.publicUrl}/v1/webhooks/telegram/${id}`,
      secret_token: webhookSecret,
      allowed_updates: UPDATE_KINDS,
    });
  }

  async close({ settings: { botToken, webhookSecret } }: To): Promise<void> {
    if (webhookSecret) await this.api.call(botToken, 'deleteWebhook');
  }

  linking({ settings }: To, code: string): { command: string; url: string } {
    return { command: `/start ${code}`, url: `https://t.me/${settings.botName}?start=${code}` };
  }

  async post({ settings }: To, message: Message, signal: AbortSignal): Promise<{ ref: string }> {
    const send = (chat_id: number): Promise<Sent> =>
      this.api.call(
        settings.botToken,
        'sendMessage',
        { chat_id, ...telegramMessage(message) },
        { signal },
      );
    const sent = await send(settings.chatId).catch((error: unknown) => {
      if (error instanceof TelegramError && error.movedToChatId) return send(error.movedToChatId);
      throw error;
    });
    return { ref: refOf(sent) };
  }

  async edit({ settings }: To, ref: string, message: Message, signal: AbortSignal): Promise<void> {
    const [chat_id, message_id] = ref.split('/').map(Number);
    const body = { chat_id, message_id, ...telegramMessage(message) };
    await this.api
      .call(settings.botToken, 'editMessageText', body, { signal })
      .catch((error: unknown) => {
        const isMoot =
          error instanceof TelegramError &&
          (error.movedToChatId || /is not modified|to edit not found/.test(error.message));
        if (!isMoot) throw error;
      });
  }
}
