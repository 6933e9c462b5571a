import { Map } from 'immutable';
import type { TenantRestored } from '#libs/identity';
import type { EventDraft, Recorded, Slice } from '#libs/kernel';
import type { DashboardEvent } from './dashboard.events.js';
import type { DashboardsState, Link, Sources, WithDashboards } from './dashboards.state.js';
import type { Content } from './definition/content.rules.js';
import { revokeUnsoundLinks } from './reach.rules.js';

type MemberEvent = EventDraft<
  'MemberRemoved' | 'MemberRoleChanged',
  { memberId: string; role?: string }
>;
type Seen = DashboardEvent | MemberEvent | TenantRestored;

const sourcesOf = (
  { widgets, accounts, clientIds, withOwnTools }: Content,
  writtenAtMs: number,
): Sources => ({
  accountIds: accounts.map(({ id }) => id),
  hasOwnContent: widgets.some(({ query }) => !query),
  clientIds,
  withOwnTools,
  writtenAtMs,
});

function evolve(state: DashboardsState, { type, data, atMs }: Recorded<Seen>): DashboardsState {
  const { byId, links } = state;
  switch (type) {
    case 'DashboardCreated':
      return {
        links,
        byId: byId.set(data.dashboardId, {
          keyId: data.keyId,
          version: 1,
          ...sourcesOf(data, atMs),
        }),
      };
    case 'DashboardChanged': {
      const { dashboardId, version, widgets, accounts = [] } = data;
      const sources = widgets && sourcesOf({ ...data, widgets, accounts }, atMs);
      return {
        links,
        byId: byId.update(dashboardId, (known) => known && { ...known, ...sources, version }),
      };
    }
    case 'DashboardDeleted':
      return {
        byId: byId.delete(data.dashboardId),
        links: links.filter(({ dashboardId }) => dashboardId !== data.dashboardId),
      };
    case 'DashboardShared': {
      const unexpired = links.filter(({ expiresAtMs }) => expiresAtMs > atMs);
      return { byId, links: unexpired.set(data.linkId, { ...data, createdAtMs: atMs }) };
    }
    case 'DashboardLinkRevoked':
      return { byId, links: links.delete(data.linkId) };
    case 'MemberRemoved':
    case 'MemberRoleChanged':
      // A link lasts only while the member behind it could still make it.
      if (data.role && data.role !== 'viewer') return state;
      return { byId, links: links.filter(({ memberId }) => memberId !== data.memberId) };
    case 'TenantRestored':
      return { byId, links: Map() };
    default:
      return state;
  }
}

export const dashboardsSlice: Slice<DashboardsState, Seen> = {
  name: 'dashboards',
  version: 3,
  initialState: { byId: Map(), links: Map() },
  evolve,
  react: (tenant, event) => revokeUnsoundLinks(tenant as WithDashboards, event),
};

/** Newest first. */
export const liveLinks = (state: WithDashboards, dashboardId: string, nowMs: number): Link[] =>
  [...state.dashboards.links.values()]
    .filter((link) => link.dashboardId === dashboardId && nowMs < link.expiresAtMs)
    .sort((left, right) => right.createdAtMs - left.createdAtMs);
