import { createHmac } from 'node:crypto';
import { Controller, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { Clock, invalidInput, MINUTE_MS, orThrow, RefusalError, SECOND_MS } from '#libs/kernel';
import type { Destination } from '../channels/adapter.js';
import { ChannelRows } from '../channels/channel-rows.js';
import { NO_CHANNEL } from '../channels/channel.rules.js';
import { ChatDesk } from '../chat/chat-desk.js';
import { isSameSecret, UNVERIFIED } from '../chat/chat-service.js';
import { SlackAdapter, type SlackSettings } from './slack.adapter.js';

const OLDEST_REQUEST_MS = 5 * MINUTE_MS;

const slackId = z.string().regex(/^[\w.]{1,100}$/);
const pressSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: slackId }),
  channel: z.object({ id: slackId }),
  message: z.object({ ts: slackId }),
  actions: z.tuple([z.object({ value: z.string(), action_ts: slackId })]),
});
const commandSchema = z.object({ user_id: slackId, user_name: z.string(), text: z.string() });
const answerSchema = z.object({
  response_type: z.literal('ephemeral').optional(),
  text: z.string().optional(),
});

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new RefusalError(invalidInput('payload: must be valid JSON'));
  }
}

@Controller('v1/webhooks/slack')
export class SlackController {
  constructor(
    private readonly rows: ChannelRows,
    private readonly desk: ChatDesk,
    private readonly slack: SlackAdapter,
    private readonly clock: Clock,
  ) {}

  @Post(':id')
  @Endpoint({
    access: 'public',
    takesForm: true,
    summary: "Slack's signed button presses and slash commands",
    response: answerSchema,
  })
  async receive(
    @IdParam() id: string,
    @Req() request: FastifyRequest,
  ): Promise<z.infer<typeof answerSchema>> {
    const from = orThrow((await this.rows.open<SlackSettings>(id, 'slack')) ?? NO_CHANNEL);
    const form = Object.fromEntries(new URLSearchParams(request.rawBody));
    // Slack's check of the certificate is not signed.
    if (form['ssl_check'] === '1') return {};
    if (!this.isSigned(request, from.settings)) throw new RefusalError(UNVERIFIED);
    if (form['payload']) return this.press(from, parseJson(form['payload'])).then(() => ({}));
    const command = commandSchema.safeParse(form).data;
    if (!command) return {};
    const code = /[0-9a-f]{64}/.exec(command.text)?.[0] ?? '';
    const user = { id: command.user_id, name: command.user_name };
    return { response_type: 'ephemeral', text: await this.desk.link(from, code, user) };
  }

  private isSigned(
    { headers, rawBody }: FastifyRequest,
    { signingSecret }: SlackSettings,
  ): boolean {
    const timestamp = String(headers['x-slack-request-timestamp']);
    const isFresh =
      Math.abs(this.clock.nowMs() - Number(timestamp) * SECOND_MS) <= OLDEST_REQUEST_MS;
    const digest = createHmac('sha256', signingSecret)
      .update(`v0:${timestamp}:${rawBody}`)
      .digest('hex');
    return isFresh && isSameSecret(headers['x-slack-signature'], `v0=${digest}`);
  }

  private async press(from: Destination<SlackSettings>, payload: unknown): Promise<void> {
    const press = pressSchema.safeParse(payload).data;
    if (!press) return;
    const { user, channel, message, actions } = press;
    const text = await this.desk.press(from, {
      id: `${user.id}/${actions[0].action_ts}`,
      user: { id: user.id, name: '' },
      messageRef: `${channel.id}/${message.ts}`,
      value: actions[0].value,
    });
    // Slack waits only three seconds for the acknowledgement.
    void this.slack.whisper(from, channel.id, user.id, text).catch(() => undefined);
  }
}
