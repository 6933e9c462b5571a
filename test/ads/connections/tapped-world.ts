import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { Connections } from '#libs/ads';
import { Tenants } from '#libs/tenant';
import { findAccount } from '../../../libs/ads/src/connections/connections.slice.js';
import { PLATFORM_IDS, PLATFORMS } from '../../../libs/ads/src/registry.js';
import { Member } from '../../support/clients.js';
import { World } from '../../support/world.js';
import { type Seen, WireTap } from '../wire-tap.js';

export const CLIENT = { clientId: 'sandbox-client', clientSecret: 'sandbox-secret' };

export const isTokenRequest = ({ body }: Seen) => body.includes('grant_type=');

/** "Real" credentials, for a new user of the emulator. */
export const realKeys = (platform: string) => ({
  platform,
  credentials: PLATFORMS.find(({ id }) => id === platform)!.sandboxCredentials(randomUUID()),
});

/** A world with the operator's OAuth clients, whose real connections pass through a tap. */
class TappedWorld extends World {
  readonly tap = new WireTap('');

  constructor(
    nodes: number,
    readonly env: Record<string, string> = {},
  ) {
    super({ nodes, env });
  }

  override async start() {
    const tapUrl = await this.tap.listen();
    for (const id of PLATFORM_IDS) {
      this.env[`${id.toUpperCase()}_BASE_URL`] = `${tapUrl}/${id}`;
      this.env[`${id.toUpperCase()}_CLIENT_ID`] = CLIENT.clientId;
      this.env[`${id.toUpperCase()}_CLIENT_SECRET`] = CLIENT.clientSecret;
    }
    await super.start();
    this.tap.target = this.sandbox.url;
    return this;
  }

  async connected(platform: string) {
    const owner = await Member.signUp(this.url);
    const keys = realKeys(platform);
    const connection = await owner.ok('POST', '/v1/connections', keys);
    return { owner, keys, connection, account: connection.accounts[0] };
  }

  /** A live read on one node, past any cache. */
  async read({ session: { tenantId } }: Member, accountId: string, { app } = this.nodes[0]!) {
    const account = findAccount(await app.get(Tenants).read(tenantId), accountId)!;
    const client = await app.get(Connections).open(tenantId, account);
    return client.listCampaigns({ includeRemoved: false });
  }

  /** The grant types that were asked for in this test. */
  grantTypes() {
    return this.tap.seen
      .filter(isTokenRequest)
      .map(({ body }) => new URLSearchParams(body).get('grant_type'));
  }

  rows(table: string, { session }: Member) {
    return this.sql.query(`SELECT * FROM ${table} WHERE tenant_id = $1`, [session.tenantId]);
  }

  async secretRows(member: Member) {
    const tables = ['ad_credentials', 'ad_tokens', 'ad_consents'];
    return (await Promise.all(tables.map((table) => this.rows(table, member)))).flat();
  }

  async eventsOf({ session }: Member, type: string) {
    return (await this.events(session.tenantId)).filter((event) => event.type === type);
  }
}

export function useTappedWorld(nodes = 1) {
  const world = new TappedWorld(nodes);
  beforeAll(() => world.start(), 60_000);
  afterEach(() => {
    world.tap.seen = [];
    world.tap.intercept = () => undefined;
  });
  afterAll(() => Promise.all([world.tap.close(), world.stop()]), 60_000);
  return world;
}

/** Begins a flow and consents, and gives the address that the platform sends the browser back to. */
export async function consentedUrl(member: Member, body: object) {
  const { url } = await member.ok('POST', '/v1/connections/consent', body);
  const redirect = await fetch(url, { redirect: 'manual' });
  return new URL(redirect.headers.get('location')!);
}

/** What the page at that address sends, once the member has signed in. */
export const finish = (member: Member, callback: URL) =>
  member.send('POST', '/v1/connections/consent/finish', {
    platform: callback.pathname.split('/').at(-1),
    answer: Object.fromEntries(callback.searchParams),
  });
