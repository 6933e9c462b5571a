const PASSWORD = 'correct horse battery staple';
const SIGN_IN_EVERY_MS = 5 * 60_000;

export function expectOk({ outcome, code, body, record }) {
  if (outcome === 'ok') return body;
  throw new Error(`${record.action} was refused with ${code}: ${body.detail}`);
}

/** What an approval's card says will be written. A plan's items are in running order. */
export const cardOf = ({ version, args, items }) => ({
  version,
  amount: args.amount,
  until: args.until,
  items: items?.filter(({ status }) => status !== 'dropped').map((item) => item.args),
});

/** A person with a login. */
export class Member {
  constructor(tenant, name) {
    this.tenant = tenant;
    this.login = { email: `${name}.${tenant.name}@example.com`, password: PASSWORD };
  }

  async signIn(path, details) {
    const { client, name } = this.tenant;
    this.signedInAtMs = Date.now();
    const call = { path, body: { ...this.login, ...details } };
    const reply = await client.insist(() => client.send({ tenant: name, action: 'sign-in' }, call));
    ({ accessToken: this.token, memberId: this.id } = expectOk(reply));
  }

  async send(note, call) {
    if (Date.now() - this.signedInAtMs > SIGN_IN_EVERY_MS) await this.signIn('/v1/auth/login');
    const { client, name } = this.tenant;
    const noted = { tenant: name, memberId: this.id, ...note };
    return client.send(noted, { ...call, token: this.token });
  }

  /** A person acts on what they were last shown, and on nothing newer. */
  decide(action, approval, body, note) {
    const { id, version } = approval;
    return this.send(
      { action, approvalId: id, seen: cardOf(approval), ...note },
      { path: `/v1/approvals/${id}/${action}`, body: body ?? { version } },
    );
  }
}
