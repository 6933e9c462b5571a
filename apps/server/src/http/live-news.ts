import { isDeepStrictEqual } from 'node:util';
import { accountsInScope } from '#libs/ads';
import { type RunsTenant, seesRun } from '#libs/agent-runs';
import { visibleDashboardIds, type WithDashboards } from '#libs/dashboards';
import { actorReaches } from '#libs/gate';
import {
  clientOfAccount,
  clientsWithin,
  limitOf,
  monthlyTargetOf,
  scopeOf,
  visibleDelegations,
  visibleKeys,
  visibleMembers,
} from '#libs/identity';
import type { Actor, TenantState } from '#libs/kernel';
import { channelsSeenBy, type WithChannels } from '#libs/notifications';
import { timesSlice } from '#libs/tenant';
import { watchView, type WithWatch } from '#libs/watch';

export type Followed = RunsTenant & WithDashboards & WithChannels & WithWatch;

const accountsOf = (state: Followed, actor: Actor): { id: string }[] =>
  accountsInScope({ state, scope: scopeOf(state, actor) });

/** What a member who is limited to clients sees of each slice. They hear of no other slice. */
const GLIMPSES: Record<string, (state: Followed, actor: Actor) => unknown> = {
  access: (state, actor) => [
    clientsWithin(state, limitOf(state, actor)),
    accountsOf(state, actor).map(({ id }) => [
      id,
      clientOfAccount(state, id),
      monthlyTargetOf(state, id),
    ]),
    visibleKeys(state, actor),
    [...visibleMembers(state, actor)].map(([id, limit]) => [id, limit, state.access.roles.get(id)]),
    visibleDelegations(state, actor, 'token'),
    visibleDelegations(state, actor, 'chat'),
  ],
  adAccounts: accountsOf,
  channels: channelsSeenBy,
  watch: (state, actor) => watchView(state, actor, 0),
  policy: ({ policy }) => policy,
  approvals: (state, actor) =>
    state.approvals.open.filter((approval) => actorReaches(state, actor, approval)).toObject(),
  runs: (state, actor) => state.runs.open.filter((run) => seesRun(state, actor, run)).toObject(),
  dashboards(state, actor) {
    const ids = new Set(visibleDashboardIds(state, actor));
    const { byId, links } = state.dashboards;
    const theirs = links.filter(({ dashboardId }) => ids.has(dashboardId));
    return [byId.filter((_, id) => ids.has(id)).toObject(), theirs.toObject()];
  },
};

/** An approval can be asked for and end between two states, and then is open in neither. */
const hasNewlyEnded = (before: Followed, after: Followed, actor: Actor): boolean =>
  after.approvals.justEnded.some(
    (approval) =>
      actorReaches(after, actor, approval) &&
      !before.approvals.justEnded.some(({ id }) => id === approval.id),
  );

/** The slices that may differ for the actor. Undefined if anything may, since their reach changed. */
export function changedFor(actor: Actor, before: Followed, after: Followed): string[] | undefined {
  const [old, now] = [before, after] as unknown as [TenantState, TenantState];
  // Slices are immutable, so one that no event touched is still the same object.
  const touched = Object.keys(now).filter(
    (name) => now[name] !== old[name] && name !== timesSlice.name,
  );
  const differs = (glimpse: (state: Followed, actor: Actor) => unknown): boolean =>
    !isDeepStrictEqual(glimpse(before, actor), glimpse(after, actor));
  if (differs(limitOf)) return undefined;
  if (!limitOf(after, actor)) return touched;
  if (touched.includes('access') && differs(accountsOf)) return undefined;
  return touched.filter((name) => {
    const glimpse = GLIMPSES[name];
    if (name === 'approvals' && hasNewlyEnded(before, after, actor)) return true;
    return glimpse !== undefined && differs(glimpse);
  });
}
