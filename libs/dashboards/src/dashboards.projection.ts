import type { Sql } from '#libs/database';
import type { Projection } from '#libs/event-store';
import type { Recorded } from '#libs/kernel';
import type { DashboardEvent } from './dashboard.events.js';

function write(
  sql: Sql,
  tenantId: string,
  { type, data, atMs, revision }: Recorded<DashboardEvent>,
): Promise<unknown> | undefined {
  switch (type) {
    case 'DashboardCreated': {
      const { dashboardId: id, keyId, widgets, accounts, title, period } = data;
      const head = { id, keyId, title, period, version: 1, createdAtMs: atMs, updatedAtMs: atMs };
      return sql.query('INSERT INTO dashboards VALUES ($1, $2, $3, $4, $5, $6)', [
        tenantId,
        id,
        revision,
        keyId,
        JSON.stringify({ ...head, widgetCount: widgets.length }),
        JSON.stringify({ widgets, accounts, writtenAtMs: atMs }),
      ]);
    }
    case 'DashboardChanged': {
      const { dashboardId, widgets, accounts, title, period, version } = data;
      const head = { title, period, version };
      return sql.query(
        `UPDATE dashboards SET head = head || $3, content = coalesce($4, content)
         WHERE tenant_id = $1 AND id = $2`,
        [
          tenantId,
          dashboardId,
          JSON.stringify({ ...head, widgetCount: widgets?.length, updatedAtMs: atMs }),
          widgets && JSON.stringify({ widgets, accounts, writtenAtMs: atMs }),
        ],
      );
    }
    case 'DashboardDeleted':
      return sql.query('DELETE FROM dashboards WHERE tenant_id = $1 AND id = $2', [
        tenantId,
        data.dashboardId,
      ]);
    default:
      return undefined;
  }
}

export const dashboardsProjection: Projection = {
  name: 'dashboards',
  tables: ['dashboards'],

  async apply(sql, tenantId, events) {
    const own = events.filter(({ type }) => type.startsWith('Dashboard'));
    for (const event of own) await write(sql, tenantId, event as Recorded<DashboardEvent>);
  },
};
