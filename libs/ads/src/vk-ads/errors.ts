import { isRecord, type Refusal } from '#libs/kernel';
import { PlatformRefusals } from '../port/refusals.js';
import type { Answer } from '../transport/http-transport.js';
import { hasNoAccess } from './rate-limits.js';

export const TITLE = 'VK Ads';
export const refusals = new PlatformRefusals(TITLE);

const MAX_CAUSE_LENGTH = 400;
const MAX_FIELD_DEPTH = 6;

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

/** VK has four shapes of error: nested with or without `fields`, flat, and OAuth's own. */
function errorIn(body: unknown): Record<string, unknown> {
  if (!isRecord(body)) return {};
  const { error, error_description: message } = body;
  if (isRecord(error)) return error;
  return typeof error === 'string' ? { code: error, message } : body;
}

export const codeOf = ({ body }: Answer): string | undefined => textOf(errorIn(body)['code']);

/** The error itself, then those of its fields, which nest as the request's objects do. */
function spell(error: unknown, path: readonly string[]): string[] {
  if (typeof error !== 'object' || error === null || path.length > MAX_FIELD_DEPTH) return [];
  const { code, message, fields, ...rest } = error as Record<string, unknown>;
  const words = [textOf(code), textOf(message)].filter(Boolean);
  const own = words.length > 0 ? [[path.join('.'), ...words].filter(Boolean).join(': ')] : [];
  const inner = Object.entries(isRecord(fields) ? fields : rest);
  return [...own, ...inner.flatMap(([name, value]) => spell(value, [...path, name]))];
}

export function causeOf({ status, body }: Answer): string {
  return (spell(errorIn(body), []).join('; ') || `HTTP ${status}`).slice(0, MAX_CAUSE_LENGTH);
}

function unauthorized(answer: Answer): Refusal {
  const code = codeOf(answer);
  if (code === 'invalid_client' || code === 'revoked_token') return refusals.reconnectNeeded(code);
  if (code === 'invalid_user') return refusals.accessDenied(causeOf(answer));
  // Other software that holds the same refresh token can do this, so it proves no dead grant.
  return refusals.unavailable(`it refused a token that it had just issued: ${causeOf(answer)}`);
}

export function toRefusal(answer: Answer): Refusal {
  const { status } = answer;
  if (status === 401) return unauthorized(answer);
  if (status === 403) return refusals.accessDenied(causeOf(answer));
  if (status === 429 && hasNoAccess(answer)) {
    return refusals.accessDenied(
      'the account has no access to this method: all its limits are 0, so waiting will not help',
    );
  }
  const isFinal = status >= 400 && status < 500 && status !== 408;
  return isFinal ? refusals.refused(causeOf(answer)) : refusals.unavailable(causeOf(answer));
}
