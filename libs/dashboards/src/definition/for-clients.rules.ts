import { accountIdsOfClients } from '#libs/ads';
import type { ToolContext } from '#libs/gate';
import { invalidInput, Refusal } from '#libs/kernel';
import { nameOf, type Widget } from './widget.js';

/** Writes the clients' accounts into every query, so that no widget can forget them. */
export function forClients(
  widgets: readonly Widget[],
  clients: readonly string[] | undefined,
  context: ToolContext,
): readonly Widget[] | Refusal {
  if (!clients) return widgets;
  const theirs = accountIdsOfClients(context, clients);
  if (theirs instanceof Refusal) return theirs;
  for (const [index, widget] of widgets.entries()) {
    const stray = widget.query?.accountIds?.find((id) => !theirs.has(id));
    if (!stray) continue;
    return invalidInput(
      `widgets.${index}.query.accountIds: in ${nameOf(widget, index)}: ${stray} is not an account of these clients.`,
    );
  }
  return widgets.map(({ query, ...widget }) =>
    query
      ? { ...widget, query: { ...query, accountIds: query.accountIds ?? [...theirs] } }
      : widget,
  );
}
