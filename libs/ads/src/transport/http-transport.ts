import { Agent, type Dispatcher, request } from 'undici';
import { cleanText, SECOND_MS } from '#libs/kernel';
import type { SendLimits } from '../port/platform.js';

const CONNECT_TIMEOUT_MS = 5 * SECOND_MS;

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
  /** Undefined where the body is not JSON. */
  readonly body: unknown;
}

/** `unsent`: not one byte left. `lost`: the platform may have acted on it. */
export type Exchange = Answer | { readonly kind: 'unsent' | 'lost'; readonly cause: string };

function parseJson(text: string): unknown {
  try {
    return cleanText(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A system error's message names hosts and ports, which are not the agent's business. */
function causeOf(error: unknown): string {
  const { code, name, message } = error as NodeJS.ErrnoException;
  if (name === 'TimeoutError') return 'no answer in time';
  return typeof code === 'string' ? code : message;
}

export class HttpTransport {
  private readonly reads = new Agent({ connect: { timeout: CONNECT_TIMEOUT_MS } });
  // No keep-alive: on a reused connection that the peer has just closed, a write that never
  // arrived would look like one whose reply was lost.
  private readonly writes = new Agent({ connect: { timeout: CONNECT_TIMEOUT_MS }, pipelining: 0 });

  /** For requests that are safe to repeat. */
  async read({ url, ...options }: HttpRequest, signal: AbortSignal): Promise<Exchange> {
    try {
      const reply = await request(url, { ...options, signal, dispatcher: this.reads });
      const body = parseJson(await reply.body.text());
      return { kind: 'answered', status: reply.statusCode, headers: reply.headers, body };
    } catch (error) {
      return { kind: 'lost', cause: causeOf(error) };
    }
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
            resolve({
              kind: 'answered',
              ...head,
              body: parseJson(Buffer.concat(chunks).toString()),
            }),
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
