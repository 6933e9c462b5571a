import { z } from 'zod';
import { idSchema } from '#libs/http';
import { plainText } from '#libs/kernel';
import { MAX_CLIENTS } from './client.rules.js';

export const clientLabelSchema = z
  .string()
  .overwrite((label) => plainText(label).normalize())
  .min(1, 'must not be blank')
  .max(100);

export const clientSchema = z.object({ id: z.string(), label: z.string() }).meta({ id: 'Client' });

/** As input. An empty list is refused, so that a form with nothing ticked grants nothing. */
export const clientIdsSchema = z
  .array(idSchema)
  .min(1, 'must not be empty; send null for all clients')
  .max(MAX_CLIENTS)
  .overwrite((ids) => [...new Set(ids)])
  .nullish()
  .describe('Limits it to the ad accounts of these clients. Null for no limit.');

export const clientFilterField = idSchema.optional().describe('Only what concerns this client.');

export const clientLimitSchema = z
  .array(z.string())
  .readonly()
  .nullable()
  .describe('Null for no limit. Empty once its last client is deleted: it then reaches nothing.');
