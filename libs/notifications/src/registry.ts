import type { z } from 'zod';
import type { ChannelDefinition } from './channels/definition.js';
import { email } from './email/email.channel.js';
import { redisStream } from './redis-stream/redis-stream.channel.js';
import { slack } from './slack/slack.channel.js';
import { telegram } from './telegram/telegram.channel.js';
import { webhook } from './webhook/webhook.channel.js';

/** A new kind of channel is its folder and its place here: see docs/extending.md. */
export const CHANNELS: readonly ChannelDefinition[] = [
  telegram,
  slack,
  email,
  webhook,
  redisStream,
];

/** Every channel's environment variables, for the server to validate with its own. */
export const notificationSettings: z.ZodRawShape = Object.fromEntries(
  CHANNELS.flatMap(({ settings = {} }) => Object.entries(settings)),
);
