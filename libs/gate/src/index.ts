export type { ApprovalView } from './approvals/approval.view.js';
export { cancelWaitingIn } from './approvals/ending.rules.js';
export { ExecutedWrites } from './approvals/executed-writes.js';
export { CallTool, type ToolResult, UNKNOWN_TOOL } from './calls/call-tool.handler.js';
export { GateModule, gateProjections, gateSagas, gateSlices } from './gate.module.js';
export { GateOptions } from './gate.options.js';
export type { Preview } from './tools/preview.js';
export type * from './tools/tool.js';
export { ToolCatalog } from './tools/tool-catalog.js';
