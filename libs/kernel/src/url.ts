import { z } from 'zod';

/** A base URL, given back without a trailing slash. */
export const httpUrlSchema = z
  .url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://' })
  .transform((url) => url.replace(/\/+$/, ''));
