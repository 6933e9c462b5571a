import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Clock, orThrow } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { ChannelError } from '../channels/adapter.js';
import { ChannelRows } from '../channels/channel-rows.js';
import { NO_CHANNEL, testChannel } from '../channels/channel.rules.js';
import { findChannel, type WithChannels } from '../channels/channels.slice.js';
import { Deliveries } from './deliveries.js';
import { Sender } from './sender.js';

export const testResultSchema = z.object({
  status: z.enum(['sent', 'failed']),
  detail: z.string().optional(),
});
type TestResult = z.infer<typeof testResultSchema>;

/** A test passes the queue, since a person is waiting to see whether the channel works now. */
@Injectable()
export class TestMessages {
  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly rows: ChannelRows,
    private readonly sender: Sender,
    private readonly deliveries: Deliveries,
    private readonly clock: Clock,
  ) {}

  async send(caller: Caller, id: string): Promise<TestResult> {
    const { state, reply } = await this.tenants.decide(caller, (before, nowMs) =>
      testChannel(before, caller.actor, id, nowMs),
    );
    const channel = orThrow(reply ?? findChannel(state, id) ?? NO_CHANNEL);
    const notice = orThrow(channel.lastTest ?? NO_CHANNEL);
    const to = orThrow((await this.rows.open(id, channel.kind)) ?? NO_CHANNEL);
    const { signal } = new AbortController();
    const result = await this.sender.send({ state, channel, to, signal }, [notice]).then(
      (detail): TestResult => ({ status: 'sent', detail: detail || undefined }),
      (error: unknown): TestResult => {
        if (error instanceof ChannelError) return { status: 'failed', detail: error.message };
        throw error;
      },
    );
    const nowMs = this.clock.nowMs();
    await this.deliveries.queue([{ notice, channelIds: [id] }], nowMs, result.status);
    await this.deliveries.update(id, [{ notice, attempts: 0 }], {
      ...result,
      nowMs,
      wasTried: true,
    });
    if (result.status === 'sent') await this.deliveries.retryNow(id, nowMs);
    return result;
  }
}
