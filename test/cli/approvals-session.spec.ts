import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it } from '@jest/globals';
import { Member, PASSWORD } from '../support/clients.js';
import { eventually } from '../support/eventually.js';
import { runCli, tempFolder } from '../support/process.js';
import { useWorld } from '../support/world.js';
import { approvals, expectFailure, scriptedTool, startApprovals, useDeadPort } from './harness.js';

const settings = { JWT_SECRET: 'a'.repeat(32) };
const world = useWorld({ tools: [scriptedTool], env: settings });
const deadPort = useDeadPort();
const stdin = `${PASSWORD}\n`;
const reason = 'It converts well';

const refreshTokensOf = ({ session }: Member) =>
  world.sql.query("SELECT hash FROM tokens WHERE kind = 'refresh' AND subject_id = $1", [
    session.memberId,
  ]);

it('leaves nothing on disk and no login on the server, whether it succeeds or fails', async () => {
  const { owner, agent } = await world.newTenant();
  const { id } = await agent.result('scripted', { reason });
  const before = await refreshTokensOf(owner);
  const [HOME, TMPDIR, cwd] = [tempFolder(), tempFolder(), tempFolder()];
  const run = (...args: string[]) =>
    runCli(['approvals', '--url', `${world.url}/`, ...args, '--email', owner.email], {
      stdin: `${PASSWORD}\r\nignored\n`,
      env: { HOME, TMPDIR },
      cwd,
    });

  expect(await run('reject', id, '--version', '1', '--reason', 'No')).toMatchObject({ code: 0 });
  expect(await run('approve', id, '--version', '1')).toMatchObject({ code: 1 });
  expect([HOME, TMPDIR, cwd].flatMap((folder) => readdirSync(folder))).toEqual([]);
  expect(await refreshTokensOf(owner)).toEqual(before);
});

it('takes the password from standard input only', async () => {
  const { email } = await Member.signUp(world.url);
  const args = ['approvals', '--url', world.url, '--email', email];
  const env = { COUNTERSIGN_PASSWORD: PASSWORD };
  expectFailure(await runCli(args, { env }), 'first line of standard input');
  expectFailure(await runCli([...args, '--password', PASSWORD]), "unknown option '--password'");
  expectFailure(await runCli(args, { stdin: 'not the password' }), 'the password is wrong');
});

it('asks for --tenant when a login opens several', async () => {
  const [first, second] = [await Member.signUp(world.url), await world.newTenant()];
  const { token } = await second.owner.ok('POST', '/v1/invitations', { role: 'approver' });
  await first.ok('POST', '/v1/auth/join', { token, email: first.email, password: PASSWORD });
  const { id } = await second.agent.result('scripted', { reason });

  expectFailure(await approvals(first), '--tenant: this login opens several tenants');
  expect((await approvals(first, 'show', id, '--tenant', second.tenantId)).code).toBe(0);
  const elsewhere = await approvals(first, '--tenant', first.session.tenantId, 'show', id);
  expectFailure(elsewhere, 'There is no such approval');
});

it('says in one line that the server is down, or what is wrong with the command', async () => {
  const url = `http://127.0.0.1:${await deadPort()}`;
  const run = (...args: string[]) =>
    runCli(['approvals', ...args], { stdin, env: { COUNTERSIGN_URL: url } });
  const email = ['--email', 'a@example.com'];
  expectFailure(await run(...email), `Cannot reach ${url}`);
  expectFailure(await run(...email, '--url', world.sandbox.url), 'is not Countersign');
  expectFailure(await run(...email, '--url', 'nowhere'), '--url or COUNTERSIGN_URL must be');
  expectFailure(await run('aprove'), '"aprove" was not expected');
  expectFailure(await run(), '--email');
});

it('does not follow a redirect with the password', async () => {
  const paths: unknown[] = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const run = await runCli(['approvals', '--url', url, '--email', 'a@example.com'], { stdin });
  server.close();
  expectFailure(run, 'HTTP 307');
  expect(paths).toEqual(['/v1/auth/login']);
});

it('watches through a restart that ends its access token, and signs out on Ctrl-C', async () => {
  const { owner, agent } = await world.newTenant();
  const before = await refreshTokensOf(owner);
  const first = await agent.result('scripted', { outcome: 'unknown', reason });
  const watch = startApprovals(owner, 'watch');
  const announces = (text: string) => eventually(() => expect(watch.stdout).toContain(text));
  await announces(`${first.id}: pending`);
  await owner.decide('approve', first);
  await announces(`${first.id}: unknown`);

  settings.JWT_SECRET = 'b'.repeat(32);
  await world.restart(() => eventually(() => expect(watch.stderr).toContain('Still trying')));
  // The first call may meet a connection that the old server closed.
  const second = await eventually(() => agent.result('scripted', { name: 'Coffee', reason }));
  await announces(`${second.id}: pending`);

  const { code, stdout } = await watch.kill('SIGINT');
  expect(code).toBe(0);
  expect(stdout.match(/^Approval /gm)).toHaveLength(3);
  expect(await refreshTokensOf(owner)).toEqual(before);
});

it('stops watching for a member who is removed', async () => {
  const { owner, agent } = await world.newTenant();
  const approver = await owner.invite('approver');
  const { id } = await agent.result('scripted', { reason });
  const watch = startApprovals(approver, 'watch', '--json');
  expect(JSON.parse((await watch.lines(1))[0]!)).toMatchObject({ id });
  await owner.ok('DELETE', `/v1/members/${approver.session.memberId}`);
  expectFailure(await watch.exited, 'This session has ended');
});
