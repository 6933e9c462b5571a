import { Injectable } from '@nestjs/common';
import { type ApprovalView, Inbox } from '#libs/gate';
import { narrowed, type Reach, reachOfClients } from '#libs/identity';
import { Clock, type JsonObject, orThrow, sha256, toTimestamp } from '#libs/kernel';
import type { Destination, Envelope } from '../channels/adapter.js';
import { Adapters } from '../channels/adapters.js';
import { isChat } from '../channels/channel.events.js';
import { linksIn } from '../channels/channel.rules.js';
import { type Channel, limitOfChannel, type WithChannels } from '../channels/channels.slice.js';
import { Cards } from '../chat/cards.js';
import { ChatLinks } from '../chat/chat-links.js';
import { cardOf } from '../messages/card.rules.js';
import { digestOf, MOST_LISTED } from '../messages/digest.rules.js';
import type { Facts, Message, Voice } from '../messages/message.js';
import { messageOf } from '../messages/news.rules.js';
import { voiceOf } from '../messages/voice.js';
import { mayHear, stoppedAccounts } from '../notices/audience.rules.js';
import { isCard, type Notice } from '../notices/notice.js';
import { NotificationsOptions } from '../notifications.options.js';

export interface Route {
  readonly state: WithChannels;
  readonly channel: Channel;
  readonly to: Destination;
  readonly signal: AbortSignal;
}

/** A route to those of its readers who reach the same accounts. */
interface Leg extends Route {
  readonly reach: Reach;
}

const fingerprintOf = (message: Message): string => sha256(JSON.stringify(message));

/** Puts notices into words, or into JSON, and hands them to the channel's adapter. */
@Injectable()
export class Sender {
  constructor(
    private readonly adapters: Adapters,
    private readonly inbox: Inbox,
    private readonly cards: Cards,
    private readonly links: ChatLinks,
    private readonly options: NotificationsOptions,
    private readonly clock: Clock,
  ) {}

  /** Resolves to a note for the delivery log, or to false if no reader may hear any of it. */
  async send(route: Route, notices: readonly Notice[]): Promise<string | undefined | false> {
    const details: (string | undefined)[] = [];
    for (const leg of this.legsOf(route)) {
      const heard = await this.heardOn(leg, notices);
      if (heard.length > 0) details.push(await this.sendOn(leg, heard));
    }
    return details.length > 0 && (details.filter(Boolean).join(' ') || undefined);
  }

  private legsOf(route: Route): Leg[] {
    const { state, channel } = route;
    const audiences = this.adapters.get(channel.kind).audiences?.(route.to, state);
    return (audiences ?? [{ to: route.to }]).map(({ to, limit }) => ({
      ...route,
      to,
      reach: reachOfClients(state, narrowed(limitOfChannel(channel), limit)),
    }));
  }

  private async heardOn({ state, to, reach }: Leg, notices: readonly Notice[]): Promise<Notice[]> {
    const heard: Notice[] = [];
    for (const notice of notices) {
      const needsLanes = reach !== 'all' && 'approvalId' in notice;
      const lanes = needsLanes ? await this.inbox.lanes(to.tenantId, state, notice.approvalId) : [];
      if (mayHear(state, reach, notice, lanes)) heard.push(notice);
    }
    return heard;
  }

  /** Several notices become one message. */
  private async sendOn(route: Leg, notices: readonly Notice[]): Promise<string | undefined> {
    const { channel, to, signal } = route;
    const adapter = this.adapters.get(channel.kind);
    const first = await this.factsOf(route, notices[0] as Notice);
    if ('send' in adapter) {
      await adapter.send(to, envelopeOf(to.tenantId, first), signal);
      return undefined;
    }
    const message =
      notices.length > 1 ? await this.digest(route, notices) : messageOf(first, this.voice(route));
    const { ref, detail } = await adapter.post(to, message, signal);
    if (ref && notices.length === 1 && isCard(first.notice)) {
      await this.remember(route, ref, first.notice.approvalId, message);
    }
    return detail;
  }

  /** Resolves to false if no card was out of date. */
  async updateCards(
    route: Route,
    notice: Notice & { approvalId: string },
  ): Promise<undefined | false> {
    const { approvalId } = notice;
    const { state, channel, to, signal } = route;
    const adapter = this.adapters.get(channel.kind);
    const cards = await this.cards.of(channel.id, approvalId);
    if (cards.length === 0 || !('post' in adapter)) return false;
    for (const leg of this.legsOf(route)) {
      if ((await this.heardOn(leg, [notice])).length === 0) return false;
    }
    const approval = await this.approval(route, approvalId);
    const link = linksIn(state, channel.id).find(
      (each) => each.memberId === approval.decision?.memberId,
    );
    const decidedBy = link && (await this.links.names([link.delegationId])).get(link.delegationId);
    const message = cardOf(approval, this.voice(route), { decidedBy });
    const outdated = cards.filter(({ digest }) => digest !== fingerprintOf(message));
    for (const { ref } of outdated) {
      await adapter.edit?.(to, ref, message, signal);
      await this.remember(route, ref, approvalId, message);
    }
    return outdated.length > 0 && undefined;
  }

  private remember(
    { channel }: Route,
    ref: string,
    approvalId: string,
    message: Message,
  ): Promise<void> {
    const decidableVersion = message.buttons?.version ?? null;
    const card = { ref, approvalId, decidableVersion, digest: fingerprintOf(message) };
    return this.cards.save(channel.id, card, this.clock.nowMs());
  }

  private async digest(route: Leg, notices: readonly Notice[]): Promise<Message> {
    // A flood of requests must not push a warning out of sight.
    const listed = notices
      .toSorted((a, b) => Number(isCard(a)) - Number(isCard(b)))
      .slice(0, MOST_LISTED);
    const facts = await Promise.all(listed.map((notice) => this.factsOf(route, notice)));
    return digestOf(notices, facts, this.voice(route));
  }

  private voice({ state, channel }: Route): Voice {
    return voiceOf(channel.language, {
      consoleUrl: `${this.options.publicUrl}/app`,
      workspace: state.access.tenantName ?? '',
      hasButtons: isChat(channel),
    });
  }

  private async approval({ to, state }: Route, id: string): Promise<ApprovalView> {
    return orThrow(await this.inbox.find({ tenantId: to.tenantId }, state, id));
  }

  private async factsOf(route: Leg, notice: Notice): Promise<Facts> {
    if ('approvalId' in notice)
      return { notice, approval: await this.approval(route, notice.approvalId) };
    if (notice.type !== 'connection.needs_renewal') return { notice };
    const accounts = stoppedAccounts(route.state, notice, route.reach).map(
      ({ id, name, platform }) => ({ id, name, platform }),
    );
    return { notice, accounts };
  }
}

function envelopeOf(tenantId: string, { notice, ...more }: Facts): Envelope {
  const { eventId: id, type, revision: sequence, atMs, ...news } = notice;
  const data = { ...news, ...more } as JsonObject;
  return { id, type, timestamp: toTimestamp(atMs), tenantId, sequence, data };
}
