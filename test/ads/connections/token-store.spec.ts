import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Database, SecretBox } from '#libs/database';
import { Clock, HOUR_MS, RefusalError } from '#libs/kernel';
import { CredentialStore } from '../../../libs/ads/src/connections/credential-store.js';
import { Grants } from '../../../libs/ads/src/connections/grants.js';
import { TokenStore } from '../../../libs/ads/src/connections/token-store.js';
import type { Platforms } from '../../../libs/ads/src/platforms.js';
import { PlatformRefusals } from '../../../libs/ads/src/port/refusals.js';
import { createMigratedDatabase } from '../../support/database.js';

const secrets = new SecretBox([randomBytes(32)]);
const refusals = new PlatformRefusals('Platform');
const WAY_IN = { platform: 'any', sandbox: false, isByConsent: false, credentials: { key: 'k' } };
let database: Database;

beforeAll(async () => {
  database = new Database(await createMigratedDatabase(), 6);
});
afterAll(() => database.close());

/** Gives a keeper of the same connection on a new node each time. */
function nodes(tenantId = randomUUID()) {
  return () => new TokenStore(database, secrets).keeperFor(tenantId, 'connection');
}

const tokens = (name: string, renewInMs = HOUR_MS, expiresInMs = HOUR_MS) => ({
  accessToken: `access-${name}`,
  refreshToken: `refresh-${name}`,
  renewAtMs: Date.now() + renewInMs,
  expiresAtMs: Date.now() + expiresInMs,
});

/** Rotates both tokens, slowly, and notes the refresh token that each renewal brought. */
function issuer(delayMs = 120) {
  const brought: unknown[] = [];
  const renew = async (stored) => {
    const count = brought.push(stored?.refreshToken);
    await setTimeout(delayMs);
    return tokens(String(count));
  };
  return { brought, renew };
}

const failing = (refusal) => () => Promise.reject(new RefusalError(refusal));

it('renews on one node, whose token the others take, and stores each rotation', async () => {
  const newNode = nodes();
  const [a, b] = [newNode(), newNode()];
  const { brought, renew } = issuer();
  const everyone = () => Promise.all([a, b, a, b].map((keeper) => keeper.get('main', renew)));
  expect(new Set(await everyone())).toEqual(new Set(['access-1']));
  for (const round of [1, 2]) {
    for (const keeper of [a, b]) keeper.refused('main', `access-${round}`);
    expect(new Set(await everyone())).toEqual(new Set([`access-${round + 1}`]));
  }
  expect(await newNode().get('main', renew)).toBe('access-3');
  expect(brought).toEqual([undefined, 'refresh-1', 'refresh-2']);
});

it('ignores a late refusal of an older token, and keeps slots apart', async () => {
  const keeper = nodes()();
  const { renew } = issuer(0);
  await keeper.get('main', renew);
  keeper.refused('main', 'access-1');
  await keeper.get('main', renew);
  keeper.refused('main', 'access-1');
  expect(await keeper.get('client', renew)).toBe('access-3');
  expect(await keeper.get('main', renew)).toBe('access-2');
});

it('serves a token that is due through an outage, but none that has expired or is dead', async () => {
  const outage = failing(refusals.unavailable('HTTP 503'));
  const newNode = nodes();
  await newNode().get('due', async () => tokens('old', -1));
  await newNode().get('expired', async () => tokens('old', -2, -1));
  expect(await newNode().get('due', outage)).toBe('access-old');
  await expect(newNode().get('expired', outage)).rejects.toThrow('not answering');
  const dead = failing(refusals.reconnectNeeded('invalid_grant'));
  await expect(newNode().get('due', dead)).rejects.toThrow('invalid_grant');
});

it("takes over a lapsed lease, and does not store its first holder's late token", async () => {
  const tenantId = randomUUID();
  const newNode = nodes(tenantId);
  await newNode().get('main', async () => {
    await database.query('UPDATE ad_tokens SET leased_until = now() WHERE tenant_id = $1', [
      tenantId,
    ]);
    await newNode().get('main', async () => tokens('taken-over'));
    return tokens('late');
  });
  expect(await newNode().get('main', issuer().renew)).toBe('access-taken-over');
});

it('extends the lease of a slow renewal', async () => {
  const tenantId = randomUUID();
  const leaseEnd = async () => {
    const text = 'SELECT leased_until FROM ad_tokens WHERE tenant_id = $1';
    return Number((await database.query(text, [tenantId]))[0]['leased_until']);
  };
  const ends: number[] = [];
  await nodes(tenantId)().get('main', async () => {
    ends.push(await leaseEnd());
    await setTimeout(2_500);
    ends.push(await leaseEnd());
    return tokens('slow');
  });
  expect(ends[1]).toBeGreaterThan(ends[0]!);
});

it('lets no renewal bring back the tokens of a removed connection', async () => {
  const tenantId = randomUUID();
  const credentials = new CredentialStore(database, secrets, new Clock());
  const platforms = { baseUrl: () => undefined } as unknown as Platforms;
  await credentials.save(tenantId, 'connection', WAY_IN);
  const grants = new Grants(platforms, credentials, new TokenStore(database, secrets));
  const grant = await grants.of(tenantId, 'connection');

  await grant.tokens.get('main', async () => {
    await credentials.remove(tenantId, ['connection']);
    return tokens('in flight');
  });
  const { brought, renew } = issuer(0);
  await expect(grant.tokens.get('client', renew)).rejects.toThrow('removed');
  expect(brought).toEqual([]);
  expect(await database.query('SELECT FROM ad_tokens WHERE tenant_id = $1', [tenantId])).toEqual(
    [],
  );
});
