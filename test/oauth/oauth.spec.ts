import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it, jest } from '@jest/globals';
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '#libs/kernel';
import { Outbound } from '#libs/outbound';
import { joinLimited } from '../clients/agency.js';
import { describeInBrowser, expectAccessible, PHONE, useBrowser } from '../support/browser.js';
import { Http, PASSWORD } from '../support/clients.js';
import { callMcp, legacy, sendRaw } from '../support/mcp.js';
import { firstCampaign, useWorld } from '../support/world.js';
import { mcpStatus, OAuthClient, register } from './oauth-client.js';

const world = useWorld();
const PROXIED = 'https://ads.example/countersign';

/** The client's own server: its callback, and the documents that it publishes. */
const documents = new Map<string, object>();
let [appHost, connectionsToApp] = ['', 0];
const app = createServer(({ url }, response) =>
  response.end(JSON.stringify(documents.get(url!) ?? 'Back in the app')),
).on('connection', () => connectionsToApp++);

/** A second node on the same database, and one behind a proxy that may reach no private address. */
let other, proxied;
beforeAll(async () => {
  await once(app.listen(0, '127.0.0.1'), 'listening');
  appHost = `127.0.0.1:${app.address().port}`;
  other = await world.startNode({ PUBLIC_URL: world.url });
  proxied = await world.startNode({ PUBLIC_URL: PROXIED, OUTBOUND_ALLOWED_RANGES: undefined });
}, 60_000);
afterAll(async () => {
  app.closeAllConnections();
  app.close();
  await Promise.all([other.stop(), proxied.stop()]);
});

const keysOf = async (member) => (await member.ok('GET', '/v1/keys')).items.filter((k) => k.client);
const statusOnBothNodes = (token: string) =>
  Promise.all([world.url, other.url].map((url) => mcpStatus(url, token)));

describeInBrowser('the official client', () => {
  const browser = useBrowser();

  it('connects by URL alone, refreshes, proposes, and is disconnected', async () => {
    const { owner, agent } = await world.newTenant();
    const campaign = await firstCampaign(agent);
    await owner.ok('POST', '/v1/connections', { platform: 'vk_ads', sandbox: true });
    const redirectUrl = `http://${appHost}/callback`;
    const kept = {};
    const authProvider = {
      redirectUrl,
      clientMetadata: { client_name: '<b>Claude</b>\u202E', redirect_uris: [redirectUrl] },
      clientInformation: () => kept.client,
      saveClientInformation: (client) => void (kept.client = client),
      tokens: () => kept.tokens,
      saveTokens: (tokens) => void (kept.tokens = tokens),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
      discoveryState: () => kept.discovery,
      saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
      invalidateCredentials: () => void (kept.tokens = undefined),
      redirectToAuthorization: (url) => void (kept.signInUrl = url.href),
    };
    const transport = () =>
      new StreamableHTTPClientTransport(new URL(`${world.url}/mcp`), { authProvider });
    const newClient = () => new Client({ name: 'test', version: '1' });
    const first = transport();
    await expect(newClient().connect(first)).rejects.toThrow(UnauthorizedError);

    const page = await browser.visit(kept.signInUrl, PHONE);
    await page.getByLabel('E-mail').fill(owner.email);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.getByText(redirectUrl).waitFor();
    expect(await page.locator('q').textContent()).toBe('<b>Claude</b>');
    await page.getByText('Not checked').waitFor();
    expect(await page.getByLabel('Read only').isChecked()).toBe(true);
    await page.getByLabel('Read and propose').check();
    await page.getByText('Chosen', { exact: true }).click();
    await page.getByLabel(campaign.target.accountId).check();
    await page.getByRole('textbox', { name: 'Name' }).fill('Claude');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Allow' }).click();
    await page.waitForURL(`${redirectUrl}?*`);
    await first.finishAuth(new URL(page.url()).searchParams);

    const client = newClient();
    await client.connect(transport());
    const call = async (name, args = {}) =>
      (await client.callTool({ name, arguments: args })).structuredContent;
    const { items } = await call('list_accounts');
    expect(items.map(({ id }) => id)).toEqual([campaign.target.accountId]);

    const expired = kept.tokens;
    world.clock.advance(HOUR_MS);
    expect(await mcpStatus(world.url, expired.access_token)).toBe(401);
    const approval = await call('adjust_budget', campaign.budget('77'));
    expect(approval.status).toBe('pending');
    expect(kept.tokens.refresh_token).not.toBe(expired.refresh_token);

    await page.goto(`${world.url}/app/apps`);
    await page.getByText('Last signed in').waitFor();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Disconnect' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
    await page.getByText('No clients yet').waitFor();
    await expect(call('get_balance')).rejects.toThrow(UnauthorizedError);
    await owner.reaches(approval, 'cancelled');
    await client.close();

    // The client asks again, and is not let in on the strength of the first consent.
    await page.goto(kept.signInUrl);
    await page.getByRole('button', { name: 'Deny' }).click();
    await page.waitForURL(`${redirectUrl}?error=access_denied*`);
    expect(await keysOf(owner)).toEqual([]);
  }, 90_000);
});

describe('a token', () => {
  it('keeps to the clients of the member who allowed it', async () => {
    const { owner } = await world.newTenant();
    const { items: accounts } = await owner.ok('GET', '/v1/accounts');
    const clientOf = async (at: number, client: string) =>
      (await owner.ok('PATCH', `/v1/accounts/${accounts[at].id}`, { client })).client.id;
    const [ours, theirs] = [await clientOf(0, 'Alder'), await clientOf(1, 'Birch')];
    const member = await joinLimited(owner, [ours]);
    const client = await OAuthClient.registered(world.url);
    await client.begin();
    const wider = await client.answer(member, 'allow', { clientIds: [ours, theirs] });
    expect(wider.body.code).toBe('client_not_found');
    const { body: tokens } = await client.redeem(await client.codeFrom(member));
    const app = { url: world.url, token: tokens.access_token };
    expect((await callMcp(app, 'list_accounts')).structuredContent.items).toMatchObject([
      { id: accounts[0].id },
    ]);
    const { content } = await callMcp(app, 'list_campaigns', { accountId: accounts[1].id });
    expect(content[0].text).toMatch(/^account_not_found/);
  });

  it('works at the MCP endpoint of any node, and nowhere else', async () => {
    const { owner, agent } = await world.newTenant();
    const approval = await agent.result('adjust_budget', (await firstCampaign(agent)).budget('78'));
    const client = await OAuthClient.registered(other.url);
    await client.begin({ scope: 'openid admin', nonce: 'n', resource: `${world.url}/mcp` });
    client.url = world.url;
    await client.answer(owner);
    const { searchParams } = await client.resume();
    expect([searchParams.get('state'), searchParams.get('iss')]).toEqual(['kept', world.url]);
    client.url = other.url;
    const { body: tokens } = await client.redeem(searchParams.get('code')!);
    expect(tokens).toEqual({
      access_token: expect.any(String),
      refresh_token: expect.any(String),
      expires_in: 3600,
      scope: 'mcp',
      token_type: 'Bearer',
    });
    expect(await statusOnBothNodes(tokens.access_token)).toEqual([200, 200]);

    const holder = new Http(world.url, tokens.access_token);
    const refused = await Promise.all([
      holder.send('POST', `/v1/approvals/${approval.id}/approve`, { version: 1 }),
      holder.send('POST', '/v1/keys', { name: 'more' }),
      holder.send('POST', '/v1/tools/get_balance', {}),
      sendRaw(`${world.url}/mcp/${tokens.access_token}`, legacy('tools/list')),
    ]);
    expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 401]);
    expect(await mcpStatus(world.url, tokens.refresh_token)).toBe(401);
    const stored = JSON.stringify(await world.sql.query('SELECT * FROM oauth_records'));
    for (const secret of [tokens.access_token, tokens.refresh_token]) {
      expect(stored).not.toContain(secret);
    }
  });

  it.each(['access_token', 'refresh_token'])(
    'takes its key along when the %s is revoked',
    async (kind) => {
      const { owner } = await world.newTenant();
      const { client, tokens } = await OAuthClient.connected(owner);
      await (await OAuthClient.registered(world.url)).post('revoke', { token: tokens[kind] });
      expect(await statusOnBothNodes(tokens.access_token)).toEqual([200, 200]);
      expect((await client.post('revoke', { token: tokens[kind] })).status).toBe(200);
      expect(await statusOnBothNodes(tokens.access_token)).toEqual([401, 401]);
      expect((await client.refresh(tokens)).body.error).toBe('invalid_grant');
      expect(await keysOf(owner)).toEqual([]);
    },
  );

  it('survives two refreshes at once, and not a later use of a spent one', async () => {
    const { owner } = await world.newTenant();
    const { client, tokens } = await OAuthClient.connected(owner);
    const both = await Promise.all([client.refresh(tokens), client.refresh(tokens)]);
    expect(both.map(({ status }) => status)).toEqual([200, 200]);
    world.clock.advance(MINUTE_MS);
    const { body: latest } = await client.refresh(both[0].body, { scope: 'mcp offline_access' });
    expect(await mcpStatus(world.url, latest.access_token)).toBe(200);
    expect((await client.refresh(tokens)).body.error).toBe('invalid_grant');
    expect(await statusOnBothNodes(latest.access_token)).toEqual([401, 401]);
  });

  it('is given once for a code, with its verifier, for this resource', async () => {
    const { owner } = await world.newTenant();
    const client = await OAuthClient.registered(world.url);
    const code = await client.codeFrom(owner);
    expect((await client.redeem(code, { code_verifier: 'x'.repeat(43) })).status).toBe(400);
    const replies = await Promise.all([client.redeem(code), client.redeem(code)]);
    expect(replies.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(1);
    expect((await client.redeem(code)).body.error).toBe('invalid_grant');
    expect(await keysOf(owner)).toEqual([]);
    const elsewhere = { resource: 'https://other.example/mcp' };
    const refused = await client.redeem(await client.codeFrom(owner), elsewhere);
    expect(refused.body.error).toBe('invalid_target');
  });
});

describe('a request to connect', () => {
  it.each([
    [{ code_challenge: '', code_challenge_method: '' }, 'invalid_request'],
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
    [{ response_type: 'token' }, 'invalid_request'],
    [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
    [{ redirect_uri: 'https://app.example/callback/other' }, 'invalid_redirect_uri'],
    [{ client_id: 'unknown\0' }, 'invalid_client'],
  ])('with %j sends the browser to our own page', async (changes, error) => {
    const client = await OAuthClient.registered(world.url);
    expect((await client.begin(changes)).href).toBe(`${world.url}/app/authorize?error=${error}`);
  });

  it('is answered once, by a member who may make keys, in the browser that began it', async () => {
    const { owner } = await world.newTenant();
    const client = await OAuthClient.registered(world.url);
    await client.begin();
    const { cookie: cookieOfAnother } = client;
    await client.begin();
    const { cookie } = client;
    for (client.cookie of ['', cookieOfAnother, `countersign_consent=${client.requestId}`]) {
      expect((await client.answer(owner)).body.code).toBe('oauth_request_not_found');
    }
    client.cookie = cookie;
    expect((await client.answer(await owner.invite('viewer'))).status).toBe(403);
    expect((await client.answer(owner, 'allow', { accountIds: ['none'] })).status).toBe(404);
    const replies = await Promise.all([client.answer(owner), client.answer(owner)]);
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 404]));
    const [key, ...more] = await keysOf(owner);
    expect([key.client, more]).toEqual([
      { id: client.id, name: 'App', redirectUri: client.redirectUri },
      [],
    ]);
    expect((await owner.ok('GET', '/v1/oauth/grants')).items).toEqual([
      { keyId: key.id, renewedAt: null },
    ]);
  });

  it('names only the public address, behind a proxy with a path', async () => {
    const get = (path) => new Http(proxied.url).ok('GET', `/.well-known/${path}`);
    expect(await get('oauth-protected-resource/mcp')).toMatchObject({
      resource: `${PROXIED}/mcp`,
      authorization_servers: [PROXIED],
    });
    expect(await get('openid-configuration')).toMatchObject({
      issuer: PROXIED,
      token_endpoint: `${PROXIED}/oauth/token`,
      code_challenge_methods_supported: ['S256'],
      client_id_metadata_document_supported: true,
      scopes_supported: ['mcp'],
    });
    const { owner } = await world.newTenant();
    const { tokens } = await OAuthClient.connected(owner.on(proxied));
    expect(await mcpStatus(proxied.url, tokens.access_token)).toBe(200);
  });
});

describe('a client with a metadata document', () => {
  function publish(metadata: object) {
    const path = `/${randomUUID()}.json`;
    const id = `https://${appHost}${path}`;
    documents.set(path, { client_id: id, client_name: 'Published', ...metadata });
    return id;
  }

  beforeAll(() => {
    // The app above has no certificate. Everything else about the fetch is real.
    const outbound = world.nodes[0].app.get(Outbound);
    const fetch = outbound.fetch.bind(outbound);
    jest
      .spyOn(outbound, 'fetch')
      .mockImplementation((url, init) => fetch(String(url).replace('https:', 'http:'), init));
  });

  it('connects from any loopback port, whatever else it declares', async () => {
    const { owner } = await world.newTenant();
    const id = publish({
      redirect_uris: ['http://localhost/callback'],
      grant_types: ['authorization_code', 'urn:ietf:params:oauth:grant-type:jwt-bearer'],
      scope: 'something',
    });
    const client = new OAuthClient(world.url, id, 'http://localhost:53682/callback');
    const { body: tokens } = await client.redeem(await client.codeFrom(owner));
    expect(await mcpStatus(world.url, tokens.access_token)).toBe(200);
  });

  it('proves itself with its published key, if it says that it will', async () => {
    const { owner } = await world.newTenant();
    const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    documents.set('/jwks.json', { keys: [publicKey.export({ format: 'jwk' })] });
    const id = publish({
      redirect_uris: ['https://app.example/callback'],
      token_endpoint_auth_method: 'private_key_jwt',
      token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
      token_endpoint_auth_signing_alg: 'RS256',
      jwks_uri: `https://${appHost}/jwks.json`,
    });
    const exp = Math.floor(Date.now() / 1000) + 60;
    const signed = [{ alg: 'RS256' }, { iss: id, sub: id, aud: world.url, jti: 'one', exp }]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const proof = {
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`,
    };
    const client = new OAuthClient(world.url, id);
    const code = await client.codeFrom(owner);
    expect((await client.redeem(code)).body.error).toBe('invalid_client');
    const { body: tokens } = await client.redeem(code, proof);
    expect(await mcpStatus(world.url, tokens.access_token)).toBe(200);
    expect((await client.refresh(tokens, proof)).body.error).toBe('invalid_client');
  });

  it('is not fetched from a private address', async () => {
    const before = connectionsToApp;
    const client = new OAuthClient(proxied.url, publish({}));
    expect((await client.begin()).href).toBe(`${PROXIED}/app/authorize?error=invalid_client`);
    expect(connectionsToApp).toBe(before);
  });
});

describe('registration', () => {
  it.each([
    ['cursor://anysphere.cursor-mcp/oauth/callback', 201],
    ['http://app.example/callback', 400],
    ['javascript:alert(1)', 400],
    [`https://app.example/${'x'.repeat(8_000)}`, 400],
  ])('answers %#: a redirect address', async (uri, status) => {
    expect((await register(world.url, { redirect_uris: [uri] })).status).toBe(status);
  });

  it('keeps only the newest clients that nobody let in, and those for a week', async () => {
    const { owner } = await world.newTenant();
    const { client: used, tokens } = await OAuthClient.connected(owner);
    const oldest = await OAuthClient.registered(world.url);
    world.clock.advance(MINUTE_MS);
    await world.sql.query(
      `INSERT INTO oauth_records (kind, id_hash, sealed_payload, created_at_ms, expires_at_ms)
       SELECT 'Client', n::text, '', 0, $1::bigint - n FROM generate_series(1, 9999) AS n`,
      [world.clock.nowMs() + 7 * DAY_MS],
    );
    const newest = await OAuthClient.registered(world.url);
    const errorOf = async (client) => (await client.begin()).searchParams.get('error');
    expect([await errorOf(oldest), await errorOf(newest)]).toEqual(['invalid_client', null]);
    world.clock.advance(8 * DAY_MS);
    expect(await errorOf(newest)).toBe('invalid_client');
    expect((await used.refresh(tokens)).status).toBe(200);
  });

  it('is limited for each address', async () => {
    await world.sql.query("UPDATE rate_limits SET points = 99 WHERE key LIKE 'oauth-register:%'");
    expect((await register(world.url)).status).toBe(201);
    const { status, headers } = await register(other.url);
    expect([status, headers.has('retry-after')]).toEqual([429, true]);
  });
});
