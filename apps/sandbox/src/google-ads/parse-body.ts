import type { z } from 'zod';
import { Failure } from './failure.js';

/** Google's front end refuses an unknown field or a wrong type before the API sees the request. */
export function parseBody<Body>(schema: z.ZodType<Body>, body: unknown): Body {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${message} at '${path.join('.')}'`,
  );
  throw new Failure(400, `Invalid JSON payload received. ${problems.join('; ')}`);
}
