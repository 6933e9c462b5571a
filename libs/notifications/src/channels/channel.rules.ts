import {
  asMember,
  type Delegation,
  type DelegationEvent,
  delegationRevoked,
  isSessionLive,
  isWithin,
  limitOf,
  SESSION_ENDED,
  unknownClient,
} from '#libs/identity';
import {
  accept,
  type Actor,
  type Decision,
  notFound,
  Refusal,
  refuse,
  SECOND_MS,
} from '#libs/kernel';
import { type ChannelEvent, isChat, type Nature, type Preferences } from './channel.events.js';
import { type Channel, findChannel, type WithChannels } from './channels.slice.js';

type Outcome = Decision<ChannelEvent | DelegationEvent>;

// An agency may give each client a chat and a mail of its own.
const MAX_CHANNELS = 200;
const PAUSE_BETWEEN_TESTS_MS = 5 * SECOND_MS;

export const NO_CHANNEL = notFound('channel');

/** A member who is limited to clients knows only of the chats that are limited to theirs. */
export function channelsSeenBy(state: WithChannels, actor: Actor): readonly Channel[] {
  const limit = limitOf(state, actor);
  if (!limit) return state.channels.all;
  return state.channels.all.filter((channel) => {
    const ids = liveLimitOf(state, channel);
    return isChat(channel) && ids?.length && isWithin(ids, limit);
  });
}

/** Without the clients that have been deleted. */
export const liveLimitOf = (
  { access }: WithChannels,
  { clientIds }: Pick<Channel, 'clientIds'>,
): string[] | undefined => clientIds?.filter((id) => access.clients.labels.has(id));

export const addChannel = (
  state: WithChannels,
  actor: Actor,
  terms: Preferences & Nature & { channelId: string },
): Outcome =>
  asMember(state, actor, 'manage_channels', (): Outcome => {
    if (state.channels.all.length < MAX_CHANNELS)
      return accept({ type: 'ChannelAdded', data: terms });
    const message = `A tenant may have ${MAX_CHANNELS} channels. Remove one first.`;
    return refuse(new Refusal(409, 'too_many_channels', message));
  });

const onChannel = (
  state: WithChannels,
  actor: Actor,
  channelId: string,
  decide: (channel: Channel) => Outcome,
): Outcome =>
  asMember(state, actor, 'manage_channels', (): Outcome => {
    const channel = findChannel(state, channelId);
    return channel ? decide(channel) : refuse(NO_CHANNEL);
  });

export const changeChannel = (
  state: WithChannels,
  actor: Actor,
  channelId: string,
  change: Partial<Preferences>,
): Outcome =>
  onChannel(state, actor, channelId, (): Outcome => {
    const unknown = unknownClient(state, change.clientIds ?? undefined);
    if (unknown) return refuse(unknown);
    return accept({ type: 'ChannelChanged', data: { ...change, channelId } });
  });

export const testChannel = (
  state: WithChannels,
  actor: Actor,
  channelId: string,
  nowMs: number,
): Outcome =>
  onChannel(state, actor, channelId, ({ lastTest }) => {
    const seconds = Math.ceil(((lastTest?.atMs ?? 0) + PAUSE_BETWEEN_TESTS_MS - nowMs) / SECOND_MS);
    if (seconds <= 0) return accept({ type: 'ChannelTested', data: { channelId } });
    const message = 'A test message has just been sent. Wait a few seconds.';
    return refuse(new Refusal(429, 'tested_just_now', message, seconds));
  });

export const linksIn = ({ access }: WithChannels, channelId: string): Delegation[] =>
  [...access.delegations.values()].filter(
    (each) => each.kind === 'chat' && each.channelId === channelId,
  );

export const removeChannel = (state: WithChannels, actor: Actor, channelId: string): Outcome =>
  onChannel(state, actor, channelId, () =>
    accept<ChannelEvent | DelegationEvent>(
      ...linksIn(state, channelId).map(({ delegationId }) => delegationRevoked(delegationId)),
      { type: 'ChannelRemoved', data: { channelId } },
    ),
  );

interface NewLink {
  readonly delegationId: string;
  readonly channelId: string;
  /** The chat account's earlier links. An account has one member, and a member one account. */
  readonly replacedIds: readonly string[];
  /** Of the session that asked for the code. */
  readonly epoch: number;
}

export const linkChatAccount = (
  state: WithChannels,
  actor: Actor,
  { delegationId, channelId, replacedIds, epoch }: NewLink,
): Outcome =>
  asMember(state, actor, 'decide', (memberId): Outcome => {
    if (!channelsSeenBy(state, actor).some(({ id }) => id === channelId)) return refuse(NO_CHANNEL);
    if (!isSessionLive(state, memberId, epoch)) return refuse(SESSION_ENDED);
    const replaced = linksIn(state, channelId).filter(
      (link) => link.memberId === memberId || replacedIds.includes(link.delegationId),
    );
    return accept<DelegationEvent>(
      ...replaced.map((link) => delegationRevoked(link.delegationId)),
      {
        type: 'DelegationGranted',
        data: { delegationId, memberId, kind: 'chat', channelId },
      },
    );
  });
