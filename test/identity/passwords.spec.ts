import { afterEach, describe, expect, it } from '@jest/globals';
import { MINUTE_MS } from '#libs/kernel';
import { Mailer } from '#libs/mail';
import { loadConfig } from '../../apps/server/src/config.js';
import { Http, Member, PASSWORD } from '../support/clients.js';
import { resetTokenIn, useMailbox } from '../support/mailbox.js';
import { sendRaw } from '../support/mcp.js';
import { runCli } from '../support/process.js';
import { useWorld } from '../support/world.js';

const NEW_PASSWORD = 'a new and better password';
const mail = useMailbox();
const world = useWorld({ nodes: 2, env: mail.env });

const auth = (action: string, body: object, node = 0) =>
  new Http(world.nodes[node].url).send('POST', `/v1/auth/${action}`, body);
const loginStatus = async (email: string, password: string, tenantId?: string) =>
  (await auth('login', { email, password, tenantId })).status;
const change = (member: Http, currentPassword = PASSWORD) =>
  member.send('POST', '/v1/me/password', { currentPassword, newPassword: NEW_PASSWORD });
const reset = (token: string, node = 0) =>
  auth('reset-password', { token, password: NEW_PASSWORD }, node);

/** What the other node says to a session's access token and refresh token. */
const statusesOf = async ({ accessToken, refreshToken }) => [
  (await new Http(world.nodes[1].url, accessToken).send('GET', '/v1/me')).status,
  (await auth('refresh', { refreshToken }, 1)).status,
];

async function mailedToken(email: string) {
  await auth('forgot-password', { email });
  return resetTokenIn(await mail.next(email));
}

async function joinAnother(email: string, tenantName: string) {
  const host = await Member.signUp(world.url, { tenantName });
  const { token } = await host.ok('POST', '/v1/invitations', { role: 'viewer' });
  return (await auth('join', { token, email, password: PASSWORD })).body;
}

afterEach(() => {
  mail.beforeAccepting = async () => {};
});

it('tells a member who they are, and anyone the ways in', async () => {
  const viewer = await (await Member.signUp(world.url, { tenantName: 'Acme' })).invite('viewer');
  expect(await viewer.ok('GET', '/v1/me')).toEqual({
    memberId: viewer.session.memberId,
    email: viewer.email,
    role: 'viewer',
    clientIds: null,
    hasSecondFactor: false,
    permissions: expect.arrayContaining(['view', 'own_login']),
    tenant: { id: viewer.session.tenantId, name: 'Acme', requiresSecondFactor: false },
  });
  expect(await new Http(world.url).ok('GET', '/v1/auth/options')).toMatchObject({
    needsFirstOwner: false,
    isSignupOpen: true,
    defaultCurrency: 'USD',
    canEmail: true,
  });
});

describe('a change of password', () => {
  it("ends the member's sessions and reset links on every node, and nobody else's", async () => {
    const owner = await Member.signUp(world.url);
    const viewer = await owner.invite('viewer');
    await viewer.on(world.nodes[1]).ok('GET', '/v1/me');
    const token = await mailedToken(viewer.email);
    const { body: fresh } = await change(viewer);
    expect(await statusesOf(viewer.session)).toEqual([401, 401]);
    expect(await statusesOf(fresh)).toEqual([200, 200]);
    expect(await statusesOf(owner.session)).toEqual([200, 200]);
    expect((await reset(token)).body.code).toBe('invalid_reset_link');
    expect(await loginStatus(viewer.email, PASSWORD)).toBe(401);
    expect(await loginStatus(viewer.email, NEW_PASSWORD)).toBe(200);
    const events = await world.events(owner.session.tenantId);
    expect(events.at(-1)).toMatchObject({
      type: 'PasswordChanged',
      data: { memberId: viewer.session.memberId, proof: 'current_password' },
    });
    expect(JSON.stringify(events)).not.toContain(viewer.email);
  });

  it('needs the current one, and allows as few guesses as signing in', async () => {
    const owner = await Member.signUp(world.url);
    const replies = await Promise.all(Array.from({ length: 12 }, () => change(owner, 'a guess')));
    expect(replies.filter(({ body }) => body.code === 'wrong_password')).toHaveLength(10);
    expect(replies.filter(({ status }) => status === 429)).toHaveLength(2);
    expect(await statusesOf(owner.session)).toEqual([200, 200]);
  });

  it('leaves no session to a sign-in or a refresh that raced with it', async () => {
    const owner = await Member.signUp(world.url);
    const [changed, ...raced] = await Promise.all([
      change(owner),
      auth('refresh', { refreshToken: owner.session.refreshToken }, 1),
      ...Array.from({ length: 6 }, () =>
        auth('login', { email: owner.email, password: PASSWORD }, 1),
      ),
    ]);
    expect(changed.status).toBe(200);
    for (const { status, body } of raced) {
      expect(status === 200 ? await statusesOf(body) : [status, status]).toEqual([401, 401]);
    }
  });
});

it('ends access tokens too at a logout everywhere, which an ended session cannot repeat', async () => {
  const { email, session } = await Member.signUp(world.url);
  const everywhere = { refreshToken: session.refreshToken, everywhere: true };
  expect((await auth('logout', everywhere)).status).toBe(204);
  const { body: next } = await auth('login', { email, password: PASSWORD });
  expect((await auth('logout', everywhere)).body.code).toBe('session_ended');
  expect(await statusesOf(session)).toEqual([401, 401]);
  expect(await statusesOf(next)).toEqual([200, 200]);
});

describe('an e-mailed reset link', () => {
  it('starts with the public URL, whatever the Host header says, and works once', async () => {
    const { email, session } = await Member.signUp(world.url);
    await sendRaw(`${world.url}/v1/auth/forgot-password`, {
      headers: { host: 'elsewhere.example', 'x-forwarded-host': 'elsewhere.example' },
      body: JSON.stringify({ email: ` ${email.toUpperCase()} `, language: 'ru' }),
    });
    const letter = await mail.next(email);
    const token = resetTokenIn(letter);
    expect(letter).toMatchObject({
      from: 'gate@example.com',
      subject: 'Сброс пароля в Countersign',
    });
    expect(letter.text.match(/http\S+/g)).toEqual([`${world.url}/app/reset#token=${token}`]);
    expect((await auth('reset-password', { token, password: 'short' })).status).toBe(400);
    const replies = await Promise.all([reset(token, 0), reset(token, 1)]);
    const [won, lost] = replies.toSorted((a, b) => a.status - b.status);
    expect(lost.body.code).toBe('invalid_reset_link');
    expect(await statusesOf(won.body)).toEqual([200, 200]);
    expect(await statusesOf(session)).toEqual([401, 401]);
    expect(await loginStatus(email, NEW_PASSWORD)).toBe(200);
  });

  it('is answered before it is sent, and throttled, just as for an unknown address', async () => {
    const { email } = await Member.signUp(world.url);
    let accept;
    const held = new Promise<void>((resolve) => (accept = resolve));
    mail.beforeAccepting = () => held;
    for (const address of ['nobody@example.com', email]) {
      const statuses = [];
      for (const node of [0, 1, 0, 1]) {
        statuses.push((await auth('forgot-password', { email: address }, node)).status);
      }
      expect(statuses).toEqual([204, 204, 204, 429]);
    }
    accept();
    const first = await mail.next(email);
    await mail.next(email);
    await mail.next(email);
    expect(mail.unread).toEqual([]);
    expect((await reset(resetTokenIn(first))).status).toBe(200);
  });

  it("opens one tenant's login, and lets no tenant's name pass for a link", async () => {
    const { email, session } = await Member.signUp(world.url, { tenantName: 'Acme' });
    const other = await joinAnother(email, 'Go to\nhttps://elsewhere.example');
    await auth('forgot-password', { email });
    const [, first, second] = (await mail.next(email)).text.split('\n\n');
    expect(first).toMatch(/^"Acme"\n\S+$/);
    expect(second).toMatch(/^"Go to https elsewhere example"\n\S+$/);
    expect((await reset(resetTokenIn({ text: second }))).body.tenantId).toBe(other.tenantId);
    expect(await loginStatus(email, PASSWORD, session.tenantId)).toBe(200);
    expect(await statusesOf(session)).toEqual([200, 200]);
  });

  it('dies with its member, and after 30 minutes', async () => {
    const owner = await Member.signUp(world.url);
    const [leaver, stayer] = [await owner.invite('admin'), await owner.invite('admin')];
    const [left, inTime, late] = await Promise.all(
      [leaver, stayer, owner].map(({ email }) => mailedToken(email)),
    );
    await owner.ok('DELETE', `/v1/members/${leaver.session.memberId}`);
    expect((await reset(left)).body.code).toBe('invalid_reset_link');
    world.clock.advance(29 * MINUTE_MS);
    expect((await reset(inTime)).status).toBe(200);
    world.clock.advance(MINUTE_MS);
    expect((await reset(late)).body.code).toBe('invalid_reset_link');
    world.clock.advance(-30 * MINUTE_MS);
  });

  it('is still sent when the server stops at once', async () => {
    const { email } = await Member.signUp(world.url);
    const node = await world.startNode();
    await new Http(node.url).ok('POST', '/v1/auth/forgot-password', { email });
    await node.stop();
    expect(mail.unread.splice(0)).toMatchObject([{ recipients: [email] }]);
  });
});

describe('mail', () => {
  const letter = { to: 'ada@example.com', subject: 'Hello', text: 'Hello' };

  it("reports the SMTP server's refusal, and checks its certificate", async () => {
    mail.beforeAccepting = () => Promise.reject(new Error('Mailbox full'));
    await expect(new Mailer(mail.env).send(letter)).rejects.toThrow('Mailbox full');
    const SMTP_URL = `${mail.env.SMTP_URL}?ignoreTLS=false`;
    await expect(new Mailer({ ...mail.env, SMTP_URL }).send(letter)).rejects.toThrow('certificate');
  });

  it.each([
    [{ SMTP_URL: 'smtp://127.0.0.1' }, 'MAIL_FROM: is needed'],
    [{ SMTP_URL: '127.0.0.1:25', MAIL_FROM: 'a@example.com' }, 'SMTP_URL: must look like'],
    [{ MAIL_FROM: 'Countersign' }, 'MAIL_FROM: must be'],
  ])('stops the start with %j', (env, words) => {
    expect(() => loadConfig(env)).toThrow(words);
  });
});

it('lets the operator print a link for one login, and logs that', async () => {
  const { email } = await Member.signUp(world.url);
  const { tenantId, memberId } = await joinAnother(email, 'Other');
  const env = { ...world.storeEnv, PUBLIC_URL: 'https://gate.example/' };
  const run = (...args: string[]) => runCli(['reset-password', ...args], { env });
  const [ambiguous, chosen] = await Promise.all([
    run(email),
    run(email.toUpperCase(), '--tenant', tenantId),
  ]);
  expect(ambiguous).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(tenantId),
  });
  expect(chosen.stdout).toContain('\nhttps://gate.example/app/reset#token=csp_');
  expect((await reset(resetTokenIn({ text: chosen.stdout }))).body.memberId).toBe(memberId);
  expect((await world.events(tenantId)).slice(-2)).toMatchObject([
    { type: 'PasswordResetLinkPrinted', actor: { type: 'operator' }, data: { memberId } },
    { type: 'PasswordChanged', data: { memberId, proof: 'reset_link' } },
  ]);
}, 60_000);
