import { findUnstorable, isRecord, Refusal } from '#libs/kernel';

export const INVALID_REQUEST = 'invalid_request';

const UNANSWERABLE_BATCH = new Refusal(
  400,
  INVALID_REQUEST,
  'id: a batch may not use an id twice, nor cancel one of its own requests.',
);

const paramsOf = ({ params }: Record<string, unknown>): Record<string, unknown> =>
  isRecord(params) ? params : {};

function idsNamedBy(message: Record<string, unknown>): unknown[] {
  if (message['method'] === 'notifications/cancelled') return [paramsOf(message)['requestId']];
  return 'id' in message ? [message['id']] : [];
}

/**
 * Finds what the SDK would mishandle. It recurses through `_meta` without a bound. In a batch it
 * runs two calls with one id but answers only one, and waits for ever on a call that is cancelled.
 */
export function whyMalformed(body: unknown): Refusal | undefined {
  const messages = (Array.isArray(body) ? body : [body]).filter(isRecord);
  for (const message of messages) {
    const problem = findUnstorable(paramsOf(message)['_meta'], ['params', '_meta']);
    if (problem) return new Refusal(400, INVALID_REQUEST, problem);
  }
  const ids = messages.flatMap(idsNamedBy);
  return new Set(ids).size < ids.length ? UNANSWERABLE_BATCH : undefined;
}
