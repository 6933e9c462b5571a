import type { Type } from '@nestjs/common';
import { z } from 'zod';
import { formFieldSchema, wordingSchema } from '#libs/kernel';
import type { PeopleAdapter, ProgramAdapter } from './adapter.js';
import { READERS } from './channel.events.js';

/** All that the console needs to offer a kind of channel. */
export const channelOfferSchema = z
  .object({
    kind: z.string(),
    title: wordingSchema,
    hint: wordingSchema,
    readers: z.enum(READERS),
    fields: z.array(formFieldSchema),
  })
  .meta({ id: 'ChannelOffer' });

export interface ChannelDefinition extends z.infer<typeof channelOfferSchema> {
  /** What says where it leads. The adapter's `prepare` receives it. */
  readonly input: z.ZodObject;
  readonly adapter: Type<PeopleAdapter | ProgramAdapter>;
  /** Its environment variables, which reach it in `NotificationsOptions.settings`. */
  readonly settings?: z.ZodRawShape;
  readonly providers?: readonly Type[];
  readonly controllers?: readonly Type[];
}
