import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, SecretBox } from '#libs/database';
import { RefusalError } from '#libs/kernel';
import type { RenewToken, TokenKeeper, TokenSet } from '../port/grant.js';

const MAX_CACHED = 10_000;
// Longer than any renewal may take, so that a lease lapses only if its node has died.
const LEASE = "interval '15 seconds'";
const LEASE_POLL_MS = 50;
const ROW = 'tenant_id = $1 AND connection_id = $2 AND slot = $3';

type SlotId = readonly [tenantId: string, connectionId: string, slot: string];

const nameOf = (id: SlotId): string => `ad_tokens/${id.join('/')}`;

/** Tokens, encrypted. A renewal can kill the old token, so only the holder of a lease may renew. */
@Injectable()
export class TokenStore {
  private readonly refusedBySlot = new LRUCache<string, string>({ max: MAX_CACHED });
  private readonly cache = new LRUCache<string, string, { id: SlotId; renew: RenewToken }>({
    max: MAX_CACHED,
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

  keeperFor(tenantId: string, connectionId: string): TokenKeeper {
    return {
      get: (slot, renew) => {
        const id = [tenantId, connectionId, slot] as const;
        return this.cache.forceFetch(nameOf(id), { context: { id, renew } });
      },
      refused: (slot, accessToken) => {
        const name = nameOf([tenantId, connectionId, slot]);
        if (this.cache.peek(name) !== accessToken) return;
        this.refusedBySlot.set(name, accessToken);
        this.cache.delete(name);
      },
    };
  }

  private async usableOrRenewed(id: SlotId, renew: RenewToken): Promise<TokenSet> {
    for (;;) {
      const stored = await this.read(id);
      if (this.lastsUntil('renewAtMs', id, stored)) return stored;
      if (await this.takeLease(id)) break;
      await setTimeout(LEASE_POLL_MS);
    }
    let stored: TokenSet | undefined;
    try {
      // Another node may have renewed it between the read and the lease.
      stored = await this.read(id);
      if (this.lastsUntil('renewAtMs', id, stored)) return stored;
      const renewed = await renew(stored);
      const sealed = this.secrets.seal(JSON.stringify(renewed), nameOf(id));
      await this.database.query(`UPDATE ad_tokens SET sealed = $4 WHERE ${ROW}`, [...id, sealed]);
      return renewed;
    } catch (error) {
      const isOutage = error instanceof RefusalError && error.refusal.status >= 429;
      if (isOutage && this.lastsUntil('expiresAtMs', id, stored)) return stored;
      throw error;
    } finally {
      await this.database.query(`UPDATE ad_tokens SET leased_until = NULL WHERE ${ROW}`, id);
    }
  }

  private lastsUntil(
    time: 'renewAtMs' | 'expiresAtMs',
    id: SlotId,
    tokens: TokenSet | undefined,
  ): tokens is TokenSet & { readonly isUsable?: true } {
    if (!tokens || tokens.accessToken === this.refusedBySlot.get(nameOf(id))) return false;
    return Date.now() < tokens[time];
  }

  private async read(id: SlotId): Promise<TokenSet | undefined> {
    const [row] = await this.database.query<{ sealed: string }>(
      `SELECT sealed FROM ad_tokens WHERE ${ROW} AND sealed IS NOT NULL`,
      id,
    );
    return row && (JSON.parse(this.secrets.open(row.sealed, nameOf(id))) as TokenSet);
  }

  private async takeLease(id: SlotId): Promise<boolean> {
    const taken = await this.database.query(
      `INSERT INTO ad_tokens AS token (tenant_id, connection_id, slot, leased_until)
       VALUES ($1, $2, $3, now() + ${LEASE})
       ON CONFLICT (tenant_id, connection_id, slot) DO UPDATE SET leased_until = now() + ${LEASE}
         WHERE token.leased_until IS NULL OR token.leased_until < now()
       RETURNING 1`,
      id,
    );
    return taken.length > 0;
  }
}
