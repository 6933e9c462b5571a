import type { EventDraft } from '#libs/kernel';
import type { Topic } from '../notices/notice.js';

export const KINDS = ['telegram', 'slack', 'email', 'webhook', 'redis'] as const;
export type Kind = (typeof KINDS)[number];

export const LANGUAGES = ['en', 'ru'] as const;
export type Language = (typeof LANGUAGES)[number];

export const isChat = (kind: Kind): boolean => kind === 'telegram' || kind === 'slack';
export const isForPrograms = (kind: Kind): boolean => kind === 'webhook' || kind === 'redis';

/** What can be changed later. Where a channel leads cannot, so the log says where news went. */
export interface Preferences {
  readonly name: string;
  readonly language: Language;
  readonly topics: readonly Topic[];
  readonly paused: boolean;
  /** With them, it hears only of these clients' accounts. */
  readonly clientIds?: readonly string[] | null;
}

type About<Type extends string, Data = object> = EventDraft<Type, Data & { channelId: string }>;

export type ChannelEvent =
  | About<'ChannelAdded', Preferences & { kind: Kind }>
  | About<'ChannelChanged', Partial<Preferences>>
  | About<'ChannelTested'>
  | About<'ChannelRemoved'>
  | EventDraft<'ReminderFellDue', { approvalId: string }>
  /** The news of every event up to this revision is in the channels' queues. */
  | EventDraft<'NoticesQueued', { throughRevision: number }>;
