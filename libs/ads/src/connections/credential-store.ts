import { Injectable } from '@nestjs/common';
import { Database, lockUntilCommit, SecretBox, type Sql } from '#libs/database';
import { Clock, digestOf, HOUR_MS } from '#libs/kernel';
import type { Credentials } from '../port/grant.js';

// Far longer than connecting takes, and long enough for a person to try again.
const REVIEW_AFTER_MS = HOUR_MS;
const ROW = 'tenant_id = $1 AND connection_id = $2';

/** How a connection gets in. After consent to the operator's client, `credentials` is null. */
export type WayIn = {
  readonly platform: string;
  readonly sandbox: boolean;
  readonly isRoster?: true;
  readonly isByConsent: boolean;
  readonly credentials: Credentials | null;
};

/** `holderId` names its tokens in the `TokenStore`. */
export type StoredWayIn = WayIn & { readonly holderId: string };

const contextOf = (tenantId: string, connectionId: string): string =>
  `ad_credentials/${tenantId}/${connectionId}`;

/**
 * Credentials stay out of the log, which is exported and can never forget. A row that may disagree
 * with the log has a time for review, so that no crash leaves secrets behind.
 */
@Injectable()
export class CredentialStore {
  constructor(
    private readonly database: Database,
    private readonly secrets: SecretBox,
    private readonly clock: Clock,
  ) {}

  /** The very same credentials in the same tenant share tokens, of which VK gives only five. */
  save(tenantId: string, connectionId: string, wayIn: WayIn): Promise<StoredWayIn> {
    const sealed = this.secrets.seal(JSON.stringify(wayIn), contextOf(tenantId, connectionId));
    // One client serves many users, so consent says nothing of whose tokens they are.
    const fingerprint = wayIn.isByConsent ? null : digestOf([tenantId, wayIn]);
    return this.inTurn(tenantId, async (sql) => {
      const [twin] = await sql.query<{ holderId: string }>(
        `SELECT holder_id AS "holderId" FROM ad_credentials
         WHERE tenant_id = $1 AND fingerprint = $2 LIMIT 1`,
        [tenantId, fingerprint],
      );
      const holderId = twin?.holderId ?? connectionId;
      await sql.query(
        `INSERT INTO ad_credentials
           (tenant_id, connection_id, fingerprint, holder_id, sealed, review_at_ms)
         VALUES ($1, $2, $3, $4, $5, $6)`,
        [tenantId, connectionId, fingerprint, holderId, sealed, this.reviewAtMs()],
      );
      return { ...wayIn, holderId };
    });
  }

  async find(tenantId: string, connectionId: string): Promise<StoredWayIn | undefined> {
    const [row] = await this.database.query<{ sealed: string; holderId: string }>(
      `SELECT sealed, holder_id AS "holderId" FROM ad_credentials
       WHERE ${ROW} AND sealed IS NOT NULL`,
      [tenantId, connectionId],
    );
    if (!row) return undefined;
    const opened = this.secrets.open(row.sealed, contextOf(tenantId, connectionId));
    return { ...(JSON.parse(opened) as WayIn), holderId: row.holderId };
  }

  /** The log has the connection. */
  async confirm(tenantId: string, connectionId: string): Promise<void> {
    await this.setReview(tenantId, connectionId, null);
  }

  /** The log is about to lose the connection. */
  async reviewLater(tenantId: string, connectionId: string): Promise<void> {
    await this.setReview(tenantId, connectionId, this.reviewAtMs());
  }

  /** Drops a failed attempt's credentials. Tokens that a second try could use wait for the review. */
  async abandon(tenantId: string, connectionId: string): Promise<void> {
    const kept = await this.database.query(
      `UPDATE ad_credentials AS attempt SET sealed = NULL
       WHERE ${ROW} AND fingerprint IS NOT NULL
         AND EXISTS (SELECT FROM ad_tokens WHERE tenant_id = $1 AND holder_id = attempt.holder_id)
       RETURNING 1`,
      [tenantId, connectionId],
    );
    if (kept.length === 0) await this.remove(tenantId, [connectionId]);
  }

  /** Their tokens go too, unless a connection with the same credentials remains. */
  async remove(tenantId: string, connectionIds: readonly string[]): Promise<void> {
    if (connectionIds.length === 0) return;
    await this.inTurn(tenantId, async (sql) => {
      const removed = await sql.query<{ holderId: string }>(
        `DELETE FROM ad_credentials
         WHERE tenant_id = $1 AND (connection_id = ANY($2) OR sealed IS NULL AND holder_id IN (
           SELECT holder_id FROM ad_credentials WHERE tenant_id = $1 AND connection_id = ANY($2)))
         RETURNING holder_id AS "holderId"`,
        [tenantId, connectionIds],
      );
      await sql.query(
        `DELETE FROM ad_tokens WHERE tenant_id = $1 AND holder_id = ANY($2)
           AND holder_id NOT IN (SELECT holder_id FROM ad_credentials WHERE tenant_id = $1)`,
        [tenantId, removed.map(({ holderId }) => holderId)],
      );
    });
  }

  /** For each tenant with a review due, its connections other than those still being changed. */
  dueForReview(): Promise<{ tenantId: string; connectionIds: string[] }[]> {
    return this.database.query(
      `SELECT tenant_id AS "tenantId", array_agg(connection_id) AS "connectionIds"
       FROM ad_credentials
       WHERE tenant_id IN (SELECT tenant_id FROM ad_credentials WHERE review_at_ms <= $1)
         AND (review_at_ms IS NULL OR review_at_ms <= $1)
       GROUP BY tenant_id`,
      [this.clock.nowMs()],
    );
  }

  private reviewAtMs(): number {
    return this.clock.nowMs() + REVIEW_AFTER_MS;
  }

  private setReview(tenantId: string, id: string, atMs: number | null): Promise<unknown> {
    const text = `UPDATE ad_credentials SET review_at_ms = $3 WHERE ${ROW}`;
    return this.database.query(text, [tenantId, id, atMs]);
  }

  private inTurn<Result>(tenantId: string, work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (sql) => {
      await lockUntilCommit(sql, `ad_credentials/${tenantId}`);
      return work(sql);
    });
  }
}
