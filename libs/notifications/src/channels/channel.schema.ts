import { z } from 'zod';
import { clientIdsSchema, clientLimitSchema } from '#libs/identity';
import { TOPICS } from '../notices/notice.js';
import { CHANNELS } from '../registry.js';
import { LANGUAGES, READERS } from './channel.events.js';

const name = z.string().trim().min(1).max(100);
const language = z.enum(LANGUAGES);
const topics = z.array(z.enum(TOPICS)).max(TOPICS.length);

const common = {
  name,
  clientIds: clientIdsSchema,
  language: language.default('en'),
  topics: topics.optional().describe('By default all, without "decisions" if people read it.'),
};

const variants = CHANNELS.map(({ kind, input }) =>
  input.extend({ kind: z.literal(kind), ...common }),
);
type Variant = (typeof variants)[number];

export const newChannelSchema = z.discriminatedUnion('kind', variants as [Variant]);

export const changeSchema = z
  .strictObject({ name, language, topics, paused: z.boolean(), clientIds: clientIdsSchema })
  .partial()
  .refine((change) => Object.keys(change).length > 0, 'body: must change something');

export const channelSchema = z
  .object({
    id: z.string(),
    kind: z.string(),
    readers: z.enum(READERS),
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
