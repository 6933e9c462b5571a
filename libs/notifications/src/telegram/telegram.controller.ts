import { Body, Controller, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { cleanText, orThrow, RefusalError } from '#libs/kernel';
import { ChannelRows } from '../channels/channel-rows.js';
import { NO_CHANNEL } from '../channels/channel.rules.js';
import { asRefusal, BOT_IN_USE } from '../channels/channels.js';
import { isSameSecret, UNVERIFIED } from '../chat/chat-service.js';
import { BotApi } from './bot-api.js';
import { TelegramUpdates } from './telegram-updates.js';
import { botOf, botTokenSchema, type TelegramSettings } from './telegram.adapter.js';
import { type Chat, nameOf } from './update.js';

const botSchema = z.strictObject({ botToken: botTokenSchema });
const chatsSchema = z.object({ items: z.array(z.object({ id: z.string(), name: z.string() })) });

@Controller('v1')
export class TelegramController {
  constructor(
    private readonly rows: ChannelRows,
    private readonly api: BotApi,
    private readonly updates: TelegramUpdates,
  ) {}

  @Post('channels/telegram-chats')
  @Endpoint({
    access: 'manage_channels',
    summary: 'Find the chats that a new bot has heard from, since Telegram does not show their ids',
    response: chatsSchema,
  })
  async chats(
    @Body({ schema: botSchema }) { botToken }: z.infer<typeof botSchema>,
  ): Promise<z.infer<typeof chatsSchema>> {
    const bot = await this.api.call<{ id: number }>(botToken, 'getMe').catch(asRefusal);
    if (await this.rows.hasBot(botOf(bot.id))) throw new RefusalError(BOT_IN_USE);
    const updates = await this.api
      .call<Record<string, { chat?: Chat }>[]>(botToken, 'getUpdates', { allowed_updates: [] })
      .catch(asRefusal);
    const chats = updates.flatMap((update) =>
      Object.values(update).flatMap(({ chat }) => chat ?? []),
    );
    const names = new Map(chats.map((chat) => [String(chat.id), cleanText(nameOf(chat))]));
    return { items: [...names].map(([id, name]) => ({ id, name })) };
  }

  @Post('webhooks/telegram/:id')
  @Endpoint({ access: 'public', summary: "Telegram's updates, with the channel's secret token" })
  async receive(@IdParam() id: string, @Req() request: FastifyRequest): Promise<void> {
    const from = orThrow((await this.rows.open<TelegramSettings>(id, 'telegram')) ?? NO_CHANNEL);
    const secret = from.settings.webhookSecret;
    const given = request.headers['x-telegram-bot-api-secret-token'];
    if (!secret || !isSameSecret(given, secret)) throw new RefusalError(UNVERIFIED);
    await this.updates.handle(from, request.body);
  }
}
