import { Injectable } from '@nestjs/common';
import { Database, SecretBox } from '#libs/database';
import type { Destination, Prepared } from './adapter.js';

export interface Health {
  readonly id: string;
  readonly target: string;
  readonly error: string | null;
  readonly queued: number;
}

const contextOf = (id: string): string => `channel:${id}`;

/** The part of each channel that the log must not hold. Its other rows go when this one does. */
@Injectable()
export class ChannelRows {
  constructor(
    private readonly database: Database,
    private readonly secrets: SecretBox,
  ) {}

  /** False if its bot already serves a channel. */
  async add(
    id: string,
    tenantId: string,
    kind: string,
    prepared: Prepared<unknown>,
  ): Promise<boolean> {
    const { settings, target, bot, isPolled = false } = prepared;
    const sealed = this.secrets.seal(JSON.stringify(settings), contextOf(id));
    const added = await this.database.query(
      `WITH added AS (
         INSERT INTO channels (id, tenant_id, kind, target, sealed_settings, bot, is_polled)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (bot) DO NOTHING RETURNING id)
       INSERT INTO channel_progress (channel_id) SELECT id FROM added RETURNING 1`,
      [id, tenantId, kind, target, sealed, bot, isPolled],
    );
    return added.length > 0;
  }

  async open<Settings>(id: string, kind: string): Promise<Destination<Settings> | undefined> {
    const [row] = await this.database.query<{ tenant_id: string; sealed_settings: string }>(
      'SELECT tenant_id, sealed_settings FROM channels WHERE id = $1 AND kind = $2',
      [id, kind],
    );
    if (!row) return undefined;
    const settings = JSON.parse(this.secrets.open(row.sealed_settings, contextOf(id))) as Settings;
    return { id, tenantId: row.tenant_id, settings };
  }

  async hasBot(bot: string): Promise<boolean> {
    return (await this.database.query('SELECT FROM channels WHERE bot = $1', [bot])).length > 0;
  }

  health(tenantId: string): Promise<Health[]> {
    return this.database.query(
      `SELECT id, target, coalesce(send_error, poll_error) AS error,
         (SELECT count(*)::int FROM channel_deliveries
          WHERE channel_id = id AND status = 'queued') AS queued
       FROM channels JOIN channel_progress ON channel_id = id WHERE tenant_id = $1`,
      [tenantId],
    );
  }

  async remove(id: string): Promise<void> {
    await this.database.query('DELETE FROM channels WHERE id = $1', [id]);
  }
}
