import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { cleanText, MINUTE_MS, parseJson, SECOND_MS } from '#libs/kernel';
import { type Outbound, OutboundError } from '#libs/outbound';
import type { EndpointTerms } from '../endpoints/endpoints.slice.js';
import { MODEL_TIMEOUT_MS } from '../runs/run.events.js';
import { anthropic } from './anthropic.js';
import { type Model, ModelFailure, type ModelReply, type ModelRequest } from './model.js';
import { openai } from './openai.js';

const PROTOCOLS = { anthropic, openai };
// A reply is stored as one event, in which escaping can double it.
const MAX_REPLY_BYTES = 384 * 1024;
const MAX_RETRY_AFTER_MS = 10 * MINUTE_MS;
const MAX_ERROR_LENGTH = 500;
const CHARACTERS_PER_TOKEN = 4;
const LASTING_FAULTS = ['address_refused', 'too_large', 'bad_redirect'];

const errorSchema = z.object({
  error: z.union([
    z.string().transform((message) => ({ message, code: undefined })),
    z.object({ message: z.string(), code: z.unknown().optional() }),
  ]),
});

/** A model endpoint, reached over plain HTTP. */
export class HttpModel implements Model {
  readonly name: string;

  constructor(
    private readonly outbound: Outbound,
    private readonly endpoint: EndpointTerms,
    private readonly apiKey: string | undefined,
    private readonly signal: AbortSignal,
  ) {
    this.name = endpoint.model;
  }

  async reply(request: ModelRequest): Promise<ModelReply | ModelFailure> {
    const { url, model } = this.endpoint;
    const protocol = PROTOCOLS[this.endpoint.protocol];
    const maxOutputTokens = Math.min(request.maxOutputTokens, this.endpoint.maxOutputTokens);
    const body = JSON.stringify(protocol.body({ ...request, maxOutputTokens }, model, url));
    try {
      const response = await this.outbound.fetch(protocol.address(url), {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...protocol.headers(this.apiKey) },
        body,
        timeoutMs: MODEL_TIMEOUT_MS,
        maxBytes: MAX_REPLY_BYTES,
        signal: this.signal,
      });
      const text = await response.text();
      const reply = response.ok ? protocol.replySchema.safeParse(parseJson(text)).data : undefined;
      if (!reply) return this.failureOf(response, text);
      return cleanText({
        ...reply,
        calls: reply.calls.map((call) => ({ ...call, id: call.id || randomUUID() })),
        // Without an estimate, a server that counts nothing would never reach the limit.
        inputTokens: reply.inputTokens || Math.ceil(body.length / CHARACTERS_PER_TOKEN),
        outputTokens: reply.outputTokens || Math.ceil(text.length / CHARACTERS_PER_TOKEN),
      });
    } catch (error) {
      if (this.signal.aborted) return new ModelFailure('The call was interrupted.', true);
      if (!(error instanceof OutboundError)) throw error;
      const message = `The model endpoint failed. ${error.message}`;
      return new ModelFailure(message, !LASTING_FAULTS.includes(error.code));
    }
  }

  private failureOf({ ok, status, headers }: Response, text: string): ModelFailure {
    const { message = '', code } = errorSchema.safeParse(parseJson(text)).data?.error ?? {};
    // Providers quote a wrong key, whole or with its middle starred out.
    const safe = (this.apiKey ? message.replaceAll(this.apiKey, '[key]') : message)
      .slice(0, MAX_ERROR_LENGTH)
      .replace(/\S*\*{4,}\S*/g, '[key]');
    const what = ok ? "something that is not its protocol's reply" : status;
    const isBusy = [408, 409, 429].includes(status) && code !== 'insufficient_quota';
    const waitMs = Math.max(Number(headers.get('retry-after')) || 0, 0) * SECOND_MS;
    return new ModelFailure(
      cleanText(`The model endpoint answered ${what}. ${safe}`.trim()),
      isBusy || status >= 500 || (ok && message !== ''),
      Math.ceil(Math.min(waitMs, MAX_RETRY_AFTER_MS)),
    );
  }
}
