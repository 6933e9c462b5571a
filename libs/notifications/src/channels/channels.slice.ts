import { Map } from 'immutable';
import { type GateState, policySlice } from '#libs/gate';
import type { ClientLimit } from '#libs/identity';
import type { Recorded, Slice } from '#libs/kernel';
import { type Earlier, newsOf, type Watched } from '../notices/news.rules.js';
import { type News, type Notice, TOPIC_OF } from '../notices/notice.js';
import { isChat, type Nature, type Preferences } from './channel.events.js';

export interface Channel extends Preferences, Nature {
  readonly id: string;
  readonly addedAtMs: number;
  readonly lastTest?: Notice;
}

/** Its channels are chosen as the event happens, so one that is added later hears nothing of it. */
export interface Owed {
  readonly notice: Notice;
  readonly channelIds: readonly string[];
}

interface ChannelsState extends Earlier {
  /** Oldest first. */
  readonly all: readonly Channel[];
  readonly owed: Map<string, Owed>;
}

export interface WithChannels extends GateState {
  readonly channels: ChannelsState;
}

export const findChannel = ({ channels }: WithChannels, id: string): Channel | undefined =>
  channels.all.find((channel) => channel.id === id);

export const limitOfChannel = ({ clientIds }: Channel): ClientLimit => clientIds ?? undefined;

const noticeOf = (news: News, { id: eventId, revision, atMs }: Recorded): Notice => ({
  ...news,
  eventId,
  revision,
  atMs,
});

function owing(
  state: ChannelsState,
  notice: Notice,
  hears: (channel: Channel) => boolean,
): ChannelsState {
  const channelIds = state.all.filter((each) => !each.paused && hears(each)).map(({ id }) => id);
  if (channelIds.length === 0) return state;
  const owed = state.owed.set(`${notice.revision}/${notice.type}`, { notice, channelIds });
  return { ...state, owed };
}

function withNews(state: ChannelsState, event: Recorded<Watched>): ChannelsState {
  const news = state.all.length > 0 && newsOf(state, event);
  if (!news) return state;
  const topic = TOPIC_OF[news.type];
  // A channel that gets the pause's card needs no second message about the same finding.
  const hasCard = ({ topics }: Channel): boolean =>
    'pauseId' in news && news.pauseId !== undefined && topics.includes('approvals');
  const hears = (channel: Channel): boolean =>
    channel.topics.some((each) => each === topic) && !hasCard(channel);
  const next = owing(state, noticeOf(news, event), hears);
  const leavesCards = news.type === 'approval.requested' || news.type === 'approval.reminder';
  if (!('approvalId' in news) || leavesCards) return next;
  const update = noticeOf({ type: 'card.updated', approvalId: news.approvalId }, event);
  return owing(next, update, isChat);
}

const changed = (state: ChannelsState, id: string, change: Partial<Channel>): ChannelsState => ({
  ...state,
  all: state.all.map((channel) => (channel.id === id ? { ...channel, ...change } : channel)),
});

/** A channel may have been removed since the backup, so it hears of the restore and nothing more. */
function restored(state: ChannelsState, event: Recorded): ChannelsState {
  const notice = noticeOf({ type: 'workspace.restored' }, event);
  const told = owing({ ...state, owed: Map() }, notice, () => true);
  return { ...told, all: state.all.map((channel) => ({ ...channel, paused: true })) };
}

function remember(state: ChannelsState, event: Recorded<Watched>): ChannelsState {
  const { type, data, atMs } = event;
  switch (type) {
    case 'ChannelAdded': {
      const { channelId: id, ...terms } = data;
      return { ...state, all: [...state.all, { id, ...terms, addedAtMs: atMs }] };
    }
    case 'ChannelChanged': {
      const { channelId, ...change } = data;
      return changed(state, channelId, change);
    }
    case 'ChannelTested':
      return changed(state, data.channelId, {
        lastTest: noticeOf({ type: 'channel.test' }, event),
      });
    case 'ChannelRemoved':
      return { ...state, all: state.all.filter(({ id }) => id !== data.channelId) };
    case 'NoticesQueued': {
      const owed = state.owed.filter(({ notice }) => notice.revision > data.throughRevision);
      return { ...state, owed };
    }
    case 'ReminderFellDue':
      return { ...state, told: state.told.set(data.approvalId, 'reminded') };
    case 'ExecutionUnconfirmed':
      return data.isUnknown
        ? { ...state, told: state.told.set(data.approvalId, 'unknown') }
        : state;
    case 'ApprovalEnded':
      return state.told.has(data.approvalId)
        ? { ...state, told: state.told.delete(data.approvalId) }
        : state;
    case 'PolicySet':
      return { ...state, policy: data };
    case 'WatchSet':
      return { ...state, isWatchOn: data.enabled };
    case 'TenantRestored':
      return restored(state, event);
    default:
      return state;
  }
}

export const channelsSlice: Slice<ChannelsState, Watched> = {
  name: 'channels',
  version: 3,
  initialState: { all: [], owed: Map(), told: Map(), policy: policySlice.initialState },
  evolve: (state, event) => remember(withNews(state, event), event),
};
