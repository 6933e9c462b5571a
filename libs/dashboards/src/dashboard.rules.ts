import { asMember, usableKey } from '#libs/identity';
import { accept, type Actor, type Decision, notFound, Refusal, refuse } from '#libs/kernel';
import type { DashboardEvent, Definition } from './dashboard.events.js';
import { liveLinks } from './dashboards.slice.js';
import type { WithDashboards } from './dashboards.state.js';
import { seesDashboard } from './reach.rules.js';

const MAX_PER_KEY = 100;
const MAX_PER_TENANT = 500;

export const NO_SUCH_DASHBOARD = notFound('dashboard');

const SHARED = new Refusal(
  409,
  'dashboard_shared',
  'A person has shared this dashboard, so no key can change or delete it. Create a new one, or ask them to revoke its links.',
);

const tooMany = (message: string): Decision<DashboardEvent> =>
  refuse(new Refusal(409, 'too_many_dashboards', message));

export function createDashboard(
  state: WithDashboards,
  data: Definition & { dashboardId: string; keyId: string },
  nowMs: number,
): Decision<DashboardEvent> {
  const key = usableKey(state, data.keyId, nowMs);
  if (key instanceof Refusal) return refuse(key);
  const { byId } = state.dashboards;
  if (byId.count(({ keyId }) => keyId === data.keyId) >= MAX_PER_KEY) {
    return tooMany(`A key may have ${MAX_PER_KEY} dashboards. Update or delete one of them.`);
  }
  if (byId.size >= MAX_PER_TENANT) {
    return tooMany(`A tenant may have ${MAX_PER_TENANT} dashboards. Ask a person to delete some.`);
  }
  return accept({ type: 'DashboardCreated', data });
}

export interface Attempt {
  readonly actor: Actor;
  readonly dashboardId: string;
  readonly nowMs: number;
}

/**
 * A member may act on any dashboard that they see. A key may on its own, and only while it is not shared: what a
 * person sent to an outsider must stay what that person saw.
 */
export function onDashboard(
  state: WithDashboards,
  { actor, dashboardId, nowMs }: Attempt,
  decide: (version: number) => Decision<DashboardEvent>,
): Decision<DashboardEvent> {
  const dashboard =
    seesDashboard(state, actor, dashboardId) && state.dashboards.byId.get(dashboardId);
  if (actor.type !== 'key') {
    return asMember(state, actor, 'decide', () =>
      dashboard ? decide(dashboard.version) : refuse(NO_SUCH_DASHBOARD),
    );
  }
  const key = usableKey(state, actor.id, nowMs);
  if (key instanceof Refusal) return refuse(key);
  if (!dashboard) return refuse(NO_SUCH_DASHBOARD);
  return liveLinks(state, dashboardId, nowMs).length > 0
    ? refuse(SHARED)
    : decide(dashboard.version);
}

export const changeDashboard = (
  state: WithDashboards,
  attempt: Attempt,
  change: Partial<Definition>,
): Decision<DashboardEvent> =>
  onDashboard(state, attempt, (version) =>
    accept({
      type: 'DashboardChanged',
      data: { ...change, dashboardId: attempt.dashboardId, version: version + 1 },
    }),
  );

export const deleteDashboard = (
  state: WithDashboards,
  attempt: Attempt,
): Decision<DashboardEvent> =>
  onDashboard(state, attempt, () =>
    accept({ type: 'DashboardDeleted', data: { dashboardId: attempt.dashboardId } }),
  );
