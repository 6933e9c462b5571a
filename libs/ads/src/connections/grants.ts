import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { MINUTE_MS, orThrow, Refusal } from '#libs/kernel';
import { Platforms } from '../platforms.js';
import type { Grant } from '../port/grant.js';
import { ConnectionTokens } from './connection-tokens.js';
import { CredentialStore, type StoredWayIn } from './credential-store.js';
import { TokenStore } from './token-store.js';

export type ConnectionGrant = Grant & { readonly tokens: ConnectionTokens };

const GONE = new Refusal(
  503,
  'connection_replaced',
  "The account's connection was just replaced or removed. Try again; if it lasts, connect the account again.",
);

/** Puts together what an adapter needs to act for a connection. */
@Injectable()
export class Grants {
  // A connection's credentials never change, and a report opens each of its accounts.
  private readonly recent = new LRUCache<string, StoredWayIn, () => Promise<StoredWayIn>>({
    max: 1_000,
    ttl: MINUTE_MS,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: load }) => load(),
  });

  constructor(
    private readonly platforms: Platforms,
    private readonly credentials: CredentialStore,
    private readonly tokens: TokenStore,
  ) {}

  async of(tenantId: string, connectionId: string): Promise<ConnectionGrant> {
    const load = async (): Promise<StoredWayIn> =>
      orThrow((await this.credentials.find(tenantId, connectionId)) ?? GONE);
    const wayIn = await this.recent.forceFetch(`${tenantId}/${connectionId}`, { context: load });
    const keeper = this.tokens.keeperFor(tenantId, wayIn.holderId);
    return {
      id: connectionId,
      baseUrl: this.platforms.baseUrl(wayIn.platform, wayIn.sandbox),
      credentials: wayIn.credentials ?? this.platforms.operatorClient(wayIn.platform),
      tokens: new ConnectionTokens({ keeper, connectionId, checkStillStored: load }),
    };
  }
}
