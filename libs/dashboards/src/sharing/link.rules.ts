import { asMember } from '#libs/identity';
import { accept, type Actor, type Decision, notFound, Refusal, refuse } from '#libs/kernel';
import type { DashboardEvent, LinkTerms } from '../dashboard.events.js';
import { onDashboard } from '../dashboard.rules.js';
import { liveLinks } from '../dashboards.slice.js';
import type { WithDashboards } from '../dashboards.state.js';
import { seesDashboard } from '../reach.rules.js';

const MAX_LINKS = 10;

const CHANGED = new Refusal(
  409,
  'dashboard_changed',
  'The dashboard has changed since you opened it. Look at it again before you share it.',
);
const TOO_MANY = new Refusal(
  409,
  'too_many_links',
  `A dashboard may have ${MAX_LINKS} links. Revoke one first.`,
);

export function shareDashboard(
  state: WithDashboards,
  terms: LinkTerms,
  seenVersion: number,
  nowMs: number,
): Decision<DashboardEvent> {
  const { dashboardId, memberId } = terms;
  const attempt = { actor: { type: 'member', id: memberId } as const, dashboardId, nowMs };
  return onDashboard(state, attempt, (version) => {
    if (version !== seenVersion) return refuse(CHANGED);
    if (liveLinks(state, dashboardId, nowMs).length >= MAX_LINKS) return refuse(TOO_MANY);
    return accept({ type: 'DashboardShared', data: terms });
  });
}

export const revokeLink = (
  state: WithDashboards,
  actor: Actor,
  linkId: string,
): Decision<DashboardEvent> =>
  asMember<DashboardEvent, undefined>(state, actor, 'decide', () => {
    const dashboardId = state.dashboards.links.get(linkId)?.dashboardId;
    if (!dashboardId || !seesDashboard(state, actor, dashboardId)) return refuse(notFound('link'));
    return accept({ type: 'DashboardLinkRevoked', data: { dashboardId, linkId } });
  });
