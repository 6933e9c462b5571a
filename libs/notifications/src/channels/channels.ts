import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { unknownClient } from '#libs/identity';
import { orThrow, Refusal, RefusalError } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { TOPICS } from '../notices/notice.js';
import { TelegramPoller } from '../telegram/telegram.poller.js';
import { ChannelError } from './adapter.js';
import { Adapters } from './adapters.js';
import { ChannelRows } from './channel-rows.js';
import type { Nature, Preferences } from './channel.events.js';
import { addChannel, NO_CHANNEL, removeChannel } from './channel.rules.js';
import { findChannel, type WithChannels } from './channels.slice.js';

/** With whatever its kind takes to say where it leads. */
export type NewChannel = Nature &
  Pick<Preferences, 'name' | 'language' | 'clientIds'> &
  Partial<Pick<Preferences, 'topics'>>;

export const BOT_IN_USE = new Refusal(
  409,
  'bot_in_use',
  'This bot already serves a channel. Make another bot, or remove that channel.',
);

export function asRefusal(error: unknown): never {
  if (!(error instanceof ChannelError)) throw error;
  throw new RefusalError(new Refusal(400, 'channel_refused', error.message));
}

/** Adds and removes channels, keeping the log, the rows and the outside service in step. */
@Injectable()
export class Channels {
  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly rows: ChannelRows,
    private readonly adapters: Adapters,
    private readonly poller: TelegramPoller,
  ) {}

  async add(caller: Caller, input: NewChannel): Promise<{ id: string; secret?: string }> {
    const { tenantId, actor } = caller;
    const { kind, readers, name, language, clientIds } = input;
    // A person reads decisions off the card, or has made them.
    const topics =
      input.topics ?? TOPICS.filter((t) => t !== 'decisions' || readers === 'programs');
    // Before anything is opened at the service. A client deleted meanwhile just gives no news.
    orThrow(unknownClient(await this.tenants.read(tenantId), clientIds ?? undefined));
    const id = randomUUID();
    const adapter = this.adapters.get(kind);
    const prepared = await adapter.prepare(input as never, tenantId).catch(asRefusal);
    // The row is stored first: without its event it leads nowhere, and is swept away.
    if (!(await this.rows.add(id, tenantId, kind, prepared))) throw new RefusalError(BOT_IN_USE);
    const terms = {
      channelId: id,
      kind,
      readers,
      name,
      language,
      topics,
      paused: false,
      clientIds,
    };
    await adapter.open?.({ id, tenantId, settings: prepared.settings }).catch(async (error) => {
      await this.rows.remove(id);
      asRefusal(error);
    });
    const { reply } = await this.tenants.decide(caller, (state) => addChannel(state, actor, terms));
    if (reply) await this.rows.remove(id);
    else if (prepared.isPolled) this.poller.wake();
    return orThrow(reply ?? { id, secret: prepared.secret });
  }

  async remove(caller: Caller, id: string): Promise<void> {
    const { kind } = orThrow(
      findChannel(await this.tenants.read(caller.tenantId), id) ?? NO_CHANNEL,
    );
    await this.tenants.command(caller, (state) => removeChannel(state, caller.actor, id));
    // The event has ended it. Neither a service that is down nor a lost key may keep its secrets here.
    await this.rows
      .open(id, kind)
      .then((to) => to && this.adapters.get(kind).close?.(to))
      .catch(() => undefined);
    await this.rows.remove(id);
  }
}
