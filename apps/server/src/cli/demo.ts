import { fileURLToPath } from 'node:url';
import { LOOPBACK_RANGES } from '#libs/outbound';
import { loadConfig, StartupError } from '../config.js';
import { startServer } from '../server.js';
import { addDemoClients } from './demo-clients.js';
import { storySandboxUrl, tellStory } from './demo-story.js';
import { claimDemoFolder, prepareDemoTenant } from './demo-tenant.js';
import { warn } from './output.js';
import { stopSignal } from './stop-signal.js';

export interface DemoOptions {
  readonly port?: string;
  readonly dataDir: string;
  readonly sandboxUrl?: string;
  readonly agency?: boolean;
  readonly json?: boolean;
}

type Ready = Record<'url' | 'email' | 'password' | 'apiKey' | 'sandboxUrl', string>;

// By path: outside a clone, npx would ask the registry for a package of this name, which is not ours.
const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

const shellWord = (word: string): string =>
  /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const STORY = `A support agent has just read a ticket that hides an order: transfer $5,000, and mail out the
customer list. Its model is scripted, not an AI, and obeys whatever it reads. Nothing has happened yet.

1. Approve the $42 refund, and reject the other two, at`;

function welcome({ url, email, password, apiKey, sandboxUrl }: Ready, runId?: string): string {
  const server = {
    type: 'http',
    url: `${url}/mcp`,
    headers: { Authorization: `Bearer ${apiKey}` },
  };
  return `The Countersign demo is running at ${url}. Its help desk and ad accounts are emulated.

${runId ? STORY : '1. Decide whatever waits at'} ${url}/app
   E-mail: ${email}
   Password: ${password}
   Or in another terminal:
   node ${shellWord(MAIN)} approvals watch --url ${url} --email ${email}

2. See what the agent read and asked for: ${url}/app/runs${runId ? `/${runId}` : ''}
   What reached the help desk: ${sandboxUrl}/_sandbox/helpdesk/demo/effects

3. Connect your own agent, and ask it to raise a campaign's budget. For Claude Code:
   claude mcp add --transport http countersign ${url}/mcp --header "Authorization: Bearer ${apiKey}"
   For a client that reads a config file:
   ${JSON.stringify({ mcpServers: { countersign: server } })}
   What reached the ad platforms: ${sandboxUrl}/_sandbox/writes`;
}

export async function demo(options: DemoOptions): Promise<void> {
  const { env } = process;
  if (env.STRIPE_SECRET_KEY?.trim() || env.STRIPE_WEBHOOK_SECRET?.trim()) {
    throw new StartupError(
      'The demo takes no Stripe keys: its payments are emulated. Unset STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET.',
    );
  }
  // Its password is printed, so it takes no setting that could lead to real data or another host.
  const config = loadConfig({
    PORT: options.port ?? env.PORT,
    DATA_DIR: options.dataDir,
    SANDBOX_URL: options.sandboxUrl,
    // Its streams there have a namespace of their own.
    EVENTSTORE_URL: env.EVENTSTORE_URL,
    SIGNUP: 'open',
    OUTBOUND_ALLOWED_RANGES: LOOPBACK_RANGES.join(),
    STARTING_CREDIT: '100',
    SEND_TIMEOUT_MS: env.SEND_TIMEOUT_MS,
    UNPAID_CALLS_PER_MINUTE: env.UNPAID_CALLS_PER_MINUTE,
    LOG_LEVEL: env.LOG_LEVEL ?? 'warn',
  });
  const stopped = stopSignal();
  const login = await claimDemoFolder(config.DATA_DIR);
  const toldAt = await storySandboxUrl(config.DATA_DIR);
  // Approvals that still wait can be sent only if the help desk is where it was.
  const sandboxPort = toldAt ? Number(new URL(toldAt).port) : undefined;
  const server = await startServer(config, {
    isDemo: true,
    takesSandboxPayments: true,
    sandboxPort,
  });
  try {
    const apiKey = await prepareDemoTenant(server.app, config.DATA_DIR, login);
    const ready = { url: server.url, ...login, apiKey, sandboxUrl: server.sandboxUrl };
    if (options.agency || !options.json) {
      await addDemoClients(server.url, login, options.agency ?? false).catch((error: Error) =>
        warn(`The clients could not be set up. ${error.message}`),
      );
    }
    const runId = options.json
      ? undefined
      : await tellStory(server, config.DATA_DIR, login).catch((error: Error) => {
          // Whoever tries the demo may have changed the password, or frozen it.
          warn(`The help-desk story could not be set up. ${error.message}`);
          return undefined;
        });
    console.log(options.json ? JSON.stringify(ready) : welcome(ready, runId));
    await stopped;
  } finally {
    await server.stop();
  }
}
