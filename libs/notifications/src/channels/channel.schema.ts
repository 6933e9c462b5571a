import { z } from 'zod';
import { clientIdsSchema, clientLimitSchema } from '#libs/identity';
import { emailInput } from '../email/email.adapter.js';
import { TOPICS } from '../notices/notice.js';
import { redisInput } from '../redis-stream/redis-stream.adapter.js';
import { slackInput } from '../slack/slack.adapter.js';
import { telegramInput } from '../telegram/telegram.adapter.js';
import { webhookInput } from '../webhook/webhook.adapter.js';
import { KINDS, LANGUAGES } from './channel.events.js';

const name = z.string().trim().min(1).max(100);
const language = z.enum(LANGUAGES);
const topics = z.array(z.enum(TOPICS)).max(TOPICS.length);

const common = {
  name,
  clientIds: clientIdsSchema,
  language: language.default('en'),
  topics: topics.optional().describe('By default all, without "decisions" if people read it.'),
};

export const newChannelSchema = z.discriminatedUnion('kind', [
  telegramInput.extend({ kind: z.literal('telegram'), ...common }),
  slackInput.extend({ kind: z.literal('slack'), ...common }),
  emailInput.extend({ kind: z.literal('email'), ...common }),
  webhookInput.extend({ kind: z.literal('webhook'), ...common }),
  redisInput.extend({ kind: z.literal('redis'), ...common }),
]);
export type NewChannel = z.infer<typeof newChannelSchema>;

export const changeSchema = z
  .strictObject({ name, language, topics, paused: z.boolean(), clientIds: clientIdsSchema })
  .partial()
  .refine((change) => Object.keys(change).length > 0, 'body: must change something');

export const channelSchema = z
  .object({
    id: z.string(),
    kind: z.enum(KINDS),
    name: z.string(),
    language,
    topics,
    paused: z.boolean(),
    clientIds: clientLimitSchema,
    target: z.string().describe('Where it leads, without anything secret.'),
    requestUrl: z.string().optional().describe("For a Slack app's buttons and slash command."),
    error: z.string().nullable().describe('Why the last try failed, until one succeeds.'),
    queued: z.int(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: 'Channel' });
export type ChannelView = z.infer<typeof channelSchema>;
