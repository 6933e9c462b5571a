import type { CheckReport } from '#libs/ads';
import type { Page } from '#libs/kernel';
import { atDesk, type Desk, type DeskOptions } from './approvals/desk.js';
import { printJson } from './output.js';
import { quoted } from './plain-text.js';

// One account's reads run one after another, and may wait for a report to be built.
const CHECK_TIMEOUT_MS = 10 * 60_000;
const EXIT_DIFFERS = 2;

export type CheckOptions = DeskOptions;

interface Connection {
  readonly id: string;
  readonly platform: string;
  readonly sandbox: boolean;
  readonly accounts: readonly { readonly id: string; readonly name: string }[];
}

interface Subject {
  readonly kind: 'connection' | 'account';
  readonly id: string;
  readonly name: string;
  readonly sandbox: boolean;
}

async function* connections({ session }: Desk): AsyncGenerator<Connection> {
  for (let cursor: string | null = '0'; cursor !== null;) {
    const page: Page<Connection> = await session.request(`/v1/connections?cursor=${cursor}`);
    yield* page.items;
    cursor = page.nextCursor;
  }
}

async function subjectsNamed(desk: Desk, typed: string | undefined): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for await (const { id, platform, sandbox, accounts } of connections(desk)) {
    const isWhole = typed === undefined || typed === id || typed === platform;
    if (isWhole) subjects.push({ kind: 'connection', id, name: platform, sandbox });
    for (const account of accounts.filter((each) => isWhole || each.id === typed)) {
      subjects.push({ kind: 'account', id: account.id, name: account.name, sandbox });
    }
  }
  if (subjects.length > 0) return subjects;
  throw new Error(
    typed === undefined
      ? 'This tenant has no connection to check.'
      : `"${typed}" names no connection, ad account or connected platform of this tenant.`,
  );
}

async function check(desk: Desk, subject: Subject): Promise<Subject & CheckReport> {
  const { kind, id, name, sandbox } = subject;
  desk.tell(`Checking ${kind} ${id} ${quoted(name)}${sandbox ? ' (sandbox)' : ''}`);
  const path = `/v1/${kind}s/${encodeURIComponent(id)}/check`;
  const { reads } = await desk.session.request<CheckReport>(path, undefined, CHECK_TIMEOUT_MS);
  for (const { read, outcome, details } of reads) {
    if (details.length === 0) desk.tell(`- ${outcome}: ${read}`);
    for (const detail of details) desk.tell(`- ${outcome}: ${read}. ${detail}`);
  }
  return { ...subject, reads };
}

export const checkConnection = (typed: string | undefined, options: CheckOptions): Promise<void> =>
  atDesk(options, async (desk) => {
    await desk.signIn();
    const items = [];
    for (const subject of await subjectsNamed(desk, typed?.trim())) {
      items.push(await check(desk, subject));
    }
    const ran = items.flatMap(({ reads }) => reads).filter(({ outcome }) => outcome !== 'skipped');
    const asExpected = ran.filter(({ outcome }) => outcome === 'ok').length;
    if (options.json) printJson({ items });
    desk.tell(`${asExpected} of ${ran.length} reads went as expected. Nothing was changed.`);
    if (asExpected < ran.length) process.exitCode = EXIT_DIFFERS;
  });
