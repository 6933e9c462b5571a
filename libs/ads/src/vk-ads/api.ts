import { z } from 'zod';
import { type Refusal, RefusalError } from '#libs/kernel';
import { type Grant, MAIN_SLOT } from '../port/grant.js';
import type { SendLimits, Sent } from '../port/platform.js';
import type { Answer } from '../transport/http-transport.js';
import {
  Deadline,
  type PlatformCall,
  type PlatformWire,
  type Trouble,
} from '../transport/platform-wire.js';
import { causeOf, codeOf, refusals, toRefusal } from './errors.js';
import { HOST, Tokens } from './oauth.js';
import { hasNoAccess, roomAfter, waitMs } from './rate-limits.js';
import { idSchema } from './wire.js';

// The documented maximum.
const PAGE_ROWS = 50;
const MAX_PAGES_AT_ONCE = 20;
const FINAL_401_CODES = ['revoked_token', 'invalid_client', 'invalid_user'];

const createdSchema = z.object({ id: idSchema });

export type Query = Readonly<Record<string, string>>;

export type Setback = Exclude<Sent, { outcome: 'applied' }>;
export type Posted = { readonly outcome: 'applied'; readonly answer: Answer } | Setback;

/** For a read that fails on the way to a write. */
export const toSetback = ({ status, message }: Refusal): Setback => ({
  outcome: status >= 429 ? 'retry' : 'failed',
  message,
});

export const createdIdOf = ({ body }: Answer): string | undefined =>
  createdSchema.safeParse(body).data?.id;

export const requestIdOf = ({ headers }: Answer): string | undefined =>
  headers['x-request-id']?.toString();

const isSuccess = ({ status }: Answer): boolean => status >= 200 && status < 300;

function troubleOf(answer: Answer, scope: string): Trouble | undefined {
  const { status } = answer;
  if (status === 401 && !FINAL_401_CODES.includes(codeOf(answer) ?? '')) return { kind: 'token' };
  if (status === 429 && !hasNoAccess(answer)) {
    return { kind: 'throttled', scope, waitMs: waitMs(answer) };
  }
  return status >= 500 || status === 408 ? { kind: 'passing' } : undefined;
}

function parseReply<Reply>(path: string, body: unknown, schema: z.ZodType<Reply>): Reply {
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  const [issue] = error.issues;
  const where = [path, ...(issue?.path ?? [])].join('.');
  throw new RefusalError(refusals.unreadable(`${where}: ${issue?.message}`));
}

/** The API as one VK user, for one tool call. No header picks an account: the token is the account. */
export class VkApi {
  readonly deadline = new Deadline();
  private readonly token: PlatformCall['token'];

  constructor(
    private readonly wire: PlatformWire,
    private readonly grant: Grant,
    /** Set for a client of the connected agency or manager. */
    clientId?: string,
  ) {
    const tokens = new Tokens(wire.transport, grant);
    this.token = clientId
      ? { keeper: grant.tokens, slot: `client-${clientId}`, renew: tokens.renewClient(clientId) }
      : { keeper: grant.tokens, slot: MAIN_SLOT, renew: tokens.renewMain };
  }

  /** Tells this user of this connection from all others. */
  get key(): string {
    return `${this.grant.id} ${this.token.slot}`;
  }

  /** `path` is as in `v2/ad_plans`, without `.json`. */
  async getUnchecked(path: string, query: Query): Promise<unknown> {
    return (await this.ask(path, query)).body;
  }

  async get<Reply>(path: string, query: Query, schema: z.ZodType<Reply>): Promise<Reply> {
    return parseReply(path, await this.getUnchecked(path, query), schema);
  }

  /** VK may send fewer items than were asked for, so each page starts where the last one ended. */
  async list<Item>(path: string, query: Query, itemSchema: z.ZodType<Item>): Promise<Item[]> {
    const pageSchema = z.object({ count: z.int(), items: z.array(itemSchema) });
    const pageAt = async (
      offset: number,
    ): Promise<z.infer<typeof pageSchema> & { room: number }> => {
      const paging = { limit: String(PAGE_ROWS), offset: String(offset) };
      const answer = await this.ask(path, { ...query, ...paging });
      return { ...parseReply(path, answer.body, pageSchema), room: roomAfter(answer) };
    };
    const items: Item[] = [];
    // Once a page has given the count, the next ones are asked for together, if the limits have room.
    for (let offsets = [0]; ;) {
      let [count, step, room] = [0, 0, MAX_PAGES_AT_ONCE];
      for (const [index, page] of (await Promise.all(offsets.map(pageAt))).entries()) {
        // After a short page the later ones would leave a hole, so they are asked for again.
        if (offsets[index] !== items.length) break;
        items.push(...page.items);
        [count, step, room] = [page.count, page.items.length, Math.min(room, page.room)];
      }
      if (items.length >= count) return items;
      if (step === 0) {
        const cause = `${path}: the list ends after ${items.length} of ${count} items`;
        throw new RefusalError(refusals.unreadable(cause));
      }
      const length = Math.min(room, Math.ceil((count - items.length) / step));
      offsets = Array.from({ length }, (_, index) => items.length + index * step);
    }
  }

  /** Creates or edits, and transmits at most once. */
  async post(path: string, body: object, limits: SendLimits): Promise<Posted> {
    const answer = await this.wire.sendOnce(this.call(path, {}, body), limits);
    if ('outcome' in answer) return answer;
    if (isSuccess(answer)) return { outcome: 'applied', answer };
    if (answer.status < 400 || answer.status >= 500 || answer.status === 408) {
      return {
        outcome: 'unknown',
        message: `It was sent, but VK Ads failed (${causeOf(answer)}).`,
      };
    }
    const { message } = toRefusal(answer);
    const requestId = requestIdOf(answer);
    return { outcome: 'failed', message, ...(requestId && { details: { requestId } }) };
  }

  private async ask(path: string, query: Query): Promise<Answer> {
    const answer = await this.wire.ask(this.call(path, query), this.deadline);
    if (!isSuccess(answer)) throw new RefusalError(toRefusal(answer));
    return answer;
  }

  private call(path: string, query: Query, body?: object): PlatformCall {
    const method = body ? 'POST' : 'GET';
    const search = new URLSearchParams(query).toString().replaceAll('%2C', ',');
    const url = `${this.grant.baseUrl ?? HOST}/api/${path}.json${search && '?'}${search}`;
    // VK counts each user's calls to each method apart.
    const scope = `${this.key} ${method} ${path.replaceAll(/\/\d+/g, '')}`;
    return {
      scopes: [scope],
      token: this.token,
      request: (accessToken) => ({
        url,
        method,
        headers: {
          authorization: `Bearer ${accessToken}`,
          ...(body && { 'content-type': 'application/json' }),
        },
        body: body && JSON.stringify(body),
      }),
      troubleOf: (answer) => troubleOf(answer, scope),
    };
  }
}
