import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { type Agent, Member } from '../support/clients.js';
import { createDatabase } from '../support/database.js';
import { eventually } from '../support/eventually.js';
import { callMcp } from '../support/mcp.js';
import { startCli, tempFolder } from '../support/process.js';
import { useUpstreams } from '../support/upstream.js';

const MIB = 1024 * 1024;
const nested = (levels: number) => '['.repeat(levels) + ']'.repeat(levels);
// Packed members may follow each other, so this unpacks to 512 MiB.
const BOMB = Buffer.concat(Array(128).fill(gzipSync(Buffer.alloc(4 * MIB, ' '))));

type Answer = (response: ServerResponse, id?: number) => unknown;

const JSON_HEAD = { 'content-type': 'application/json' };
const endless: Answer = (response) => {
  const piece = Buffer.alloc(MIB, ' ');
  new Readable({
    read() {
      this.push(piece);
    },
  }).pipe(response.writeHead(200, JSON_HEAD));
};
const packed: Answer = (response) =>
  response.writeHead(200, { ...JSON_HEAD, 'content-encoding': 'gzip' }).end(BOMB);
const saying =
  (json: (id?: number) => string): Answer =>
  (response, id) =>
    response.writeHead(200, JSON_HEAD).end(json(id));

/** It stands in for an ad platform, a chat service and a model. */
let answer: Answer;
const party = createServer((request, response) => void text(request).then(() => answer(response)));
const startUpstream = useUpstreams();
let url: string, partyUrl: string, owner: Member, agent: Agent;

beforeAll(async () => {
  await once(party.listen(0, '127.0.0.1'), 'listening');
  partyUrl = `http://127.0.0.1:${(party.address() as AddressInfo).port}`;
  const env = {
    NODE_OPTIONS: '--max-old-space-size=256',
    DATABASE_URL: await createDatabase(),
    DATA_DIR: tempFolder(),
    SIGNUP: 'open',
    STARTING_CREDIT: '10',
    TRUST_PROXY: '127.0.0.1',
    OUTBOUND_ALLOWED_RANGES: '127.0.0.0/8',
    YANDEX_DIRECT_BASE_URL: partyUrl,
    TELEGRAM_BASE_URL: partyUrl,
  };
  const server = startCli(['serve', '--port', '0'], { env });
  url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.stdout)![0], 50_000);
  owner = await Member.signUp(url);
  agent = await owner.newAgent();
});

afterAll(() => party.close().closeAllConnections());

afterEach(async () => {
  expect(await owner.balance()).toEqual({ available: '10.00', reserved: '0.00' });
});

/** Writes by hand, since a client library would not leave a request unfinished. */
function begin(path: string, headers: object, body: string | Buffer = '') {
  const all = { host: '127.0.0.1', connection: 'close', ...JSON_HEAD, ...headers };
  const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  let received = '';
  // The server may hang up while this is still writing.
  socket.on('error', () => {}).on('data', (piece) => (received += piece));
  socket.write(
    `POST ${path} HTTP/1.1\r\nauthorization: Bearer ${agent.token}\r\n${head.join('')}\r\n`,
  );
  socket.write(body);
  const reply = new Promise<string>((resolve) => socket.on('close', () => resolve(received)));
  return { socket, reply };
}

const post = (path: string, body: string, headers = {}) =>
  begin(path, { 'content-length': Buffer.byteLength(body), ...headers }, body).reply;

const refusal = (status: number, code: string) => RegExp(`^HTTP/1.1 ${status} .*"${code}`, 's');

describe.each(['/v1/tools/adjust_bid', '/mcp', '/v1/auth/login'])('a request to %s', (path) => {
  it('is refused as soon as it announces or sends too much', async () => {
    const tooLarge = refusal(413, 'body_too_large');
    expect(await begin(path, { 'content-length': 2 ** 40 }).reply).toMatch(tooLarge);
    const chunk = `${(MIB + 1).toString(16)}\r\n${' '.repeat(MIB + 1)}`;
    expect(await begin(path, { 'transfer-encoding': 'chunked' }, chunk).reply).toMatch(tooLarge);
    expect(await post(path, '{}', { cookie: 'x'.repeat(17_000) })).toMatch(
      refusal(431, 'headers_too_large'),
    );
  });

  it('is not unpacked', async () => {
    const headers = { 'content-encoding': 'gzip', 'content-length': BOMB.length };
    expect(await begin(path, headers, BOMB.subarray(0, 1_000)).reply).toMatch(
      refusal(415, 'compressed_body'),
    );
  });

  it('is not parsed if that would multiply it', async () => {
    const wide = `[${Array(300_000).fill('{}').join()}]`;
    for (const bids of [wide, JSON.stringify(wide), nested(400_000)]) {
      expect(await post(path, `{"bids":${bids}}`)).toMatch(refusal(413, 'too_many_values'));
    }
  });
});

it('refuses the widest and deepest arguments that it does parse, many at once', async () => {
  const lists = [`[${Array(49_000).fill('{}').join()}]`, nested(99_000)];
  const replies = lists.flatMap((bids) =>
    Array.from({ length: 4 }, () => post('/v1/tools/adjust_bid', `{"bids":${bids}}`)),
  );
  for (const reply of replies) {
    expect(await reply).toMatch(/^HTTP\/1.1 400 .*"bids[.0]*: (has more than 5000|is nested)/s);
  }
});

it('holds only so much of unfinished bodies, and serves others meanwhile', async () => {
  const almostAll = Buffer.alloc(MIB - 1, ' ');
  const stall = (address: string) =>
    begin('/v1/auth/login', { 'content-length': MIB, 'x-forwarded-for': address }, almostAll);
  const turnedAway = (requests: { socket }[], count: number) =>
    eventually(() => {
      expect(requests.filter(({ socket }) => socket.closed).length).toBeGreaterThanOrEqual(count);
    });
  const large = () => post('/v1/tools/get_balance', `{}${' '.repeat(MIB - 2)}`);

  const ofOne = Array.from({ length: 40 }, () => stall('192.0.2.1'));
  await turnedAway(ofOne, 40 - 16);
  expect(await large()).toMatch(/^HTTP\/1.1 200/);
  const ofMany = Array.from({ length: 300 }, (_, index) => stall(`2001:db8::${index}`));
  await turnedAway([...ofOne, ...ofMany], 340 - 64);
  expect((await agent.call('get_balance')).status).toBe(200);

  for (const { socket } of [...ofOne, ...ofMany]) socket.destroy();
  const replies = await Promise.all(ofOne.map(({ reply }) => reply));
  expect(replies).toContainEqual(expect.stringMatching(refusal(429, 'too_many_large_requests')));
  await eventually(async () => expect(await large()).toMatch(/^HTTP\/1.1 200/));
});

it("keeps only so many of a member's exports waiting for their readers", async () => {
  // Too long a log for the sockets' buffers to take whole.
  const filler = { dryRun: 'x'.repeat(16_000) };
  for (let key = 0; key < 4; key++) {
    const caller = await owner.newAgent();
    await Promise.all(Array.from({ length: 150 }, () => caller.call('get_balance', filler)));
  }
  const headers = { authorization: `Bearer ${owner.token}` };
  const download = () => fetch(`${url}/v1/audit/export?format=jsonl`, { headers });
  const unread = await Promise.all(Array.from({ length: 10 }, download));
  expect(await (await download()).json()).toMatchObject({ code: 'too_many_exports' });
  await Promise.all(unread.map(({ body }) => body!.cancel()));
  await eventually(() => owner.ok('GET', '/v1/audit/export?format=csv'));
});

describe("an upstream's answer", () => {
  let desk;
  beforeAll(async () => {
    desk = await startUpstream();
    const { id } = await owner.ok('POST', '/v1/upstreams', { alias: 'desk', url: desk.url });
    await owner.ok('PUT', `/v1/upstreams/${id}/tools/fetch_page`, { tier: 'read' });
  });

  it.each([
    ['has no end', endless, 'upstream_too_large'],
    ['is packed', packed, 'upstream_malformed'],
    [
      'is deeply nested',
      saying((id) => `{"id":${id},"result":{"content":${nested(100_000)}}}`),
      'upstream_too_large',
    ],
  ])('is refused, free of charge, when it %s', async (_how, onCall, code) => {
    desk.onCall = onCall;
    expect((await agent.call('desk_fetch_page', { url: 'a' })).body).toMatchObject({ code });
    expect((await callMcp(agent, 'desk_fetch_page', { url: 'a' })).content[0].text).toMatch(code);
  });
});

it.each([
  ['has no end', endless, 'platform_reply_too_large'],
  ['is packed', packed, 'platform_reply_unreadable'],
  [
    'is deeply nested',
    saying(() => `{"result":["\\u0000",${nested(100_000)}]}`),
    'platform_reply_unreadable',
  ],
])("refuses an ad platform's reply that %s", async (_how, given, code) => {
  answer = given;
  const connection = { platform: 'yandex_direct', credentials: { accessToken: 'token' } };
  expect((await owner.send('POST', '/v1/connections', connection)).body).toMatchObject({ code });
});

it.each([
  ['has no end', endless],
  ['is packed', packed],
  ['is deeply nested', saying(() => `{"ok":true,"result":${nested(100_000)}}`)],
])("refuses a chat service's reply that %s", async (_how, given) => {
  answer = given;
  const bot = { botToken: '1:sandbox-token-of-a-bot' };
  const { status, body } = await owner.send('POST', '/v1/channels/telegram-chats', bot);
  expect([status, body.detail]).toEqual([400, expect.stringContaining("Telegram's reply")]);
});

it.each([
  ['has no end', endless, 'too large'],
  ['is packed', packed, 'too large'],
  [
    'is deeply nested',
    saying(() => {
      const call = `{"type":"tool_use","id":"1","name":"get_balance","input":{"a":${nested(100_000)}}}`;
      return `{"content":[${call}],"stop_reason":"tool_use"}`;
    }),
    "not its protocol's reply",
  ],
])("fails a run whose model's reply %s", async (_how, given, words) => {
  answer = given;
  const model = { name: 'Model', protocol: 'anthropic', url: partyUrl, model: 'any' };
  const { id: endpointId } = await owner.ok('POST', '/v1/model-endpoints', model);
  const { id } = await owner.ok('POST', '/v1/runs', { task: 'Go', keyId: agent.keyId, endpointId });
  await eventually(async () => {
    const run = await owner.ok('GET', `/v1/runs/${id}`);
    expect([run.status, JSON.stringify(run)]).toEqual(['failed', expect.stringContaining(words)]);
  });
});
