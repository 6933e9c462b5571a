import type { EventDraft } from '#libs/kernel';
import type { Topic } from '../notices/notice.js';

/** In a chat, people also decide, and cards are kept up to date. */
export const READERS = ['chat', 'people', 'programs'] as const;
export type Readers = (typeof READERS)[number];

/** The log keeps `readers`, so that folding it needs no list of kinds. */
export interface Nature {
  readonly kind: string;
  readonly readers: Readers;
}

export const LANGUAGES = ['en', 'ru'] as const;
export type Language = (typeof LANGUAGES)[number];

export const isChat = ({ readers }: Nature): boolean => readers === 'chat';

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
  | About<'ChannelAdded', Preferences & Nature>
  | About<'ChannelChanged', Partial<Preferences>>
  | About<'ChannelTested'>
  | About<'ChannelRemoved'>
  | EventDraft<'ReminderFellDue', { approvalId: string }>
  /** The news of every event up to this revision is in the channels' queues. */
  | EventDraft<'NoticesQueued', { throughRevision: number }>;
