import { Agent, type Dispatcher, request } from 'undici';
import { cleanText, parseJson, SECOND_MS } from '#libs/kernel';
import type { SendLimits } from '../port/platform.js';

const CONNECT_TIMEOUT_MS = 5 * SECOND_MS;
const FORM_TIMEOUT_MS = 8 * SECOND_MS;
// Yandex's longest report, of a million rows, is about 70 MiB.
const MAX_REPLY_BYTES = 128 * 1024 * 1024;
const AGENT_OPTIONS = {
  connect: { timeout: CONNECT_TIMEOUT_MS },
  maxResponseSize: MAX_REPLY_BYTES,
};

export const OVERSIZE = `the reply is over ${MAX_REPLY_BYTES / 2 ** 20} MiB`;

export interface HttpRequest {
  readonly url: string;
  readonly method: 'GET' | 'POST';
  readonly headers: Record<string, string>;
  readonly body?: string;
}

export interface Answer {
  readonly kind: 'answered';
  readonly status: number;
  readonly headers: Dispatcher.ResponseData['headers'];
  readonly text: string;
  /** Undefined where the text is not JSON. Integers too large for a number are rounded. */
  readonly body: unknown;
}

/** `unsent`: not one byte left. `lost`: the platform may have acted on it. */
export type Exchange = Answer | { readonly kind: 'unsent' | 'lost'; readonly cause: string };

function bodyOf(text: string): unknown {
  const value = parseJson(text);
  // Only an escape can yield what cannot be stored, and copying a large report is slow.
  return text.includes('\\u') && /\\u(0000|d[89a-f])/i.test(text) ? cleanText(value) : value;
}

function toAnswer(status: number, headers: Answer['headers'], text: string): Answer {
  let parsed: { body: unknown } | undefined;
  return {
    kind: 'answered',
    status,
    headers,
    text,
    get body() {
      return (parsed ??= { body: bodyOf(text) }).body;
    },
  };
}

/** A system error's message names hosts and ports, which are not the agent's business. */
function causeOf(error: unknown): string {
  const { code, name, message } = error as NodeJS.ErrnoException;
  if (name === 'TimeoutError') return 'no answer in time';
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return OVERSIZE;
  return typeof code === 'string' ? code : message;
}

export class HttpTransport {
  private readonly reads = new Agent(AGENT_OPTIONS);
  // No keep-alive: on a reused connection that the peer has just closed, a write that never
  // arrived would look like one whose reply was lost.
  private readonly writes = new Agent({ ...AGENT_OPTIONS, pipelining: 0 });

  /** For requests that are safe to repeat. */
  async read({ url, ...options }: HttpRequest, signal: AbortSignal): Promise<Exchange> {
    try {
      const reply = await request(url, { ...options, signal, dispatcher: this.reads });
      return toAnswer(reply.statusCode, reply.headers, await reply.body.text());
    } catch (error) {
      return { kind: 'lost', cause: causeOf(error) };
    }
  }

  /** For a token endpoint. It has its own time limit, since other calls may be waiting on it. */
  postForm(url: string, form: Record<string, string>): Promise<Exchange> {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const body = new URLSearchParams(form).toString();
    return this.read({ url, method: 'POST', headers, body }, AbortSignal.timeout(FORM_TIMEOUT_MS));
  }

  /** Asks `maySend` on the open connection, in the same tick as the first byte is written. */
  sendOnce({ url, ...options }: HttpRequest, limits: SendLimits): Promise<Exchange> {
    const { origin, pathname, search } = new URL(url);
    const chunks: Buffer[] = [];
    let head: Pick<Answer, 'status' | 'headers'>;
    let transmitted = false;
    let timer: NodeJS.Timeout | undefined;

    return new Promise<Exchange>((resolve) => {
      this.writes.dispatch(
        { ...options, origin, path: pathname + search, idempotent: false },
        {
          onRequestStart(controller) {
            if (transmitted) return controller.abort(new Error('the connection was replaced'));
            if (!limits.maySend())
              return controller.abort(new Error('its time to send had passed'));
            transmitted = true;
            timer = setTimeout(
              () => controller.abort(new Error('no answer in time')),
              limits.timeoutMs,
            );
          },
          onResponseStart: (_controller, status, headers) => void (head = { status, headers }),
          onResponseData: (_controller, chunk) => void chunks.push(chunk),
          onResponseEnd: () =>
            resolve(toAnswer(head.status, head.headers, Buffer.concat(chunks).toString())),
          onResponseError: (_controller, error) =>
            resolve({ kind: transmitted ? 'lost' : 'unsent', cause: causeOf(error) }),
        },
      );
    }).finally(() => clearTimeout(timer));
  }

  async close(): Promise<void> {
    await Promise.all([this.reads.destroy(), this.writes.destroy()]);
  }
}
