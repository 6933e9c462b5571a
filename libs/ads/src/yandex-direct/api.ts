import { stringify } from 'lossless-json';
import { z } from 'zod';
import { RefusalError } from '#libs/kernel';
import { type Grant, MAIN_SLOT } from '../port/grant.js';
import type { SendLimits } from '../port/platform.js';
import type { Answer } from '../transport/http-transport.js';
import {
  Deadline,
  type PlatformCall,
  type PlatformWire,
  type Trouble,
} from '../transport/platform-wire.js';
import {
  CODE,
  describeAnswer,
  isOutage,
  isServerError,
  pointsOf,
  readError,
  refusalFor,
  refusals,
  THROTTLED_WAIT_MS,
} from './errors.js';
import { renewToken } from './oauth.js';
import type { Settings } from './settings.js';
import { idField, parseLosslessly } from './wire.js';

const API_HOST = 'https://api.direct.yandex.com';
const LIVE_HOST = 'https://api.direct.yandex.ru';
const NO_SUCH_OBJECT = 8800;

/** Ids and micros in `params` are bigints, which go out as bare digits. */
export interface ServiceCall {
  readonly service: string;
  readonly method: string;
  readonly params: object;
}

export interface Listing<Item> {
  readonly service: string;
  readonly resultKey: string;
  /** `FieldNames` and its type-specific kin. */
  readonly fields: Readonly<Record<string, readonly string[]>>;
  readonly item: z.ZodType<Item>;
}

function troubleOf(answer: Answer, scope: string): Trouble | undefined {
  const error = readError(answer);
  if (!error) return isOutage(answer) ? { kind: 'passing' } : undefined;
  if (error.code === CODE.badToken) return { kind: 'token' };
  if (error.code === CODE.tooManyAtOnce || error.code === CODE.tooFrequent) {
    return { kind: 'throttled', scope, waitMs: THROTTLED_WAIT_MS };
  }
  const mayPass = error.code === CODE.authServerDown || (isServerError(error) && error.code < 1020);
  return mayPass ? { kind: 'passing' } : undefined;
}

/** Yandex's three APIs under one grant, for one advertiser. Its reads share one deadline. */
export class YandexApi {
  /** What Yandex counts points, parallel requests and reports against. */
  readonly scope: string;
  /** As of the latest reply that told. */
  pointsLeft: number | undefined;

  constructor(
    private readonly wire: PlatformWire,
    private readonly settings: Settings,
    private readonly grant: Grant,
    /** Absent for the token's own account. */
    readonly login?: string,
    readonly deadline = new Deadline(),
  ) {
    this.scope = `${grant.id}/${login ?? ''}`;
  }

  as(login: string | undefined): YandexApi {
    return new YandexApi(this.wire, this.settings, this.grant, login, this.deadline);
  }

  async read<Result>(call: ServiceCall, schema: z.ZodType<Result>): Promise<Result> {
    const answer = await this.wire.ask(this.serviceCall(call), this.deadline);
    this.pointsLeft = pointsOf(answer)?.left ?? this.pointsLeft;
    return (await this.parse(answer, z.object({ result: schema }))).result;
  }

  async list<Item>(listing: Listing<Item>, selection?: object): Promise<Item[]> {
    const { service, resultKey, fields, item } = listing;
    // With no match there is no array at all.
    const pageSchema = z
      .object({ [resultKey]: z.array(item).default([]), LimitedBy: idField.optional() })
      .transform((page) => ({
        items: page[resultKey] as Item[],
        next: page['LimitedBy'] as string | undefined,
      }));
    const pages: Item[][] = [];
    for (let offset = 0n; ;) {
      const page = offset > 0n ? { Offset: offset } : undefined;
      const params = { SelectionCriteria: selection, ...fields, Page: page };
      const { items, next } = await this.read({ service, method: 'get', params }, pageSchema);
      pages.push(items);
      if (next === undefined) return pages.flat();
      if (BigInt(next) <= offset) throw new RefusalError(refusals.unreadable('its pages repeat'));
      offset = BigInt(next);
    }
  }

  sendOnce(call: ServiceCall, limits: SendLimits): ReturnType<PlatformWire['sendOnce']> {
    return this.wire.sendOnce(this.serviceCall(call), limits);
  }

  /** Reports has a rate limit of its own, which must not hold back the account's other calls. */
  askForReport(params: object): Promise<Answer> {
    const call = this.call(`${this.grant.baseUrl ?? API_HOST}/json/v5/reports`, (token) => ({
      headers: {
        ...this.identify(token),
        processingMode: 'auto',
        skipReportHeader: 'true',
        skipReportSummary: 'true',
      },
      body: { params },
    }));
    const exceptTooFrequent = (answer: Answer): Trouble | undefined =>
      readError(answer)?.code === CODE.tooFrequent ? undefined : call.troubleOf(answer);
    return this.wire.ask({ ...call, troubleOf: exceptTooFrequent }, this.deadline);
  }

  /** Live 4 takes the token in the body, and no `Client-Login`. */
  async readLive<Data>(method: string, param: object, schema: z.ZodType<Data>): Promise<Data> {
    const call = this.call(`${this.grant.baseUrl ?? LIVE_HOST}/live/v4/json/`, (token) => ({
      body: { method, token, locale: 'en', param },
    }));
    const answer = await this.wire.ask(call, this.deadline);
    return (await this.parse(answer, z.object({ data: schema }))).data;
  }

  /** Yandex also answers 53 to a good token with a login that it may not use, so the token is tried alone. */
  async failure(answer: Answer): Promise<RefusalError> {
    const code = this.login === undefined ? undefined : readError(answer)?.code;
    if (code === CODE.badToken) {
      const probe = { service: 'clients', method: 'get', params: { FieldNames: ['ClientId'] } };
      const alone = await this.wire.ask(this.as(undefined).serviceCall(probe), this.deadline);
      if (troubleOf(alone, this.scope)) return new RefusalError(refusalFor(alone));
    } else if (code !== NO_SUCH_OBJECT) return new RefusalError(refusalFor(answer));
    return new RefusalError(refusals.accessDenied(describeAnswer(answer)));
  }

  private async parse<Reply>(answer: Answer, schema: z.ZodType<Reply>): Promise<Reply> {
    if (answer.status !== 200 || readError(answer)) throw await this.failure(answer);
    const parsed = schema.safeParse(parseLosslessly(answer.text));
    if (parsed.success) return parsed.data;
    const where = parsed.error.issues[0]?.path.join('.') || 'its start';
    throw new RefusalError(refusals.unreadable(`at ${where}`));
  }

  private serviceCall({ service, method, params }: ServiceCall): PlatformCall {
    const version = this.settings.YANDEX_DIRECT_API_VERSION;
    return this.call(`${this.grant.baseUrl ?? API_HOST}/json/${version}/${service}`, (token) => ({
      headers: this.identify(token),
      body: { method, params },
    }));
  }

  private identify(token: string): Record<string, string> {
    return {
      authorization: `Bearer ${token}`,
      'accept-language': 'en',
      ...(this.login && { 'client-login': this.login }),
    };
  }

  private call(
    url: string,
    build: (token: string) => { headers?: Record<string, string>; body: object },
  ): PlatformCall {
    const { grant, scope } = this;
    return {
      scopes: [scope],
      token: {
        keeper: grant.tokens,
        slot: MAIN_SLOT,
        renew: renewToken(this.wire.transport, grant),
      },
      request(token) {
        const { headers, body } = build(token);
        return {
          url,
          method: 'POST',
          headers: { ...headers, 'content-type': 'application/json; charset=utf-8' },
          body: stringify(body),
        };
      },
      troubleOf: (answer) => troubleOf(answer, scope),
    };
  }
}
