import { createHmac, randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { DAY_MS, sha256 } from '#libs/kernel';
import { Http, Member, PASSWORD } from '../support/clients.js';
import { sendRaw } from '../support/mcp.js';
import { useWorld } from '../support/world.js';

const JWT_SECRET = 's'.repeat(32);
const world = useWorld({ nodes: 2, env: { JWT_SECRET, TRUST_PROXY: '127.0.0.1, ::1/128' } });

const auth = (action: string, body: object, node = 0) =>
  new Http(world.nodes[node].url).send('POST', `/v1/auth/${action}`, body);
const login = (email: string, password = PASSWORD, extra = {}) =>
  auth('login', { email, password, ...extra });
const refresh = ({ refreshToken }, node = 0) => auth('refresh', { refreshToken }, node);
const statusesOf = async (replies) =>
  (await Promise.all(replies)).map((r) => r.status).toSorted((a, b) => a - b);

async function joinAs(email: string, password = PASSWORD) {
  const host = await Member.signUp(world.url);
  const { token } = await host.ok('POST', '/v1/invitations', { role: 'viewer' });
  return (await auth('join', { token, email, password })).body;
}

describe('logins', () => {
  it('ignores the case of an address, and spaces around it', async () => {
    const { session } = await Member.signUp(world.url, { email: ' Ёлка@Example.COM ' });
    expect((await login('ёлка@example.com\n')).body.memberId).toBe(session.memberId);
    expect(
      await auth('signup', { email: 'ЁЛКА@example.com', password: PASSWORD, tenantName: 'Again' }),
    ).toMatchObject({ status: 409, body: { code: 'email_taken' } });
  });

  it('takes a password however its letters are composed, but not in another case', async () => {
    const { email } = await Member.signUp(world.url, { password: 'caf\u00e9 au lait' });
    expect((await login(email, 'cafe\u0301 au lait')).status).toBe(200);
    expect((await login(email, 'Caf\u00e9 au lait')).status).toBe(401);
  });

  it('stores a password as a salted argon2id hash', async () => {
    const members = [await Member.signUp(world.url), await Member.signUp(world.url)];
    const rows = await world.sql.query('SELECT password_hash FROM logins WHERE email = ANY($1)', [
      members.map(({ email }) => email),
    ]);
    expect(rows).toEqual(
      Array(2).fill({ password_hash: expect.stringMatching(/^\$argon2id\$v=19\$m=19456,t=2,/) }),
    );
    expect(rows[0]).not.toEqual(rows[1]);
  });

  it('answers a wrong password and an unknown address alike', async () => {
    const { email } = await Member.signUp(world.url);
    const wrong = await login(email, 'not the password');
    expect(wrong).toMatchObject({ status: 401, body: { code: 'wrong_credentials' } });
    expect((await login('nobody@example.com')).body).toEqual(wrong.body);
  });

  it('opens, for an address in two tenants, only the one that the password belongs to', async () => {
    const owner = await Member.signUp(world.url);
    const guest = await joinAs(owner.email, 'another password');
    const { tenantId } = owner.session;
    expect((await login(owner.email)).body.tenantId).toBe(tenantId);
    expect((await login(owner.email, 'another password')).body.tenantId).toBe(guest.tenantId);
    expect((await login(owner.email, 'another password', { tenantId })).status).toBe(401);
  });

  it('asks which tenant when one password opens two, and does not count that as a guess', async () => {
    const owner = await Member.signUp(world.url);
    const { tenantId } = await joinAs(owner.email);
    for (let attempt = 0; attempt < 11; attempt++) {
      const { body } = await login(owner.email);
      expect(body).toMatchObject({
        code: 'tenant_required',
        detail: expect.stringContaining(tenantId),
      });
    }
    expect((await login(owner.email, PASSWORD, { tenantId })).body.tenantId).toBe(tenantId);
  });
});

describe('throttling', () => {
  const loginFrom = (address: string, email: string, password: string, url = world.url) =>
    sendRaw(`${url}/v1/auth/login`, {
      headers: { 'x-forwarded-for': address },
      body: { email, password },
    });
  const times = (count: number, attempt) => Array.from({ length: count }, (_, n) => attempt(n));
  const TEN_GUESSES = [...Array(10).fill(401), ...Array(4).fill(429)];

  it('allows ten guesses in all, in parallel on two nodes, and spares other addresses', async () => {
    const { email } = await Member.signUp(world.url);
    const guess = (n: number) =>
      loginFrom('192.0.2.1', email, `guess ${n}`, world.nodes[n % 2].url);
    expect(await statusesOf(times(14, guess))).toEqual(TEN_GUESSES);

    const refused = await loginFrom('192.0.2.1', email, PASSWORD);
    expect(refused).toMatchObject({ status: 429, body: { code: 'too_many_attempts' } });
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(800);
    expect((await loginFrom('192.0.2.2', email, PASSWORD)).status).toBe(200);

    await world.sql.query('UPDATE rate_limits SET expire = 1');
    expect((await loginFrom('192.0.2.1', email, PASSWORD)).status).toBe(200);
  });

  it('does not count the right password, even in a burst', async () => {
    const { email } = await Member.signUp(world.url);
    await Promise.all(times(25, () => login(email)));
    expect(await statusesOf(times(14, () => login(email, 'a guess')))).toEqual(TEN_GUESSES);
  });

  it('allows a hundred guesses at one login from all addresses together', async () => {
    const email = `${randomUUID()}@example.com`;
    const statuses = await statusesOf(
      times(101, (n) => loginFrom(`198.51.100.${n}`, email, 'a guess')),
    );
    expect(statuses).toEqual([...Array(100).fill(401), 429]);
  });

  it.each([
    ['login', 'login-address', {}, 401],
    ['signup', 'enrol', { tenantName: 'Acme' }, 201],
  ])(
    'allows one IP address 200 tries at %s, whatever the e-mail',
    async (action, counter, extra, status) => {
      const attempt = () =>
        sendRaw(`${world.url}/v1/auth/${action}`, {
          headers: { 'x-forwarded-for': '192.0.2.4' },
          body: { email: `${randomUUID()}@example.com`, password: PASSWORD, ...extra },
        });
      await attempt();
      const key = `${counter}:${sha256('192.0.2.4')}`;
      await world.sql.query('UPDATE rate_limits SET points = points + 198 WHERE key = $1', [key]);
      expect(await statusesOf(times(2, attempt))).toEqual([status, 429]);
    },
  );

  it.each(['true', '1'])(
    'does not start with TRUST_PROXY=%s, which names no proxy',
    (TRUST_PROXY) =>
      expect(() => world.startNode({ TRUST_PROXY })).toThrow('TRUST_PROXY: must be IP addresses'),
  );

  it('believes only the part of X-Forwarded-For that the trusted proxy wrote', async () => {
    const { email } = await Member.signUp(world.url);
    const guess = (n: number) => loginFrom(`203.0.113.${n}, 192.0.2.3`, email, 'a guess');
    expect(await statusesOf(times(14, guess))).toEqual(TEN_GUESSES);
  });

  it('ignores X-Forwarded-For when no proxy is trusted', async () => {
    const node = await world.startNode({ TRUST_PROXY: undefined });
    try {
      const guess = (n: number) =>
        loginFrom(`203.0.113.${n}`, 'a@example.com', 'a guess', node.url);
      expect(await statusesOf(times(14, guess))).toEqual(TEN_GUESSES);
    } finally {
      await node.stop();
    }
  });
});

describe('sessions', () => {
  it('takes a refresh token once, even when two nodes race', async () => {
    const { session } = await Member.signUp(world.url);
    const replies = await Promise.all([0, 1, 0, 1].map((node) => refresh(session, node)));
    expect(await statusesOf(replies)).toEqual([200, 401, 401, 401]);
    const next = replies.find(({ status }) => status === 200).body;
    expect((await new Http(world.url, next.accessToken).send('GET', '/v1/balance')).status).toBe(
      200,
    );
    expect((await refresh(next)).status).toBe(200);
  });

  it('ends one session at logout, or all of them', async () => {
    const { email, session: first } = await Member.signUp(world.url);
    const [second, third] = [(await login(email)).body, (await login(email)).body];
    expect((await auth('logout', { refreshToken: first.refreshToken })).status).toBe(204);
    expect((await refresh(first)).body.code).toBe('session_ended');
    const { refreshToken } = (await refresh(second)).body;
    await auth('logout', { refreshToken, everywhere: true });
    expect(await statusesOf([refresh({ refreshToken }), refresh(third)])).toEqual([401, 401]);
  });

  it('ends a session that is left unused for 30 days', async () => {
    const { email, session } = await Member.signUp(world.url);
    const other = (await login(email)).body;
    world.clock.advance(29 * DAY_MS);
    const renewed = (await refresh(other)).body;
    world.clock.advance(DAY_MS);
    expect((await refresh(session)).status).toBe(401);
    expect((await refresh(renewed)).status).toBe(200);
  });

  it('takes no other kind of token for a refresh', async () => {
    const owner = await Member.signUp(world.url);
    const invitation = await owner.ok('POST', '/v1/invitations', { role: 'admin' });
    for (const refreshToken of [invitation.token, (await owner.newAgent()).token]) {
      expect((await refresh({ refreshToken })).status).toBe(401);
    }
  });

  it('takes only an unexpired access token that it signed, for a member of that tenant', async () => {
    const [owner, stranger] = [await Member.signUp(world.url), await Member.signUp(world.url)];
    const [header, payload, signature] = owner.token.split('.');
    const claims = JSON.parse(Buffer.from(payload, 'base64url').toString());
    const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');
    const sign = (changes: object, secret = JWT_SECRET, bits = 256) => {
      const text = `${encode({ alg: `HS${bits}`, typ: 'JWT' })}.${encode({ ...claims, ...changes })}`;
      return `${text}.${createHmac(`sha${bits}`, secret).update(text).digest('base64url')}`;
    };
    const use = (token: string) => new Http(world.url, token).send('GET', '/v1/balance');
    const { tenantId, memberId: sub } = stranger.session;

    expect(claims.exp - claims.iat).toBe(15 * 60);
    expect((await use(sign({}))).status).toBe(200);
    for (const [what, token] of Object.entries({
      expired: sign({ exp: claims.iat - 1 }),
      tampered: `${header}.${encode({ ...claims, tenantId, sub })}.${signature}`,
      unsigned: `${encode({ alg: 'none', typ: 'JWT' })}.${payload}.`,
      anotherSecret: sign({}, 'x'.repeat(32)),
      anotherAlgorithm: sign({}, JWT_SECRET, 512),
      anotherTenant: sign({ tenantId }),
      refreshToken: owner.session.refreshToken,
      garbage: `${header}.e30x.x`,
    })) {
      expect([what, (await use(token)).body.code]).toEqual([what, 'not_signed_in']);
    }
  });
});
