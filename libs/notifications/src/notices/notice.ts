import type { TermsEvent } from '#libs/gate';
import type { Money, Sentence } from '#libs/kernel';

export const TOPICS = [
  'approvals',
  'reminders',
  'decisions',
  'problems',
  'balance',
  'connections',
  'policy',
] as const;
export type Topic = (typeof TOPICS)[number];

/** Those without a topic cannot be chosen, or turned off. */
export const TOPIC_OF = {
  'approval.requested': 'approvals',
  'approval.second_needed': 'approvals',
  'approval.reminder': 'reminders',
  'approval.edited': 'decisions',
  'approval.approved': 'decisions',
  'approval.rejected': 'decisions',
  'approval.succeeded': 'decisions',
  'approval.expired': 'decisions',
  'approval.cancelled': 'decisions',
  'approval.failed': 'problems',
  'approval.stale': 'problems',
  'approval.unknown': 'problems',
  'approval.partly_applied': 'problems',
  'approval.kept': 'decisions',
  'approval.revert_late': 'problems',
  'approval.not_reverted': 'problems',
  'watch.spike': 'problems',
  'watch.low_funds': 'problems',
  'watch.unchecked': 'problems',
  'balance.low': 'balance',
  'connection.needs_renewal': 'connections',
  'policy.loosened': 'policy',
  'workspace.restored': null,
  'channel.test': null,
  'card.updated': null,
} as const satisfies Record<string, Topic | null>;

export type NoticeType = keyof typeof TOPIC_OF;
export type ApprovalNoticeType = Extract<NoticeType, `approval.${string}`>;

export type Loosening =
  | {
      readonly code: 'allowance_added' | 'allowance_raised';
      readonly threshold: Money;
      readonly dailyCap: Money;
      readonly maxStepPercent: number;
    }
  | { readonly code: 'one_approver_up_to'; readonly limit: Money }
  | { readonly code: 'cuts_unasked'; readonly maxPerDay: number }
  | { readonly code: 'watch_turned_off' }
  | { readonly code: 'waiting_longer'; readonly seconds: number }
  | { readonly code: 'freeze_lifted' | 'second_factor_optional' | 'two_approvers_ended' }
  | {
      readonly code: 'tool_loosened';
      readonly tool: string;
      readonly tier: string;
      readonly loosens: Extract<TermsEvent, { type: 'ToolTermsSet' }>['data']['loosens'];
    }
  | { readonly code: 'decision_token_created'; readonly name: string };

export interface WatchFinding {
  readonly kind: 'spike' | 'low_funds' | 'unchecked';
  readonly accountId: string;
  readonly accountName: string;
  readonly campaignId?: string;
  readonly campaignName?: string;
  readonly facts: readonly Sentence[];
  /** The approval that came with it, whose card has the same facts. */
  readonly pauseId?: string;
}

export type News =
  | { readonly type: ApprovalNoticeType | 'card.updated'; readonly approvalId: string }
  | ({ readonly type: `watch.${WatchFinding['kind']}` } & WatchFinding)
  | { readonly type: 'balance.low'; readonly available: Money; readonly threshold: Money }
  | {
      readonly type: 'connection.needs_renewal';
      readonly connectionId: string;
      readonly accountId?: string;
    }
  | {
      readonly type: 'policy.loosened';
      readonly changes: readonly Loosening[];
      readonly memberId: string | null;
    }
  | { readonly type: 'workspace.restored' | 'channel.test' };

/** News, with the event that it came from. It names an approval, whose facts are read when it is sent. */
export type Notice = News & {
  readonly eventId: string;
  readonly revision: number;
  readonly atMs: number;
};

const CARDS = ['approval.requested', 'approval.second_needed', 'approval.reminder'] as const;

/** It asks for a decision. */
export const isCard = <Some extends News>(
  news: Some,
): news is Some & { type: (typeof CARDS)[number]; approvalId: string } =>
  CARDS.some((type) => type === news.type);
