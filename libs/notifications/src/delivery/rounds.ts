import { Injectable, Logger } from '@nestjs/common';
import { Database } from '#libs/database';
import { Clock, SECOND_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { ChannelError, type PeopleAdapter } from '../channels/adapter.js';
import { Adapters } from '../channels/adapters.js';
import { ChannelRows } from '../channels/channel-rows.js';
import { findChannel, type WithChannels } from '../channels/channels.slice.js';
import { isCard } from '../notices/notice.js';
import { Deliveries, type Delivery } from './deliveries.js';
import { isGivenUp, waitsAfter, whyWithheld } from './retry.rules.js';
import { type Route, Sender } from './sender.js';

const LONGEST_ROUND_MS = 20 * SECOND_MS;
// So that a long round soon sees a pause or a removal.
const MOST_SENDS = 100;

export interface Claim {
  readonly id: string;
  readonly tenantId: string;
  readonly quietUntilMs: number;
}

/** One request to a channel, and the deliveries that it carries. */
interface Parcel {
  readonly deliveries: readonly Delivery[];
  readonly quietMs?: number;
  /** Resolves to a note for the log, or to false if there was nothing to send. */
  send(): Promise<string | undefined | false>;
}

const OUR_FAULT = new ChannelError('The server failed to send it. Its log says why.');

/** Sends what is due on one channel, until something fails, and records how each delivery went. */
@Injectable()
export class Rounds {
  private readonly logger = new Logger('Channels');

  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly database: Database,
    private readonly rows: ChannelRows,
    private readonly adapters: Adapters,
    private readonly deliveries: Deliveries,
    private readonly sender: Sender,
    private readonly clock: Clock,
  ) {}

  async make(claim: Claim, signal: AbortSignal): Promise<void> {
    const endAtMs = performance.now() + LONGEST_ROUND_MS;
    const parcels = await this.pack(claim, signal).catch(async (error: unknown) => {
      await this.failed(claim.id, [], error);
      return [];
    });
    for (const parcel of parcels.slice(0, MOST_SENDS)) {
      if (signal.aborted || performance.now() > endAtMs) return;
      try {
        await this.sent(claim.id, parcel, await parcel.send());
      } catch (error) {
        if (signal.aborted || !(await this.failed(claim.id, parcel.deliveries, error))) return;
      }
    }
  }

  private async pack(
    { id, tenantId, quietUntilMs }: Claim,
    signal: AbortSignal,
  ): Promise<Parcel[]> {
    const nowMs = this.clock.nowMs();
    const due = await this.deliveries.due(id, nowMs);
    // Read second, so that it knows of every event that the deliveries came from.
    const state = await this.tenants.read(tenantId, 'last');
    const channel = findChannel(state, id);
    const to = channel && (await this.rows.open(id, channel.kind));
    if (!channel || !to) return this.rows.remove(id).then(() => []);
    const adapter = this.adapters.get(channel.kind);
    const route = { state, channel, to, signal };
    const live = await this.withoutOutdated(route, due, 'post' in adapter);
    if ('post' in adapter) return this.packForPeople(route, adapter, live, quietUntilMs);
    return live.map((delivery) => ({
      deliveries: [delivery],
      send: () => this.sender.send(route, [delivery.notice]),
    }));
  }

  private async withoutOutdated(
    { state, channel }: Route,
    due: readonly Delivery[],
    isForPeople: boolean,
  ): Promise<Delivery[]> {
    const nowMs = this.clock.nowMs();
    const live: Delivery[] = [];
    const old: Delivery[] = [];
    const skipped = new Map<string, Delivery[]>();
    for (const delivery of due) {
      const { notice } = delivery;
      const isDecided =
        isForPeople &&
        isCard(notice) &&
        state.approvals.open.get(notice.approvalId)?.status !== 'pending';
      const reason =
        whyWithheld(notice, channel, state.access.restore?.atMs) ??
        (isDecided ? 'It was no longer waiting for a decision.' : undefined);
      if (reason) skipped.set(reason, [...(skipped.get(reason) ?? []), delivery]);
      else (isGivenUp(notice, nowMs) ? old : live).push(delivery);
    }
    await this.deliveries.update(channel.id, old, { status: 'failed', nowMs });
    for (const [detail, some] of skipped) {
      await this.deliveries.update(channel.id, some, { status: 'skipped', nowMs, detail });
    }
    return live;
  }

  private async packForPeople(
    route: Route,
    { mostAtOnce, quietMs }: PeopleAdapter,
    live: readonly Delivery[],
    quietUntilMs: number,
  ): Promise<Parcel[]> {
    const nowMs = this.clock.nowMs();
    const news = live.filter(({ notice }) => notice.type !== 'card.updated');
    const updates = live.flatMap((delivery): Parcel[] => {
      const { notice } = delivery;
      if (notice.type !== 'card.updated') return [];
      return [{ deliveries: [delivery], send: () => this.sender.updateCards(route, notice) }];
    });
    if (nowMs < quietUntilMs) {
      await this.deliveries.update(route.channel.id, news, {
        status: 'queued',
        nowMs,
        dueAtMs: quietUntilMs,
      });
      return updates;
    }
    const groups = news.length > mostAtOnce ? [news] : news.map((delivery) => [delivery]);
    const posts = groups.map((deliveries) => ({
      deliveries,
      quietMs,
      send: () =>
        this.sender.send(
          route,
          deliveries.map(({ notice }) => notice),
        ),
    }));
    return [...posts, ...updates];
  }

  private async sent(
    id: string,
    { deliveries, quietMs = 0 }: Parcel,
    detail?: string | false,
  ): Promise<void> {
    if (detail === false) return this.deliveries.forget(id, deliveries);
    const nowMs = this.clock.nowMs();
    const status = deliveries.length > 1 ? 'merged' : 'sent';
    await this.database.query(
      `UPDATE channel_progress SET send_error = NULL, quiet_until_ms = greatest(quiet_until_ms, $2) + $3
       WHERE channel_id = $1 AND (send_error IS NOT NULL OR $3::bigint > 0)`,
      [id, nowMs, quietMs],
    );
    await this.deliveries.update(id, deliveries, { status, nowMs, wasTried: true, detail });
  }

  /** Resolves to whether the round may go on. */
  private async failed(
    id: string,
    deliveries: readonly Delivery[],
    error: unknown,
  ): Promise<boolean> {
    const isOurs = !(error instanceof ChannelError);
    if (isOurs) this.logger.error({ msg: 'A delivery failed', channelId: id, error });
    const { message: detail, advice } = isOurs ? OUR_FAULT : error;
    const { isFinal = false, retryAfterSeconds } = advice;
    const nowMs = this.clock.nowMs();
    const { messageMs, channelMs } = waitsAfter(deliveries[0]?.attempts ?? 0, retryAfterSeconds);
    await this.database.query(
      'UPDATE channel_progress SET send_error = $2, retry_at_ms = $3 WHERE channel_id = $1',
      [id, detail, isFinal ? 0 : nowMs + channelMs],
    );
    const status = isFinal ? 'failed' : 'queued';
    const dueAtMs = nowMs + messageMs;
    await this.deliveries.update(id, deliveries, {
      status,
      nowMs,
      wasTried: true,
      detail,
      dueAtMs,
    });
    return isFinal;
  }
}
