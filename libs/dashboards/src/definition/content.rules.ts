import { accountInScope, accountsInScope, MAX_ACCOUNTS } from '#libs/ads';
import type { ToolContext } from '#libs/gate';
import { hasOwnTools } from '#libs/identity';
import { invalidInput, Refusal } from '#libs/kernel';
import { nameOf, oversize, type Query, type Widget } from './widget.js';
import { problemOf } from './widget.rules.js';

export interface AccountRef {
  readonly id: string;
  readonly platform: string;
}

export interface Content {
  readonly widgets: readonly Widget[];
  /** All that its queries may ever read. An account that is connected later is not among them. */
  readonly accounts: readonly AccountRef[];
  /** The limit of the key that wrote it. */
  readonly clientIds?: readonly string[];
  /** That key could also call the tenant's own tools, which know nothing of clients. */
  readonly withOwnTools?: boolean;
}

export const isAskedBy = ({ accountIds, platforms }: Query, account: AccountRef): boolean =>
  (accountIds?.includes(account.id) ?? true) && (platforms?.includes(account.platform) ?? true);

function refusalOf(widget: Widget, index: number, context: ToolContext): Refusal | undefined {
  const at = (field: string): string => `widgets.${index}.${field}: in ${nameOf(widget, index)}:`;
  const problem = problemOf(widget);
  if (problem) return invalidInput(`${at(problem[0])} ${problem[1]}`);
  const { query } = widget;
  if (!query) return undefined;
  for (const id of query.accountIds ?? []) {
    const found = accountInScope(context, id);
    if (!(found instanceof Refusal)) continue;
    const message = found.message.replace('accountId:', () => `${at('query.accountIds')} ${id}:`);
    return new Refusal(found.status, found.code, message);
  }
  if (accountsInScope(context).some((account) => isAskedBy(query, account))) return undefined;
  const message = `${at('query')} it matches no ad account of this key. Call list_accounts to see them.`;
  return new Refusal(422, 'no_ad_accounts', message);
}

/** Checks the widgets, and fixes which of the key's accounts they read. */
export function contentOf(widgets: readonly Widget[], context: ToolContext): Content | Refusal {
  const refusals = widgets.flatMap((widget, index) => refusalOf(widget, index, context) ?? []);
  const [first] = refusals;
  if (first) {
    return new Refusal(first.status, first.code, refusals.map((each) => each.message).join('; '));
  }
  const tooLarge = oversize(widgets);
  if (tooLarge) return invalidInput(tooLarge);
  const accounts = accountsInScope(context)
    .filter((account) => widgets.some(({ query }) => query && isAskedBy(query, account)))
    .map(({ id, platform }) => ({ id, platform }));
  const { scope } = context;
  if (accounts.length <= MAX_ACCOUNTS)
    return { widgets, accounts, clientIds: scope.clientIds, withOwnTools: hasOwnTools(scope) };
  const message = `widgets: a dashboard reads at most ${MAX_ACCOUNTS} accounts, and these read ${accounts.length}. Give each query accountIds.`;
  return new Refusal(422, 'too_many_accounts', message);
}
