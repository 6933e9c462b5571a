import { hash } from 'node:crypto';
import { z } from 'zod';
import { RefusalError } from '#libs/kernel';
import { type Grant, MAIN_SLOT } from '../port/grant.js';
import type { SendLimits } from '../port/platform.js';
import type { Answer } from '../transport/http-transport.js';
import { Deadline, type PlatformCall, type PlatformWire } from '../transport/platform-wire.js';
import { refusalFor, refusals, troubleOf } from './errors.js';
import { renewToken, SANDBOX_CLIENT } from './oauth.js';
import type { Settings } from './settings.js';

export interface Customer {
  readonly externalId: string;
  readonly managerId?: string;
}

export interface Call {
  readonly customer?: Customer;
  /** Under the customer, where there is one. */
  readonly path: string;
  readonly body?: object;
}

/** `fields` must hold each field that `where` names: Google demands it of some. */
export interface Selection {
  readonly from: string;
  readonly fields: readonly string[];
}

export interface Search<Row> extends Selection {
  readonly row: z.ZodType<Row>;
}

const pageSchema = z.object({
  // Not z.array, which would copy each of a large report's pages.
  results: z.custom<readonly unknown[]>(Array.isArray).default([]),
  nextPageToken: z.string().optional(),
});

function parseReply<Reply>(schema: z.ZodType<Reply>, value: unknown): Reply {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const place = parsed.error.issues[0]?.path.join('.') || 'its start';
  throw new RefusalError(refusals.unreadable(`at ${place}`));
}

/**
 * The daily quota belongs to the OAuth client's Cloud project. The secret is part of its name, so
 * that only those who really share a client hold each other back. Nobody shares a sandbox.
 */
function projectOf({ id, credentials: { clientId, clientSecret } }: Grant): string {
  if (clientId === SANDBOX_CLIENT.clientId) return id;
  return hash('sha256', JSON.stringify([clientId, clientSecret]));
}

/** Google's REST API under one grant. All reads made through one instance share one deadline. */
export class GoogleAdsApi {
  private readonly deadline = new Deadline();

  constructor(
    private readonly wire: PlatformWire,
    private readonly grant: Grant,
    private readonly settings: Settings,
  ) {}

  /** For calls that change nothing. */
  ask(call: Call): Promise<Answer> {
    return this.wire.ask(this.onWire(call), this.deadline);
  }

  async read<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
    const answer = await this.ask(call);
    if (answer.status !== 200) throw new RefusalError(refusalFor(answer));
    return parseReply(schema, answer.body);
  }

  /** GAQL has no bind parameters: `where` may hold only checked ids, dates, codes and known enums. */
  async *pages(
    customer: Customer,
    { from, fields }: Selection,
    where: readonly string[],
  ): AsyncGenerator<readonly unknown[]> {
    const filter = where.length > 0 ? ` WHERE ${where.join(' AND ')}` : '';
    const query = `SELECT ${fields.join(', ')} FROM ${from}${filter}`;
    let pageToken: string | undefined;
    do {
      const call = { customer, path: 'googleAds:search', body: { query, pageToken } };
      const page = await this.read(call, pageSchema);
      yield page.results;
      pageToken = page.nextPageToken;
    } while (pageToken);
  }

  async search<Row>(
    customer: Customer,
    search: Search<Row>,
    where: readonly string[] = [],
  ): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const page of this.pages(customer, search, where)) {
      for (const row of page) rows.push(parseReply(search.row, row));
    }
    return rows;
  }

  sendOnce(call: Call, limits: SendLimits): ReturnType<PlatformWire['sendOnce']> {
    return this.wire.sendOnce(this.onWire(call), limits);
  }

  private onWire({ customer, path, body }: Call): PlatformCall {
    const { grant, settings } = this;
    const { baseUrl = 'https://googleads.googleapis.com' } = grant;
    const resource = customer ? `customers/${customer.externalId}/${path}` : path;
    const developerToken = settings.GOOGLE_ADS_DEVELOPER_TOKEN;
    const scopes = { account: `${grant.id}/${customer?.externalId}`, project: projectOf(grant) };
    return {
      scopes: [scopes.account, scopes.project],
      token: {
        keeper: grant.tokens,
        slot: MAIN_SLOT,
        renew: renewToken(this.wire.transport, grant),
      },
      request: (accessToken) => ({
        url: `${baseUrl}/${settings.GOOGLE_ADS_API_VERSION}/${resource}`,
        method: body ? 'POST' : 'GET',
        headers: {
          authorization: `Bearer ${accessToken}`,
          ...(body && { 'content-type': 'application/json' }),
          ...(customer?.managerId && { 'login-customer-id': customer.managerId }),
          ...(developerToken && { 'developer-token': developerToken }),
        },
        body: body && JSON.stringify(body),
      }),
      troubleOf: (answer) => troubleOf(answer, scopes),
    };
  }
}
