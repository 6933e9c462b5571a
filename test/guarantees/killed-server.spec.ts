import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { type Sandbox, startSandbox } from '#sandbox';
import { Agent, Http, Member } from '../support/clients.js';
import { eventually } from '../support/eventually.js';
import { startCli, tempFolder } from '../support/process.js';
import { firstCampaign } from '../support/world.js';

type Moment = 'reading' | 'before the write arrives' | 'after the write lands';

let sandbox: Sandbox;
let proxyUrl: string;
let dataDir: string;
let server: Awaited<ReturnType<typeof startDemo>>;
let trap: { moment: Moment; sprung: () => void } | undefined;

/** Stands between the server and the sandbox, and holds a request while the server is killed. */
const proxy = createServer((incoming, outgoing) => {
  const holds = (moment: Moment) => {
    if (trap?.moment !== moment) return false;
    trap.sprung();
    trap = undefined;
    return true;
  };
  void text(incoming).then((body) => {
    const { method, url: path = '', headers } = incoming;
    const isWrite = path.endsWith(':mutate') && !body.includes('validateOnly');
    if (path.endsWith(':search') ? holds('reading') : isWrite && holds('before the write arrives'))
      return;
    request(sandbox.url + path, { method, headers }, (answer) => {
      if (isWrite && holds('after the write lands')) return;
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers));
    }).end(body);
  });
});

async function startDemo() {
  const args = ['demo', '--json', '--port', '0', '--data-dir', dataDir, '--sandbox-url', proxyUrl];
  const cli = startCli(args, { env: { SEND_TIMEOUT_MS: '2000' } });
  const { url, email, password, apiKey } = JSON.parse((await cli.lines(1))[0]!);
  const session = await new Http(url).ok('POST', '/v1/auth/login', { email, password });
  return { cli, owner: new Member(url, session, email), agent: new Agent(url, apiKey, '') };
}

async function killAndRestart() {
  await server.cli.kill('SIGKILL');
  server = await startDemo();
}

async function killWhen(moment: Moment, act: () => Promise<unknown>) {
  const sprung = new Promise<void>((resolve) => (trap = { moment, sprung: resolve }));
  const acting = act().catch(() => 'cut off');
  await sprung;
  await killAndRestart();
  return acting;
}

/** Arguments that raise the first budget, and a count of the writes and fees from now on. */
async function stage() {
  const campaign = await firstCampaign(server.agent);
  const totals = async () => {
    const { items: writes } = await new Http(sandbox.url).ok('GET', '/_sandbox/writes');
    const { items: entries } = await server.owner.ok('GET', '/v1/ledger?limit=1000');
    return [
      writes.length,
      entries.filter(({ kind }: { kind: string }) => kind === 'capture').length,
    ];
  };
  const [writesBefore, feesBefore] = await totals();
  const since = async () => {
    const [writes, fees] = await totals();
    return { writes: writes - writesBefore, fees: fees - feesBefore };
  };
  return { args: campaign.budget(campaign.amount + 1), since };
}

const endsAs = (approval: { id: string }, status: string) =>
  eventually(() => server.owner.reaches(approval, status), 45_000);

beforeAll(async () => {
  sandbox = await startSandbox({ port: 0 });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  proxyUrl = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  dataDir = tempFolder();
  server = await startDemo();
}, 90_000);

afterAll(async () => {
  await server.cli.kill('SIGTERM');
  proxy.close().closeAllConnections();
  await sandbox.close();
}, 60_000);

const SLOW = 120_000;

test(
  'killed while previewing, pending, and just after the approval: one write and one fee',
  async () => {
    const { args, since } = await stage();
    expect(await killWhen('reading', () => server.agent.result('adjust_budget', args))).toBe(
      'cut off',
    );
    const approval = await server.agent.result('adjust_budget', args);
    await killAndRestart();
    await killWhen('reading', () => server.owner.decide('approve', approval));
    await endsAs(approval, 'succeeded');
    expect(await since()).toEqual({ writes: 1, fees: 1 });
  },
  SLOW,
);

test(
  'killed after the write lands: the read-back finds it, and it is not sent again',
  async () => {
    const { args, since } = await stage();
    const approval = await server.agent.result('adjust_budget', args);
    await killWhen('after the write lands', () => server.owner.decide('approve', approval));
    expect((await endsAs(approval, 'succeeded')).result.code).toBe('verified');
    expect(await since()).toEqual({ writes: 1, fees: 1 });
  },
  SLOW,
);

test(
  'killed just as it was sending: it says unknown, and is not sent again',
  async () => {
    const { args, since } = await stage();
    const approval = await server.agent.result('adjust_budget', args);
    await killWhen('before the write arrives', () => server.owner.decide('approve', approval));
    await endsAs(approval, 'unknown');
    expect(await since()).toEqual({ writes: 0, fees: 0 });
    // Only its own fee stays reserved: that of the call cut off in the first test has been released.
    await eventually(
      async () => expect((await server.owner.balance()).reserved).toBe('0.03'),
      45_000,
    );
  },
  SLOW,
);
