import { accountsOf } from '#libs/ads';
import { type Reach, reaches } from '#libs/identity';
import type { Notice } from './notice.js';

type Account = ReturnType<typeof accountsOf>[number];

/** Those that a connection's trouble stops, as far as the readers may know of them. */
export const stoppedAccounts = (
  state: object,
  { connectionId, accountId }: Extract<Notice, { type: 'connection.needs_renewal' }>,
  reach: Reach,
): Account[] =>
  accountsOf(state).filter(
    ({ id, ...account }) =>
      account.connectionId === connectionId && (accountId ?? id) === id && reaches(reach, [id]),
  );

/**
 * The one rule for what reaches readers who are limited to clients. They hear nothing that is not
 * named here, so a new kind of notice is withheld until it says which accounts it is about.
 * `lanes` are the accounts of the approval that the notice names.
 */
export function mayHear(
  state: object,
  reach: Reach,
  notice: Notice,
  lanes: readonly string[] = [],
): boolean {
  const { type } = notice;
  // These two are about the channel itself.
  if (reach === 'all' || type === 'channel.test' || type === 'workspace.restored') return true;
  if (type === 'connection.needs_renewal') return stoppedAccounts(state, notice, reach).length > 0;
  if ('kind' in notice && type.startsWith('watch.')) return reaches(reach, [notice.accountId]);
  return (type.startsWith('approval.') || type === 'card.updated') && reaches(reach, lanes);
}
