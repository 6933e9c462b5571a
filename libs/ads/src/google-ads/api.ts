import { z } from 'zod';
import { Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import { type Grant, MAIN_SLOT } from '../port/grant.js';
import type { SendLimits } from '../port/platform.js';
import { settle } from '../port/settle.js';
import type { Answer, Exchange, HttpRequest, HttpTransport } from '../transport/http-transport.js';
import { refusalFor, unavailable, unreadable } from './errors.js';
import { renewToken } from './oauth.js';
import type { Settings } from './settings.js';

const READ_DEADLINE_MS = 20 * SECOND_MS;

export interface Customer {
  readonly externalId: string;
  readonly managerId?: string;
}

export interface Call {
  readonly path: string;
  readonly loginId?: string;
  readonly body?: object;
}

/** `fields` must hold each field that `where` names: Google demands it of some. */
export interface Search<Row> {
  readonly from: string;
  readonly fields: readonly string[];
  readonly row: z.ZodType<Row>;
}

export const callOn = (customer: Customer, method: string, body: object): Call => ({
  path: `customers/${customer.externalId}/${method}`,
  loginId: customer.managerId,
  body,
});

const mayPassOnRepeat = (exchange: Exchange): boolean =>
  exchange.kind !== 'answered' || exchange.status === 401 || exchange.status >= 500;

/** Google's REST API under one grant. All reads made through one instance share one deadline. */
export class GoogleAdsApi {
  private readonly deadline = AbortSignal.timeout(READ_DEADLINE_MS);

  constructor(
    private readonly transport: HttpTransport,
    private readonly grant: Grant,
    private readonly settings: Settings,
  ) {}

  /** For calls that change nothing, and so may be tried twice. */
  async ask(call: Call): Promise<Answer> {
    const attempt = (): Promise<Exchange> =>
      this.authorized(call, (request) => this.transport.read(request, this.deadline));
    let exchange = await attempt();
    if (mayPassOnRepeat(exchange) && !this.deadline.aborted) exchange = await attempt();
    if (exchange.kind !== 'answered') throw new RefusalError(unavailable(exchange.cause));
    return exchange;
  }

  async read<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
    const answer = await this.ask(call);
    if (answer.status !== 200) throw new RefusalError(refusalFor(answer));
    const parsed = schema.safeParse(answer.body);
    if (parsed.success) return parsed.data;
    throw new RefusalError(
      unreadable(`at ${parsed.error.issues[0]?.path.join('.') || 'its start'}`),
    );
  }

  /** GAQL has no bind parameters: `where` may hold only checked ids, codes and known enums. */
  async search<Row>(
    customer: Customer,
    search: Search<Row>,
    where: readonly string[] = [],
  ): Promise<Row[]> {
    const filter = where.length > 0 ? ` WHERE ${where.join(' AND ')}` : '';
    const query = `SELECT ${search.fields.join(', ')} FROM ${search.from}${filter}`;
    const pageSchema = z.object({
      results: z.array(search.row).default([]),
      nextPageToken: z.string().optional(),
    });
    const pages: Row[][] = [];
    let pageToken: string | undefined;
    do {
      const page = await this.read(
        callOn(customer, 'googleAds:search', { query, pageToken }),
        pageSchema,
      );
      pages.push(page.results);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return pages.flat();
  }

  async sendOnce(call: Call, limits: SendLimits): Promise<Exchange> {
    const exchange = await settle(
      this.authorized(call, (request) => this.transport.sendOnce(request, limits)),
    );
    // Only the token refresh refuses, and it comes before the write.
    return exchange instanceof Refusal ? { kind: 'unsent', cause: exchange.message } : exchange;
  }

  private async authorized(
    { path, loginId, body }: Call,
    perform: (request: HttpRequest) => Promise<Exchange>,
  ): Promise<Exchange> {
    const { baseUrl = 'https://googleads.googleapis.com', tokens } = this.grant;
    const versionUrl = `${baseUrl}/${this.settings.GOOGLE_ADS_API_VERSION}`;
    const developerToken = this.settings.GOOGLE_ADS_DEVELOPER_TOKEN;
    const token = await tokens.get(MAIN_SLOT, renewToken(this.transport, this.grant));
    const exchange = await perform({
      url: `${versionUrl}/${path}`,
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Bearer ${token}`,
        ...(body && { 'content-type': 'application/json' }),
        ...(loginId && { 'login-customer-id': loginId }),
        ...(developerToken && { 'developer-token': developerToken }),
      },
      body: body && JSON.stringify(body),
    });
    if (exchange.kind === 'answered' && exchange.status === 401) {
      tokens.refused(MAIN_SLOT, token);
    }
    return exchange;
  }
}
