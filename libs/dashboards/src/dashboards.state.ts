import type { Map } from 'immutable';
import type { WithAccess } from '#libs/identity';
import type { LinkTerms } from './dashboard.events.js';

export interface Link extends LinkTerms {
  readonly createdAtMs: number;
}

/** What decides who sees a dashboard's widgets. */
export interface Sources {
  readonly accountIds: readonly string[];
  /** Text or figures of the agent's own. */
  readonly hasOwnContent: boolean;
  /** The clients that the key was limited to when it wrote them. */
  readonly clientIds?: readonly string[];
  readonly withOwnTools?: boolean;
  readonly writtenAtMs: number;
}

export interface Standing extends Sources {
  readonly keyId: string;
  readonly version: number;
}

/** Only what decisions need. Definitions are in the read model. */
export interface DashboardsState {
  readonly byId: Map<string, Standing>;
  readonly links: Map<string, Link>;
}

export interface WithDashboards extends WithAccess {
  readonly dashboards: DashboardsState;
}
