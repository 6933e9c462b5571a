import { randomBytes, randomUUID } from 'node:crypto';
import { Database, SecretBox } from '#libs/database';
import type { ReadTool, WriteTool } from '#libs/gate';
import { accessSlice } from '#libs/identity';
import { Clock, orThrow, Refusal, validate } from '#libs/kernel';
import { startSandbox } from '#sandbox';
import { adAccountsSlice } from '../../libs/ads/src/connections/connections.slice.js';
import { TokenStore } from '../../libs/ads/src/connections/token-store.js';
import { googleAds } from '../../libs/ads/src/google-ads/google-ads.platform.js';
import type { PlatformDefinition } from '../../libs/ads/src/port/platform.js';
import { AdTools } from '../../libs/ads/src/tools/ad-tools.js';
import { createMigratedDatabase } from '../support/database.js';
import { WireTap } from './wire-tap.js';

export type Rig = Awaited<ReturnType<typeof startRig>>;

interface RigOptions {
  platform?: PlatformDefinition;
  /** The platform's environment variables. */
  settings?: object;
  /** Passed to the sandbox, as is any other option of `startSandbox`. */
  pageRows?: number;
  [sandboxOption: string]: unknown;
}

// Migrating is the slow part, so the rigs of one spec file share a database, each as its own tenant.
let databaseUrl: Promise<string> | undefined;

/** The ad tools on a real adapter, talking to its emulator over HTTP, with no gate around them. */
export async function startRig(options: RigOptions = {}) {
  const { platform: definition = googleAds, settings = {}, ...sandboxOptions } = options;
  let sandbox = await startSandbox({ port: 0, ...sandboxOptions });
  const tap = new WireTap(sandbox.url);
  const platform = definition.create(definition.settingsSchema.parse(settings));
  const database = new Database(await (databaseUrl ??= createMigratedDatabase()), 2);
  const tokens = new TokenStore(database, new SecretBox([randomBytes(32)]));
  const baseUrl = `${await tap.listen()}/${definition.id}`;
  const tenantId = randomUUID();

  /** Another connection, with no token yet. */
  function grantFor(credentials = definition.sandboxCredentials(tenantId)) {
    const id = randomUUID();
    return { id, baseUrl, credentials, tokens: tokens.keeperFor(tenantId, id) };
  }

  const grant = grantFor();
  const { tools } = new AdTools(
    { open: (_tenantId, account) => Promise.resolve(platform.open(grant, account)) },
    // The log of executed writes and the report files belong to a server, which a rig lacks.
    undefined,
    undefined,
    new Clock(),
  );

  const discovery = await platform.discover(grant);
  const accounts = discovery.accounts.map((account) => ({
    ...account,
    id: `${definition.id}:${account.externalId}`,
  }));
  const state = {
    [accessSlice.name]: accessSlice.initialState,
    [adAccountsSlice.name]: [{ id: grant.id, platform: definition.id, sandbox: false, accounts }],
  };
  const context = { tenantId, keyId: 'key', scope: {}, state };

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
      body: JSON.stringify({ platform: definition.id, ...body }),
    });
    if (!reply.ok) throw new Error(await reply.text());
  }

  return {
    tap,
    tools,
    platform,
    grant,
    grantFor,
    /** The adapter on one account, by default the first. */
    client: (account = accounts[0]) => platform.open(grant, account),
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
      sandbox = await startSandbox({ port: 0, ...sandboxOptions });
      tap.target = sandbox.url;
    },
    close: () => Promise.all([platform.close(), tap.close(), sandbox.close(), database.close()]),
  };
}

/** One of each kind of write on Google Ads, with the id that the sandbox reports. */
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

/** Send limits whose time to send is soon over. */
export function sendWithin(ms: number) {
  const untilMs = performance.now() + ms;
  return { maySend: () => performance.now() < untilMs, timeoutMs: 5_000 };
}
