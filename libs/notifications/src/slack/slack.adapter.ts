import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { cleanText, SECOND_MS } from '#libs/kernel';
import {
  ChannelError,
  type Destination,
  type PeopleAdapter,
  type Prepared,
} from '../channels/adapter.js';
import { postJson } from '../chat/chat-service.js';
import type { Message } from '../messages/message.js';
import { NotificationsOptions } from '../notifications.options.js';
import { slackMessage } from './slack-message.rules.js';

export const slackInput = z.strictObject({
  botToken: z
    .string()
    .trim()
    .regex(/^xoxb-[\w-]{10,250}$/, 'must be the Bot User OAuth Token, which starts with xoxb-'),
  signingSecret: z
    .string()
    .trim()
    .regex(/^\w{16,128}$/, "must be the Signing Secret on the app's Basic Information page"),
  chatId: z
    .string()
    .trim()
    .regex(
      /^[CGD][A-Z0-9]{6,20}$/,
      "must be the ID in the Slack channel's details, such as C0123456789",
    ),
});
export type SlackSettings = z.infer<typeof slackInput>;
type To = Destination<SlackSettings>;

const ABOUT_THE_MESSAGE = /^(invalid_blocks|msg_|cant_update_message|edit_window_closed)/;

@Injectable()
export class SlackAdapter implements PeopleAdapter<SlackSettings, SlackSettings> {
  readonly mostAtOnce = 5;
  readonly quietMs = 3 * SECOND_MS;

  constructor(private readonly options: NotificationsOptions) {}

  async prepare({
    botToken,
    signingSecret,
    chatId,
  }: SlackSettings): Promise<Prepared<SlackSettings>> {
    const settings = { botToken, signingSecret, chatId };
    const { team, team_id, bot_id } = await this.call(settings, 'auth.test', {});
    return {
      settings,
      target: cleanText(`${team} → ${chatId}`),
      bot: `slack:${team_id}:${bot_id}`,
    };
  }

  requestUrl(channelId: string): string {
    return `${this.options.publicUrl}/v1/webhooks/slack/${channelId}`;
  }

  linking(_to: To, code: string): { command: string } {
    return { command: `/countersign link ${code}` };
  }

  async post({ settings }: To, message: Message, signal: AbortSignal): Promise<{ ref: string }> {
    const body = {
      channel: settings.chatId,
      ...slackMessage(message),
      unfurl_links: false,
      unfurl_media: false,
    };
    const { channel, ts } = await this.call(settings, 'chat.postMessage', body, signal);
    return { ref: `${channel}/${ts}` };
  }

  async edit({ settings }: To, ref: string, message: Message, signal: AbortSignal): Promise<void> {
    const [channel, ts] = ref.split('/');
    const body = { channel, ts, ...slackMessage(message) };
    await this.call(settings, 'chat.update', body, signal).catch((error: Error) => {
      if (!error.message.endsWith('message_not_found')) throw error;
    });
  }

  /** Only that person sees it. */
  async whisper({ settings }: To, channel: string, user: string, text: string): Promise<void> {
    await this.call(settings, 'chat.postEphemeral', { channel, user, text });
  }

  private async call(
    { botToken: token }: SlackSettings,
    method: string,
    body: object,
    signal?: AbortSignal,
  ): Promise<Record<string, string>> {
    const url = `${this.options.settings['SLACK_BASE_URL'] as string}/api/${method}`;
    const { response, reply } = await postJson('Slack', url, body, { signal, token });
    if (reply['ok'] === true) return reply as Record<string, string>;
    const error =
      typeof reply['error'] === 'string' ? reply['error'] : `status ${response.statusCode}`;
    const advice = error === 'not_in_channel' ? 'Invite the app to the channel. ' : '';
    throw new ChannelError(`${advice}Slack answered: ${error}`, {
      isFinal: ABOUT_THE_MESSAGE.test(error),
      retryAfterSeconds: Number(response.headers['retry-after'] ?? 0),
    });
  }
}
