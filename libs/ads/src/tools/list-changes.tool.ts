import { z } from 'zod';
import type { ExecutedWrites, ReadTool, ToolContext } from '#libs/gate';
import { invalidInput, orThrow, pageFields } from '#libs/kernel';
import { settle } from '../port/settle.js';
import { changeView, type ExecutedWrite } from './change-view.js';
import { accountIdField, clientField } from './fields.js';
import { countThatFits } from './page-size.js';
import { accountInScope, accountsInScope, forClient } from './scope.rules.js';
import { dayOrTimeSchema, spanOf } from './time-span.rules.js';

// One stored approval can weigh a megabyte.
const MAX_READ_AT_ONCE = 50;

const input = z.strictObject({
  from: dayOrTimeSchema
    .optional()
    .describe("The first day (YYYY-MM-DD, in each account's time zone), or an RFC 3339 time."),
  to: dayOrTimeSchema.optional().describe('The last day or time. It is included.'),
  accountIds: z
    .array(accountIdField)
    .min(1)
    .max(1_000)
    .optional()
    .describe('Ids from list_accounts. Without them, every account that this key may use.'),
  client: clientField,
  ...pageFields,
});

type Args = z.infer<typeof input>;

const endedAt = ({ result }: ExecutedWrite): number => result?.revision ?? 0;

async function read(executed: ExecutedWrites, args: Args, context: ToolContext): Promise<object> {
  const scoped = orThrow(forClient(context, args.client));
  const accounts =
    args.accountIds?.map((id) => orThrow(accountInScope(scoped, id))) ?? accountsInScope(scoped);
  const limit = Math.min(args.limit, MAX_READ_AT_ONCE);
  const queries = [...new Set(accounts.map(({ timeZone }) => timeZone))].map((zone) => ({
    lanes: accounts.filter(({ timeZone }) => timeZone === zone).map(({ id }) => id),
    ...spanOf(args, zone),
    limit,
    cursor: args.cursor,
  }));
  if (queries.length > 0 && queries.every(({ fromMs, toMs }) => fromMs >= toMs)) {
    return invalidInput('from: must not be later than to');
  }

  // A cursor is a place in the tenant's log, so one serves the pages of every zone.
  const pages = await Promise.all(queries.map((query) => executed.list(context.tenantId, query)));
  const writes = pages.flatMap(({ items }) => items).sort((a, b) => endedAt(b) - endedAt(a));
  const sandboxIds = new Set(accounts.filter(({ sandbox }) => sandbox).map(({ id }) => id));
  const views = writes
    .slice(0, limit)
    .map((write) => changeView(context.state, write, sandboxIds.has(write.proposal.lane)));
  const count = countThatFits(views, args.limit, {});
  const last = writes[count - 1];
  const hasMore = count < writes.length || pages.some(({ nextCursor }) => nextCursor !== null);
  return {
    items: views.slice(0, count),
    nextCursor: last && hasMore ? String(endedAt(last)) : null,
  };
}

export const listChanges = (executed: ExecutedWrites): ReadTool<Args> => ({
  name: 'list_changes',
  title: 'List executed changes',
  description:
    "The changes that this server made on this key's accounts, whichever key proposed them, " +
    'newest first: before, after, the reason given and who decided; revert for a temporary ' +
    'one, and undo if a person took it back. It does not know of changes ' +
    'made directly on a platform. changesNotShown counts the rows left out of a long list.',
  tier: 'read',
  access: 'read',
  price: 'free',
  input,
  run: (args, context) => settle(read(executed, args, context)),
});
