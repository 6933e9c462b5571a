import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { Progress } from '#libs/gate';
import { isNestedTooDeep, isRecord, type JsonObject } from '#libs/kernel';
import type { OutboundReply } from '#libs/outbound';
import { failureOfRpc, MALFORMED, TOO_DEEP, type UpstreamFailure } from './failure.js';

const errorSchema = z.object({ code: z.number(), message: z.string() });
const progressSchema = z.object({
  progress: z.number(),
  total: z.number().optional(),
  message: z.string().max(1_000).optional(),
});

export type Answer = JsonObject | UpstreamFailure;

interface Reading {
  readonly id: number;
  readonly redact: (text: string) => string;
  readonly onProgress?: (progress: Progress) => void;
}

function answerIn(text: string, { id, redact, onProgress }: Reading): Answer | undefined {
  const message: unknown = JSON.parse(redact(text));
  if (!isRecord(message)) return undefined;
  if (message.method === 'notifications/progress') {
    const { data } = progressSchema.safeParse(message.params);
    if (data) onProgress?.(data);
  }
  if (message.id !== id || 'method' in message) return undefined;
  if (isNestedTooDeep(message)) return TOO_DEEP;
  if (isRecord(message.result)) return message.result as JsonObject;
  return failureOfRpc(errorSchema.parse(message.error));
}

/** Takes JSON or an event stream. It answers at the result, even if the stream stays open. */
export function readReply({ headers, body }: OutboundReply, reading: Reading): Promise<Answer> {
  const isStream = String(headers['content-type']).includes('text/event-stream');
  const decoder = new TextDecoder();
  return new Promise((resolve, reject) => {
    let whole = '';
    const parser = createParser({
      onEvent({ data }) {
        const answer = data.trim() && answerIn(data, reading);
        if (answer) resolve(answer);
      },
    });
    // Reading to the end lets the connection be used again.
    async function read(): Promise<Answer> {
      for await (const piece of body) {
        const text = decoder.decode(piece, { stream: true });
        if (isStream) parser.feed(text);
        else whole += text;
      }
      return (isStream ? undefined : answerIn(whole, reading)) ?? MALFORMED;
    }
    read().then(resolve, reject);
  });
}
