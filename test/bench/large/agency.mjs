import { randomUUID } from 'node:crypto';
import { PASSWORD } from './sizes.mjs';

const ACCOUNTS_PER_CLIENT = 2;
const AGENTS = 8;
const SANDBOX_CLIENT = { clientId: 'sandbox-client', clientSecret: 'sandbox-secret' };

export const POLICY = {
  allowances: [{ currency: 'USD', threshold: '2', dailyCap: '5000' }],
  unaskedCuts: { maxPerDay: 20 },
};

export async function allPages(read) {
  const items = [];
  for (let cursor; cursor !== null;) {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

/** An agency with its accounts, clients, keys and policy, set up through the public API. */
export async function setUpAgency(http, { googleLogins }) {
  const enrol = async (path, body) => {
    const login = { email: `${randomUUID()}@example.com`, password: PASSWORD };
    return { login, ...(await http.post(path, undefined, { ...login, ...body })) };
  };
  const owner = await enrol('/v1/auth/signup', { tenantName: 'Agency' });
  const token = owner.accessToken;
  const post = (path, body) => http.post(path, token, body);

  await http.put('/v1/watch', token, { enabled: false });
  await http.put('/v1/policy', token, POLICY);
  for (const platform of ['yandex_direct', 'vk_ads']) {
    await post('/v1/connections', { platform, sandbox: true });
  }
  for (let login = 0; login < googleLogins; login++) {
    const credentials = { ...SANDBOX_CLIENT, refreshToken: `sandbox-login${login}` };
    await post('/v1/connections', { platform: 'google_ads', credentials });
  }
  const { items: accounts } = await http.get('/v1/accounts?limit=1000', token);
  for (const [place, { id }] of accounts.entries()) {
    const isLast = place === accounts.length - 1;
    const client = isLast ? 'Quiet' : `Client ${Math.floor(place / ACCOUNTS_PER_CLIENT) + 1}`;
    await http.patch('/v1/accounts', token, { accountIds: [id], client, monthlyTarget: '90000' });
  }
  const { items: clients } = await http.get('/v1/clients', token);
  const quietClient = clients.find(({ label }) => label === 'Quiet');
  const newKey = async (name, terms) => {
    const { id, key } = await post('/v1/keys', { name, access: 'write', ...terms });
    return { id, key };
  };
  const keys = [];
  while (keys.length < AGENTS) keys.push(await newKey(`agent-${keys.length + 1}`));
  const limit = { clientIds: [quietClient.id] };
  const invitation = await post('/v1/invitations', { role: 'approver', ...limit });
  return {
    tenantId: owner.tenantId,
    ownerId: owner.memberId,
    owner: owner.login,
    keys,
    clients,
    // These have a little work on the first day and none since: the worst case for a filter.
    quietClient,
    quietKey: await newKey('quiet', limit),
    quietMember: (await enrol('/v1/auth/join', { token: invitation.token })).login,
  };
}
