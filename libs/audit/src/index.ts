export { AuditModule } from './audit.module.js';
export { AuditOptions } from './audit.options.js';
export { abridgeForReplay } from './history/fold.rules.js';
export type { Anchors } from './verify/anchors.js';
export { readFingerprint, readHead } from './verify/given.js';
export { type Verdict, verifyExport } from './verify/verify-export.js';
