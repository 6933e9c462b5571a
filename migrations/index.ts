import { EventStore1798900000001 } from './1798900000001-event-store.js';
import { Identity1798900000002 } from './1798900000002-identity.js';
import { Ledger1798900000003 } from './1798900000003-ledger.js';
import { Gate1798900000004 } from './1798900000004-gate.js';
import { AdConnections1798900000005 } from './1798900000005-ad-connections.js';
import { ReportFiles1798900000006 } from './1798900000006-report-files.js';
import { GateSteps1798900000007 } from './1798900000007-gate-steps.js';
import { SessionEpochs1798900000008 } from './1798900000008-session-epochs.js';
import { Dashboards1798900000009 } from './1798900000009-dashboards.js';
import { Billing1798900000010 } from './1798900000010-billing.js';
import { Audit1798900000011 } from './1798900000011-audit.js';
import { StoreChoice1798900000012 } from './1798900000012-store-choice.js';
import { Workers1798900000013 } from './1798900000013-workers.js';
import { DeletedTenants1798900000014 } from './1798900000014-deleted-tenants.js';
import { Upstreams1798900000015 } from './1798900000015-upstreams.js';
import { AgentRuns1798900000016 } from './1798900000016-agent-runs.js';
import { Channels1798900000017 } from './1798900000017-channels.js';
import { OAuthAndSecondFactors1798900000018 } from './1798900000018-oauth.js';
import { Clients1798900000019 } from './1798900000019-clients.js';
import { ClientFees1798900000020 } from './1798900000020-client-fees.js';
import { Watch1798900000021 } from './1798900000021-watch.js';
import { Milestones1798900000030 } from './1798900000030-milestones.js';
import { ApprovalSearch1798900000031 } from './1798900000031-approval-search.js';
import { ActivityFilters1798900000032 } from './1798900000032-activity-filters.js';
import { SnapshotLines1798900000033 } from './1798900000033-snapshot-lines.js';

export const migrations = [
  EventStore1798900000001,
  Identity1798900000002,
  Ledger1798900000003,
  Gate1798900000004,
  AdConnections1798900000005,
  ReportFiles1798900000006,
  GateSteps1798900000007,
  SessionEpochs1798900000008,
  Dashboards1798900000009,
  Billing1798900000010,
  Audit1798900000011,
  StoreChoice1798900000012,
  Workers1798900000013,
  DeletedTenants1798900000014,
  Upstreams1798900000015,
  AgentRuns1798900000016,
  Channels1798900000017,
  OAuthAndSecondFactors1798900000018,
  Clients1798900000019,
  ClientFees1798900000020,
  Watch1798900000021,
  Milestones1798900000030,
  ApprovalSearch1798900000031,
  ActivityFilters1798900000032,
  SnapshotLines1798900000033,
];
