export { AgentRunsModule, runSlices } from './agent-runs.module.js';
export { RunDriver, runSaga } from './runs/drive-run.saga.js';
export { runsProjection } from './runs/runs.projection.js';
export type { RunsTenant } from './runs/runs.state.js';
export { seesRun } from './runs/reach.rules.js';
