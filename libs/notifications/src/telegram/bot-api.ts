import { Injectable } from '@nestjs/common';
import { ChannelError } from '../channels/adapter.js';
import { type CallOptions, postJson } from '../chat/chat-service.js';
import { NotificationsOptions } from '../notifications.options.js';

export const UPDATE_KINDS = ['message', 'callback_query'];

export class TelegramError extends ChannelError {
  constructor(
    description: string,
    advice: ChannelError['advice'],
    /** A group gets a new id when it becomes a supergroup. */
    readonly movedToChatId?: number,
  ) {
    super(`Telegram answered: ${description}`, advice);
  }
}

@Injectable()
export class BotApi {
  constructor(private readonly options: NotificationsOptions) {}

  async call<Result>(
    botToken: string,
    method: string,
    body: object = {},
    options: CallOptions = {},
  ): Promise<Result> {
    const url = `${this.options.settings['TELEGRAM_BASE_URL'] as string}/bot${botToken}/${method}`;
    const { response, reply } = await postJson('Telegram', url, body, options);
    if (reply['ok'] === true) return reply['result'] as Result;
    const { description = `status ${response.statusCode}`, parameters } = reply as {
      description?: string;
      parameters?: { retry_after?: number; migrate_to_chat_id?: number };
    };
    // Trouble with the chat can be mended. Any other bad request is about this message.
    const isFinal = response.statusCode === 400 && !/chat|rights/i.test(description);
    const advice = { isFinal, retryAfterSeconds: parameters?.retry_after };
    throw new TelegramError(description, advice, parameters?.migrate_to_chat_id);
  }
}
