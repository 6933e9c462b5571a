import { randomUUID } from 'node:crypto';
import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { Database } from '#libs/database';
import { Chores } from '#libs/event-store';
import { backOffMs, pause, SECOND_MS } from '#libs/kernel';
import { ChannelError } from '../channels/adapter.js';
import { ChannelRows } from '../channels/channel-rows.js';
import { NotificationsOptions } from '../notifications.options.js';
import { BotApi, UPDATE_KINDS } from './bot-api.js';
import { TelegramUpdates } from './telegram-updates.js';
import type { TelegramSettings } from './telegram.adapter.js';

const RENEW_EVERY_MS = 3 * SECOND_MS;
const LEASE = "interval '15 seconds'";
const WAIT_SECONDS = 25;
const PAUSE_MS = { first: SECOND_MS, most: 30 * SECOND_MS };

interface Poll {
  readonly ending: AbortController;
  readonly ended: Promise<unknown>;
}

/** Telegram allows one poller for each bot, so a node polls only while it holds the bot's lease. */
@Injectable()
export class TelegramPoller implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly id = randomUUID();
  private readonly chores = new Chores();
  private readonly polls = new Map<string, Poll>();
  private renewing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly rows: ChannelRows,
    private readonly api: BotApi,
    private readonly updates: TelegramUpdates,
    private readonly options: NotificationsOptions,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('Polling Telegram', RENEW_EVERY_MS, async () => {
      this.wake();
      await this.renewing;
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.chores.stop();
    await this.renewing;
    const polls = [...this.polls.values()];
    if (polls.length === 0) return;
    this.keepOnly([]);
    await Promise.all(polls.map(({ ended }) => ended));
    const release = 'UPDATE channel_progress SET poller_until = now() WHERE poller_id = $1';
    await this.chores.attempt('Handing over bots', () => this.database.query(release, [this.id]));
  }

  wake(): void {
    if (!this.options.isWorker || this.chores.isStopping) return;
    this.renewing = this.renewing.then(() =>
      this.chores.attempt('Leasing bots', () => this.renew()),
    );
  }

  private async renew(): Promise<void> {
    let held: { id: string }[] = [];
    try {
      held = await this.database.query(
        `UPDATE channel_progress SET poller_id = $1, poller_until = now() + ${LEASE}
         WHERE channel_id = ANY(ARRAY(
           SELECT id FROM channel_progress JOIN channels ON id = channel_id
           WHERE is_polled AND (poller_id = $1 OR poller_until < now())
           ORDER BY id FOR NO KEY UPDATE OF channel_progress))
         RETURNING channel_id AS id`,
        [this.id],
      );
    } finally {
      this.keepOnly(held.map(({ id }) => id));
    }
  }

  private keepOnly(channelIds: readonly string[]): void {
    const held = new Set(channelIds);
    for (const [id, { ending }] of this.polls) {
      if (!held.has(id) && this.polls.delete(id)) ending.abort();
    }
    for (const id of channelIds.filter((each) => !this.polls.has(each))) {
      const ending = new AbortController();
      this.polls.set(id, { ending, ended: this.poll(id, ending.signal) });
    }
  }

  private async poll(id: string, signal: AbortSignal): Promise<void> {
    // Telegram forgets an update once a later one is asked for, so a crash loses none.
    let offset: number | undefined;
    // Whatever the last poller reported is cleared by the first answer.
    let failures = 1;
    while (!signal.aborted) {
      try {
        const from = await this.rows.open<TelegramSettings>(id, 'telegram');
        if (!from) return;
        const updates = await this.api.call<{ update_id: number }[]>(
          from.settings.botToken,
          'getUpdates',
          { offset, timeout: failures > 0 ? 0 : WAIT_SECONDS, allowed_updates: UPDATE_KINDS },
          { signal, timeoutMs: (WAIT_SECONDS + 10) * SECOND_MS },
        );
        for (const update of updates) {
          await this.updates.handle(from, update);
          offset = update.update_id + 1;
        }
        if (failures > 0) await this.report(id, null);
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        const isTheirs = error instanceof ChannelError;
        if (isTheirs) await this.report(id, error.message);
        else new Logger('Channels').error({ msg: 'Polling failed', channelId: id, error });
        const asked = (isTheirs && error.advice.retryAfterSeconds) || 0;
        await pause(Math.max(asked * SECOND_MS, backOffMs(PAUSE_MS, failures++)), signal);
      }
    }
  }

  private report(id: string, error: string | null): Promise<unknown> {
    const update = 'UPDATE channel_progress SET poll_error = $2 WHERE channel_id = $1';
    return this.chores.attempt('Reporting on a bot', () =>
      this.database.query(update, [id, error]),
    );
  }
}
