import { z } from 'zod';
import { MINUTE_MS, type Refusal, SECOND_MS } from '#libs/kernel';
import { PlatformRefusals } from '../port/refusals.js';
import type { Answer } from '../transport/http-transport.js';
import { textField } from './wire.js';

export const TITLE = 'Yandex Direct';
export const refusals = new PlatformRefusals(TITLE);

export const CODE = {
  authServerDown: 52,
  badToken: 53,
  noRights: 54,
  tooFrequent: 56,
  outOfPoints: 152,
  tooManyAtOnce: 506,
  reportQueueFull: 9000,
} as const;

const ACCESS_CODES = [CODE.noRights, 58, 513, 3000];
const MAX_MESSAGE_LENGTH = 500;
export const THROTTLED_WAIT_MS = SECOND_MS;
// Points come hourly, at a minute that Yandex does not tell.
export const POINTS_WAIT_MS = 10 * MINUTE_MS;

export interface YandexError {
  readonly code: number;
  readonly message: string;
}

export const toError = (code: number, ...texts: string[]): YandexError => ({
  code,
  message: `${code}: ${texts.filter(Boolean).join('. ')}`
    .slice(0, MAX_MESSAGE_LENGTH)
    .toWellFormed(),
});

// Reports sends the code as a string, and Live 4 has no `error` around it.
const codeField = z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)]);
const errorSchema = z.union([
  z
    .object({
      error: z.object({ error_code: codeField, error_string: textField, error_detail: textField }),
    })
    .transform(({ error }) => toError(error.error_code, error.error_string, error.error_detail)),
  z
    .object({ error_code: codeField, error_str: textField, error_detail: textField })
    .transform((error) => toError(error.error_code, error.error_str, error.error_detail)),
]);

/** The failure of a whole call, which mostly comes with HTTP 200. */
export const readError = (answer: Answer): YandexError | undefined =>
  answer.text.includes('"error_code"') ? errorSchema.safeParse(answer.body).data : undefined;

/** After one of these, nobody knows whether a write was applied. */
export const isServerError = ({ code }: YandexError): boolean => code >= 1000 && code <= 1020;

export const isOutage = ({ status }: Answer): boolean => status === 204 || status >= 500;

export const requestIdOf = ({ headers }: Answer): string | undefined =>
  headers['requestid']?.toString();

/** From the header `Units: spent/left/daily`. */
export function pointsOf({ headers }: Answer): { left: number; daily: number } | undefined {
  const [, left, daily] = /^\d+\/(\d+)\/(\d+)$/.exec(String(headers['units'])) ?? [];
  return left === undefined ? undefined : { left: Number(left), daily: Number(daily) };
}

/** Yandex's support asks for the request id. */
export function describeAnswer(answer: Answer): string {
  const what = readError(answer)?.message ?? `HTTP ${answer.status}`;
  const requestId = requestIdOf(answer);
  return requestId ? `${what} [request ${requestId}]` : what;
}

/** Why a read failed. It goes by codes alone, since the texts may come in Russian. */
export function refusalFor(answer: Answer): Refusal {
  const error = readError(answer);
  const cause = describeAnswer(answer);
  if (!error) {
    if (answer.status === 429) return refusals.rateLimited(cause, THROTTLED_WAIT_MS);
    return isOutage(answer) ? refusals.unavailable(cause) : refusals.unreadable(cause);
  }
  if (error.code === CODE.outOfPoints) {
    const points = pointsOf(answer);
    const count = points ? `${points.left} of ${points.daily} daily` : 'too few';
    const why = `the account has ${count} API points left, and gets more each hour; ${cause}`;
    return refusals.rateLimited(why, POINTS_WAIT_MS);
  }
  if (error.code === CODE.authServerDown || isServerError(error)) {
    return refusals.unavailable(cause);
  }
  if (error.code === CODE.badToken) return refusals.reconnectNeeded(cause);
  return ACCESS_CODES.includes(error.code) ? refusals.accessDenied(cause) : refusals.refused(cause);
}
