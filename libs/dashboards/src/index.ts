export { DashboardTools } from './dashboard-tools.js';
export { DashboardsModule } from './dashboards.module.js';
export { dashboardsProjection } from './dashboards.projection.js';
export { dashboardsSlice } from './dashboards.slice.js';
export type { WithDashboards } from './dashboards.state.js';
export { visibleDashboardIds } from './reach.rules.js';
