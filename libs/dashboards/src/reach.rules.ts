import {
  belongsWithin,
  type ClientLimit,
  confinementOf,
  hasLeftItsClient,
  holdsAccounts,
  isStillWithin,
  limitOf,
  scopeOf,
} from '#libs/identity';
import type { Actor, Recorded } from '#libs/kernel';
import type { DashboardEvent } from './dashboard.events.js';
import type { Link, Standing, WithDashboards } from './dashboards.state.js';

// More would not fit in one append. The rest open nothing, since opening checks too.
const MAX_REVOKED_AT_ONCE = 1_000;
const CHANGES_OF_REACH = new Set(['AccountsAssigned', 'ClientDeleted', 'MemberClientsSet']);

/** An agent's own text and figures can be about any account that its key reached. */
function isWithinLimit(state: WithDashboards, dashboard: Standing, limit: ClientLimit): boolean {
  if (!limit) return true;
  const { accountIds, clientIds, hasOwnContent, writtenAtMs } = dashboard;
  if (accountIds.length > 0 && !holdsAccounts(state, limit, accountIds)) return false;
  if (!hasOwnContent) return accountIds.length > 0 || belongsWithin(clientIds, limit);
  return isStillWithin(state, { clientIds, sinceMs: writtenAtMs }, limit);
}

/** A key sees only its own. */
export function seesDashboard(state: WithDashboards, actor: Actor, dashboardId: string): boolean {
  const dashboard = state.dashboards.byId.get(dashboardId);
  if (!dashboard || (actor.type === 'key' && dashboard.keyId !== actor.id)) return false;
  const mayQuoteOwnTools = dashboard.hasOwnContent && dashboard.withOwnTools;
  if (mayQuoteOwnTools && confinementOf(scopeOf(state, actor))) return false;
  return isWithinLimit(state, dashboard, limitOf(state, actor));
}

export const visibleDashboardIds = (state: WithDashboards, actor: Actor): string[] =>
  [...state.dashboards.byId.keys()].filter((id) => seesDashboard(state, actor, id));

/** A link was made for those who had the accounts then, by a member who saw the dashboard. */
export function isLinkSound(state: WithDashboards, link: Link): boolean {
  const { dashboardId, memberId, createdAtMs } = link;
  const { accountIds = [] } = state.dashboards.byId.get(dashboardId) ?? {};
  return (
    seesDashboard(state, { type: 'member', id: memberId }, dashboardId) &&
    !accountIds.some((id) => hasLeftItsClient(state, id, createdAtMs))
  );
}

export function revokeUnsoundLinks(state: WithDashboards, { type }: Recorded): DashboardEvent[] {
  if (!CHANGES_OF_REACH.has(type)) return [];
  return [...state.dashboards.links.values()]
    .filter((link) => !isLinkSound(state, link))
    .slice(0, MAX_REVOKED_AT_ONCE)
    .map(({ dashboardId, linkId }) => ({
      type: 'DashboardLinkRevoked',
      data: { dashboardId, linkId },
    }));
}
