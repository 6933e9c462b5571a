import { accountsOf, type AdAccount } from '#libs/ads';
import { asMember, clientOfAccount, unknownClient } from '#libs/identity';
import { accept, type Actor, type Decision, digestOf, Refusal, refuse } from '#libs/kernel';
import type { WatchEvent, WatchSettings } from './watch.events.js';
import type { WithWatch } from './watch.slice.js';

const WATCH_OFF = new Refusal(409, 'watch_off', 'The night watch is off. Turn it on first.');

export function isWatched(state: WithWatch, accountId: string): boolean {
  const { enabled, clientIds } = state.watch.settings;
  return enabled && (clientIds?.includes(clientOfAccount(state, accountId)?.id ?? '') ?? true);
}

export const watchedAccounts = (state: WithWatch): AdAccount[] =>
  accountsOf(state).filter(({ id }) => isWatched(state, id));

export const setWatch = (
  state: WithWatch,
  actor: Actor,
  settings: WatchSettings,
): Decision<WatchEvent> =>
  asMember(state, actor, 'manage_policy', (): Decision<WatchEvent> => {
    const unknown = unknownClient(state, settings.clientIds ?? undefined);
    if (unknown) return refuse(unknown);
    if (digestOf({ ...settings }) === digestOf({ ...state.watch.settings })) return accept();
    return accept({ type: 'WatchSet', data: settings });
  });

export const requestCheck = (state: WithWatch, actor: Actor, nowMs: number): Decision<WatchEvent> =>
  asMember(state, actor, 'manage_policy', (): Decision<WatchEvent> => {
    const { settings, dueAtMs } = state.watch;
    if (!settings.enabled) return refuse(WATCH_OFF);
    return dueAtMs <= nowMs ? accept() : accept({ type: 'WatchCheckRequested', data: {} });
  });
