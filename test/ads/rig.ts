import { randomBytes, randomUUID } from 'node:crypto';
import { Database, SecretBox } from '#libs/database';
import type { ReadTool, WriteTool } from '#libs/gate';
import { orThrow, Refusal, validate } from '#libs/kernel';
import { startSandbox } from '#sandbox';
import { adAccountsSlice } from '../../libs/ads/src/connections/connections.slice.js';
import { TokenStore } from '../../libs/ads/src/connections/token-store.js';
import { googleAds } from '../../libs/ads/src/google-ads/google-ads.platform.js';
import { AdTools } from '../../libs/ads/src/tools/ad-tools.js';
import { createMigratedDatabase } from '../support/database.js';
import { WireTap } from './wire-tap.js';

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** The ad tools on the real adapter, talking to the emulator over HTTP, with no gate around them. */
export async function startRig({ pageRows = undefined as number | undefined, google = {} } = {}) {
  let sandbox = await startSandbox({ port: 0, pageRows });
  const tap = new WireTap(sandbox.url);
  const base = `${await tap.listen()}/google_ads`;
  const platform = googleAds.create(googleAds.settingsSchema.parse(google));
  const database = new Database(await createMigratedDatabase(), 2);
  const tokens = new TokenStore(database, new SecretBox([randomBytes(32)]));
  const grant = {
    id: randomUUID(),
    baseUrl: base,
    credentials: googleAds.sandboxCredentials(randomUUID()),
    tokens: tokens.keeperFor('tenant', 'connection'),
  };
  const { tools } = new AdTools({
    open: (_tenantId, account) => Promise.resolve(platform.open(grant, account)),
  });

  const discovery = await platform.discover(grant);
  const accounts = discovery.accounts.map((account) => ({
    ...account,
    id: `google_ads:${account.externalId}`,
  }));
  const state = {
    [adAccountsSlice.name]: [
      { id: 'connection', platform: 'google_ads', sandbox: false, accounts },
    ],
  };
  const context = { tenantId: 'tenant', keyId: 'key', scope: {}, state };

  /** Runs a read, or previews a write. */
  async function call(name: string, input: object, scope = {}) {
    const tool = tools.find((each) => each.name === name)!;
    const args = validate(tool.input, input);
    if (args instanceof Refusal) return args as never;
    const run =
      tool.tier === 'read'
        ? (tool as ReadTool).run(args, { ...context, scope })
        : tool.preview(args, { ...context, scope });
    return JSON.parse(JSON.stringify(await run));
  }

  const writeTool = (name: string) => tools.find((each) => each.name === name) as WriteTool;

  async function control(route: string, body: object) {
    const reply = await fetch(`${sandbox.url}/_sandbox/${route}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ platform: 'google_ads', ...body }),
    });
    if (!reply.ok) throw new Error(await reply.text());
  }

  return {
    tap,
    tools,
    platform,
    grant,
    discovery,
    accounts,
    call,
    control,
    execute: (name: string, { plan }, limits = {}) =>
      writeTool(name).execute(plan, {
        ...context,
        maySend: () => true,
        timeoutMs: 5_000,
        ...limits,
      }),
    verify: (name: string, { plan }) => writeTool(name).verify(plan, context),
    writes: async () => (await (await fetch(`${sandbox.url}/_sandbox/writes`)).json()).items,
    /** The campaign whose name holds `search`, and the arguments that name it. */
    async campaign(search: string, status?: string) {
      const [found] = orThrow(await call('list_campaigns', { search, status })).items;
      const ids = { accountId: found.accountId, campaignId: found.id };
      return { ...(await call('get_campaign', ids)), ids };
    },
    async restartSandbox() {
      await sandbox.close();
      sandbox = await startSandbox({ port: 0, pageRows });
      tap.target = sandbox.url;
    },
    close: () => Promise.all([platform.close(), tap.close(), sandbox.close(), database.close()]),
  };
}

/** One of each kind of write, on the first campaign, with the id that the sandbox reports. */
export async function everyWrite(rig: Rig) {
  const { ids, groups, keywords } = await rig.campaign('Loose leaf');
  const paused = await rig.campaign('Iced tea');
  const lifetime = await rig.campaign('Spring harvest');
  const budget = { currency: 'USD', amount: '100' };
  const bid = (target: object) => ({
    ...ids,
    currency: 'USD',
    bids: [{ ...target, amount: '1.10' }],
  });
  return {
    pause: ['manage_campaign', { ...ids, action: 'pause' }, ids.campaignId],
    resume: ['manage_campaign', { ...paused.ids, action: 'resume' }, paused.id],
    'daily budget': ['adjust_budget', { ...ids, ...budget, period: 'daily' }, ids.campaignId],
    'lifetime budget': [
      'adjust_budget',
      { ...lifetime.ids, ...budget, period: 'lifetime' },
      lifetime.id,
    ],
    'group bid': ['adjust_bid', bid({ groupId: groups[0].id }), groups[0].id],
    'keyword bid': [
      'adjust_bid',
      bid({ groupId: groups[0].id, keywordId: keywords[0].id }),
      keywords[0].id,
    ],
  } as const;
}

export const googleError = (status: number, errorCode: object, details?: object) => ({
  status,
  body: {
    error: {
      code: status,
      status: 'FAILED',
      message: 'Failed.',
      details: [
        { '@type': 'type.googleapis.com/google.rpc.DebugInfo' },
        {
          '@type': 'type.googleapis.com/google.ads.googleads.v26.errors.GoogleAdsFailure',
          errors: [{ errorCode, message: 'Explained.', details }],
        },
      ],
    },
  },
});
