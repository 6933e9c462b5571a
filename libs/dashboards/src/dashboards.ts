import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { accountsInScope } from '#libs/ads';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import { limitOf } from '#libs/identity';
import {
  Clock,
  invalidInput,
  orThrow,
  type Page,
  type PageRequest,
  RefusalError,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { Definition } from './dashboard.events.js';
import {
  changeDashboard,
  createDashboard,
  deleteDashboard,
  NO_SUCH_DASHBOARD,
} from './dashboard.rules.js';
import type { Summary } from './dashboard.view.js';
import { DashboardsOptions } from './dashboards.options.js';
import { dashboardsProjection } from './dashboards.projection.js';
import { liveLinks } from './dashboards.slice.js';
import type { WithDashboards } from './dashboards.state.js';
import type { Content } from './definition/content.rules.js';
import { daysOf, type Period } from './definition/period.rules.js';
import { visibleDashboardIds } from './reach.rules.js';

interface Head extends Pick<Summary, 'id' | 'title' | 'period' | 'version' | 'widgetCount'> {
  readonly keyId: string;
  readonly createdAtMs: number;
  readonly updatedAtMs: number;
}

export interface Stored {
  readonly head: Head;
  readonly content: Content & { readonly writtenAtMs: number };
}

/** A key sees only its own dashboards, and a limit to clients leaves only theirs. */
type Reader = Pick<Caller, 'tenantId'> & Partial<Pick<Caller, 'actor'>>;
const VISIBLE =
  'tenant_id = $1 AND ($2::text IS NULL OR key_id = $2) AND ($3::text[] IS NULL OR id = ANY($3))';
const visibleTo = ({ tenantId, actor }: Reader, state: WithDashboards): unknown[] => [
  tenantId,
  actor?.type === 'key' ? actor.id : null,
  actor && limitOf(state, actor) ? visibleDashboardIds(state, actor) : null,
];

/** What keys and members both do with dashboards. Refusals are thrown. */
@Injectable()
export class Dashboards {
  constructor(
    private readonly tenants: Tenants<WithDashboards>,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly options: DashboardsOptions,
  ) {}

  /** It answers from the decision, so that a slow read model cannot fail a call that worked. */
  async create(caller: Caller, keyId: string, definition: Definition): Promise<object> {
    await this.checkPeriod(caller, definition.period);
    const id = randomUUID();
    const data = { ...definition, dashboardId: id, keyId };
    await this.tenants.command(caller, (state, nowMs) => createDashboard(state, data, nowMs));
    return { id, url: this.urlOf(id), title: definition.title, period: definition.period };
  }

  async change(caller: Caller, dashboardId: string, change: Partial<Definition>): Promise<Summary> {
    if (Object.values(change).every((value) => value === undefined)) {
      throw new RefusalError(
        invalidInput('There is nothing to change. Give at least one new value.'),
      );
    }
    if (change.period) await this.checkPeriod(caller, change.period);
    const { reply, state } = await this.tenants.decide(caller, (current, nowMs) =>
      changeDashboard(current, { actor: caller.actor, dashboardId, nowMs }, change),
    );
    orThrow(reply);
    return this.summaryOf((await this.find(caller, dashboardId)).head, state);
  }

  delete(caller: Caller, dashboardId: string): Promise<void> {
    return this.tenants.command(caller, (state, nowMs) =>
      deleteDashboard(state, { actor: caller.actor, dashboardId, nowMs }),
    );
  }

  async find(reader: Reader, id: string): Promise<Stored> {
    await this.tenants.caughtUp(dashboardsProjection, reader.tenantId);
    const state = await this.tenants.read(reader.tenantId, 'last');
    const [stored] = await this.database.query<Stored>(
      `SELECT head, content FROM dashboards WHERE ${VISIBLE} AND id = $4`,
      [...visibleTo(reader, state), id],
    );
    return orThrow(stored ?? NO_SUCH_DASHBOARD);
  }

  async list(reader: Reader, page: PageRequest): Promise<Page<Summary>> {
    await this.tenants.caughtUp(dashboardsProjection, reader.tenantId);
    const state = await this.tenants.read(reader.tenantId);
    const rows = await this.database.query<{ head: Head; revision: string }>(
      `SELECT head, revision FROM dashboards WHERE ${VISIBLE} AND revision < $4
       ORDER BY revision DESC LIMIT $5`,
      [...visibleTo(reader, state), ...newestFirst(page)],
    );
    return pageOfRows(rows, page, ({ head }) => this.summaryOf(head, state));
  }

  summaryOf({ keyId, createdAtMs, updatedAtMs, ...head }: Head, state: WithDashboards): Summary {
    return {
      ...head,
      url: this.urlOf(head.id),
      shared: liveLinks(state, head.id, this.clock.nowMs()).length > 0,
      keyName: state.access.keys.get(keyId)?.name ?? null,
      createdAt: toTimestamp(createdAtMs),
      updatedAt: toTimestamp(updatedAtMs),
    };
  }

  private urlOf(id: string): string {
    return `${this.options.publicUrl}/app/dashboards/${id}`;
  }

  /** A period may begin on any day that has begun for one of the tenant's accounts. */
  private async checkPeriod({ tenantId, actor }: Caller, period: Period): Promise<void> {
    const state = await this.tenants.read(tenantId);
    const accounts = accountsInScope({ state, scope: { clientIds: limitOf(state, actor) } });
    const zones = accounts.map(({ timeZone }) => timeZone);
    orThrow(daysOf(period, zones, this.clock.nowMs()));
  }
}
