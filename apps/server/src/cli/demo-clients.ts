import { signIn } from './demo-api.js';

// A target is the month's projected spend times one of these, so that not every client is on pace.
const TARGET_SHARES = [1, 1, 1.3, 1, 0.8, 1];

/** The fields of replies that are needed here. */
interface Reply {
  readonly items: readonly {
    readonly id: string;
    readonly name: string;
    readonly platform: string;
    readonly client?: object | null;
    readonly accounts: readonly { id: string; pace: { projected?: { amount: string } | null } }[];
  }[];
}

const clientOf = (accountName: string): string => accountName.replace(/ (US|Japan|Europe)$/, '');

/** Gives the sandbox's accounts their clients and monthly targets, unless someone has begun to. */
export async function addDemoClients(
  url: string,
  login: object,
  hasRoster: boolean,
): Promise<void> {
  const owner = await signIn<Reply>(url, login);
  const list = async (path: string): Promise<Reply['items']> => (await owner('GET', path)).items;
  const before = await list('/v1/accounts?limit=100');
  for (const platform of new Set(hasRoster ? before.map((account) => account.platform) : [])) {
    await owner('POST', '/v1/connections', { platform, sandbox: true, roster: true });
  }
  const left = new Set(before.some(({ client }) => client) ? before.map(({ id }) => id) : []);
  const fresh = (await list('/v1/accounts?limit=100')).filter(({ id }) => !left.has(id));
  if (fresh.length === 0) return;

  for (const { id, name } of fresh) {
    await owner('PATCH', `/v1/accounts/${id}`, { client: clientOf(name) });
  }
  for (const [at, { accounts }] of (await list('/v1/pace')).entries()) {
    const share = TARGET_SHARES[at % TARGET_SHARES.length] ?? 1;
    for (const { id, pace } of accounts.filter((account) => !left.has(account.id))) {
      const monthlyTarget = Number((Number(pace.projected?.amount ?? 0) * share).toPrecision(2));
      if (monthlyTarget > 0) await owner('PATCH', `/v1/accounts/${id}`, { monthlyTarget });
    }
  }
}
