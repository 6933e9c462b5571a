import type { Map } from 'immutable';
import {
  type ApprovalEvent,
  isApprovalEvent,
  planIdOf,
  type Policy,
  type ReversalEvent,
  type TermsEvent,
} from '#libs/gate';
import type { DelegationEvent } from '#libs/identity';
import { type EventDraft, money, type Recorded } from '#libs/kernel';
import type { ChannelEvent } from '../channels/channel.events.js';
import { looseningsOf } from './loosening.rules.js';
import type { Loosening, News, WatchFinding } from './notice.js';

export type Watched =
  | ChannelEvent
  | ApprovalEvent
  | ReversalEvent
  | DelegationEvent
  | TermsEvent
  | EventDraft<'PolicySet', Policy>
  | EventDraft<'WatchSet', { enabled: boolean }>
  | EventDraft<'WatchFound', WatchFinding>
  | EventDraft<'FreezeLifted' | 'TenantRestored'>
  | EventDraft<'SecondFactorRequirementSet', { isRequired: boolean }>
  | EventDraft<'BalanceLow', { availableMicros: string; thresholdMicros: string; currency: string }>
  | EventDraft<'AdReconnectNeeded', { connectionId: string; accountId?: string }>;

/** What it takes to tell news from a repeat. */
export interface Earlier {
  readonly policy: Policy;
  readonly isWatchOn?: boolean;
  /** The open approvals that have had their reminder, or have become unknown. */
  readonly told: Map<string, 'reminded' | 'unknown'>;
}

function loosened({ actor }: Recorded, changes: readonly Loosening[]): News | undefined {
  const memberId = actor.type === 'member' ? actor.id : null;
  return changes.length > 0 ? { type: 'policy.loosened', changes, memberId } : undefined;
}

export function newsOf(earlier: Earlier, event: Recorded<Watched>): News | undefined {
  // A plan speaks for its items.
  if (isApprovalEvent(event) && planIdOf(event.data.approvalId)) return undefined;
  const { type, data } = event;
  switch (type) {
    case 'ApprovalRequested':
      return { type: 'approval.requested', approvalId: data.approvalId };
    case 'ReminderFellDue':
      return { type: 'approval.reminder', approvalId: data.approvalId };
    case 'ApprovalEdited':
      return { type: 'approval.edited', approvalId: data.approvalId };
    case 'ApprovalVoted':
      return { type: 'approval.second_needed', approvalId: data.approvalId };
    case 'ApprovalGranted':
      return { type: 'approval.approved', approvalId: data.approvalId };
    case 'ExecutionUnconfirmed': {
      // Each later check that finds nothing says so again.
      const isNew = data.isUnknown && earlier.told.get(data.approvalId) !== 'unknown';
      return isNew ? { type: 'approval.unknown', approvalId: data.approvalId } : undefined;
    }
    case 'ApprovalEnded': {
      const ending = data.result.code === 'partly_applied' ? 'partly_applied' : data.status;
      return { type: `approval.${ending}`, approvalId: data.approvalId };
    }
    case 'RevertPostponed':
      return data.isLate
        ? { type: 'approval.revert_late', approvalId: data.approvalId }
        : undefined;
    case 'RevertEnded': {
      // Any other ending is told of as its own approval's, or leaves nothing to tell.
      const { outcome, approvalId } = data;
      if (outcome === 'kept') return { type: 'approval.kept', approvalId };
      return outcome === 'failed' ? { type: 'approval.not_reverted', approvalId } : undefined;
    }
    case 'WatchFound':
      return { ...data, type: `watch.${data.kind}` };
    case 'WatchSet':
      return loosened(
        event,
        earlier.isWatchOn && !data.enabled ? [{ code: 'watch_turned_off' }] : [],
      );
    case 'BalanceLow':
      return {
        type: 'balance.low',
        available: money(BigInt(data.availableMicros), data.currency),
        threshold: money(BigInt(data.thresholdMicros), data.currency),
      };
    case 'AdReconnectNeeded': {
      const { connectionId, accountId } = data;
      return { type: 'connection.needs_renewal', connectionId, ...(accountId && { accountId }) };
    }
    case 'PolicySet':
      return loosened(event, looseningsOf(earlier.policy, data));
    case 'ToolTermsSet': {
      const { tool, tier, loosens } = data;
      return loosened(
        event,
        loosens.length > 0 ? [{ code: 'tool_loosened', tool, tier, loosens }] : [],
      );
    }
    case 'FreezeLifted':
      return loosened(event, [{ code: 'freeze_lifted' }]);
    case 'SecondFactorRequirementSet':
      return loosened(event, data.isRequired ? [] : [{ code: 'second_factor_optional' }]);
    case 'DelegationGranted':
      return data.kind === 'token'
        ? loosened(event, [{ code: 'decision_token_created', name: data.name }])
        : undefined;
    default:
      return undefined;
  }
}
