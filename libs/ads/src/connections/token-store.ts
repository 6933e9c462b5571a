import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, SecretBox } from '#libs/database';
import { RefusalError, SECOND_MS } from '#libs/kernel';
import type { RenewToken, TokenKeeper, TokenSet } from '../port/grant.js';

const MAX_CACHED = 10_000;
// Its holder keeps extending it, so a lease lapses only if that node has died.
const LEASE_END = "now() + interval '8 seconds'";
const LEASE_EXTEND_MS = 2 * SECOND_MS;
const LEASE_POLL_MS = 50;
// While the token endpoint is down, not every request should wait on it.
const OUTAGE_PAUSE_MS = 5 * SECOND_MS;
const ROW = 'tenant_id = $1 AND holder_id = $2 AND slot = $3';
const LEASED_ROW = `${ROW} AND lease_id = $4`;

type SlotId = readonly [tenantId: string, holderId: string, slot: string];
type Lease = readonly [...SlotId, leaseId: string];

const nameOf = (id: SlotId): string => `ad_tokens/${id.join('/')}`;

/**
 * Tokens, encrypted. A renewal can kill the old token, so only the node with the lease may renew.
 * A holder is a connection, together with any later ones that were given the same credentials.
 */
@Injectable()
export class TokenStore {
  private readonly refusedBySlot = new LRUCache<string, string>({ max: MAX_CACHED });
  private readonly cache = new LRUCache<string, string, { id: SlotId; renew: RenewToken }>({
    max: MAX_CACHED,
    ignoreFetchAbort: true,
    fetchMethod: async (name, _stale, { context, options }) => {
      const tokens = await this.usableOrRenewed(context.id, context.renew);
      this.refusedBySlot.delete(name);
      options.ttl = Math.max(1, Math.floor(tokens.renewAtMs - Date.now()));
      return tokens.accessToken;
    },
  });

  constructor(
    private readonly database: Database,
    private readonly secrets: SecretBox,
  ) {}

  keeperFor(tenantId: string, holderId: string): TokenKeeper {
    return {
      get: (slot, renew) => {
        const id = [tenantId, holderId, slot] as const;
        return this.cache.forceFetch(nameOf(id), { context: { id, renew } });
      },
      refused: (slot, accessToken) => {
        const name = nameOf([tenantId, holderId, slot]);
        if (this.cache.peek(name) !== accessToken) return;
        this.refusedBySlot.set(name, accessToken);
        this.cache.delete(name);
      },
    };
  }

  private async usableOrRenewed(id: SlotId, renew: RenewToken): Promise<TokenSet> {
    const lease: Lease = [...id, randomUUID()];
    for (;;) {
      const stored = await this.read(id);
      if (stored && this.lastsUntil('renewAtMs', id, stored)) return stored;
      if (await this.take(lease)) break;
      await setTimeout(LEASE_POLL_MS);
    }
    const extending = setInterval(() => this.extend(lease), LEASE_EXTEND_MS);
    try {
      return await this.renewUnder(lease, id, renew);
    } finally {
      clearInterval(extending);
      await this.release(lease);
    }
  }

  private async renewUnder(lease: Lease, id: SlotId, renew: RenewToken): Promise<TokenSet> {
    // Another node may have renewed it between the read and the lease.
    const stored = await this.read(id);
    if (stored && this.lastsUntil('renewAtMs', id, stored)) return stored;
    try {
      const renewed = await renew(stored);
      const sealed = this.secrets.seal(JSON.stringify(renewed), nameOf(id));
      // Never an insert: a row that was deleted meanwhile stays deleted.
      await this.database.query(`UPDATE ad_tokens SET sealed = $5 WHERE ${LEASED_ROW}`, [
        ...lease,
        sealed,
      ]);
      return renewed;
    } catch (error) {
      const isOutage = error instanceof RefusalError && error.refusal.status >= 429;
      // With no way to a new token, only the stored one can show that access has come back.
      if (!isOutage) this.refusedBySlot.delete(nameOf(id));
      if (!isOutage || !stored || !this.lastsUntil('expiresAtMs', id, stored)) throw error;
      return { ...stored, renewAtMs: Math.min(Date.now() + OUTAGE_PAUSE_MS, stored.expiresAtMs) };
    }
  }

  private lastsUntil(time: 'renewAtMs' | 'expiresAtMs', id: SlotId, tokens: TokenSet): boolean {
    return tokens.accessToken !== this.refusedBySlot.get(nameOf(id)) && Date.now() < tokens[time];
  }

  private async read(id: SlotId): Promise<TokenSet | undefined> {
    const [row] = await this.database.query<{ sealed: string }>(
      `SELECT sealed FROM ad_tokens WHERE ${ROW} AND sealed IS NOT NULL`,
      id,
    );
    return row && (JSON.parse(this.secrets.open(row.sealed, nameOf(id))) as TokenSet);
  }

  private async take(lease: Lease): Promise<boolean> {
    const taken = await this.database.query(
      `INSERT INTO ad_tokens AS token (tenant_id, holder_id, slot, lease_id, leased_until)
       VALUES ($1, $2, $3, $4, ${LEASE_END})
       ON CONFLICT (tenant_id, holder_id, slot)
         DO UPDATE SET lease_id = $4, leased_until = ${LEASE_END}
         WHERE token.leased_until IS NULL OR token.leased_until < now()
       RETURNING 1`,
      lease,
    );
    return taken.length > 0;
  }

  private extend(lease: Lease): void {
    this.database
      .query(`UPDATE ad_tokens SET leased_until = ${LEASE_END} WHERE ${LEASED_ROW}`, lease)
      // A later try may still be in time.
      .catch(() => undefined);
  }

  private async release(lease: Lease): Promise<void> {
    await this.database.query(
      `WITH unused AS (DELETE FROM ad_tokens WHERE ${LEASED_ROW} AND sealed IS NULL)
       UPDATE ad_tokens SET lease_id = NULL, leased_until = NULL
       WHERE ${LEASED_ROW} AND sealed IS NOT NULL`,
      lease,
    );
  }
}
