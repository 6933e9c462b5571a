import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '#libs/database';
import { Clock, invalidInput, orThrow, Refusal, sha256 } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { KeyScope, KeyTerms } from '../access/access.events.js';
import type { Key, WithAccess } from '../access/access.slice.js';
import { BEYOND_CLIENTS, INVALID_KEY, usableKey } from '../access/authority.rules.js';
import { limitOf, reaches, reachOfClients } from '../clients/reach.rules.js';
import { hasOwnTools } from '../clients/visibility.rules.js';
import { ScopeDirectory } from '../identity.options.js';
import { Tokens, type TokenSubject } from '../tokens.js';
import { createKey, revokeKey, surrenderKey } from './key.rules.js';

export interface AgentCaller extends Caller {
  readonly actor: { readonly type: 'key'; readonly id: string };
}

@Injectable()
export class ApiKeys {
  private readonly tokens: Tokens;
  // Safe to keep for ever: which key a secret names never changes.
  private readonly subjectsByHash = new LRUCache<string, TokenSubject>({ max: 100_000 });

  constructor(
    database: Database,
    private readonly tenants: Tenants<WithAccess>,
    private readonly scopes: ScopeDirectory,
    private readonly clock: Clock,
  ) {
    this.tokens = new Tokens(database, 'key');
  }

  /** Names the key that a secret belongs to. It may be revoked: the call's decision checks that. */
  async identify(secret: string | undefined, requestId: string): Promise<AgentCaller | Refusal> {
    if (!secret) return INVALID_KEY;
    const hash = sha256(secret);
    let subject = this.subjectsByHash.get(hash);
    if (!subject) {
      subject = await this.tokens.find(secret, this.clock.nowMs());
      if (!subject) return INVALID_KEY;
      this.subjectsByHash.set(hash, subject);
    }
    const { tenantId, subjectId: id } = subject;
    return { tenantId, actor: { type: 'key', id }, cause: `request:${requestId}` };
  }

  /** The key as it stands now, for requests that decide nothing. */
  async check({ tenantId, actor }: AgentCaller): Promise<Key | Refusal> {
    return usableKey(await this.tenants.read(tenantId, 'last'), actor.id, this.clock.nowMs());
  }

  async create(
    caller: Caller,
    terms: Omit<KeyTerms, 'keyId'>,
  ): Promise<{ key: Key; secret: string }> {
    const keyId = randomUUID();
    // The secret is stored first: without its event it opens nothing.
    const secret = await this.tokens.issue({ tenantId: caller.tenantId, subjectId: keyId });
    const key = await this.record(caller, { ...terms, keyId });
    if (key instanceof Refusal) await this.tokens.discard(keyId);
    return { key: orThrow(key), secret };
  }

  /** A key with no secret of its own, for an OAuth client. */
  async grant(caller: Caller, terms: Omit<KeyTerms, 'keyId'>): Promise<Key> {
    return orThrow(await this.record(caller, { ...terms, keyId: randomUUID() }));
  }

  /** The key ends itself. Safe to repeat. */
  surrender(caller: AgentCaller): Promise<void> {
    return this.tenants.command(caller, (state) => surrenderKey(state, caller.actor.id));
  }

  async revoke(caller: Caller, keyId: string): Promise<void> {
    await this.tenants.command(caller, (state) => revokeKey(state, caller.actor, keyId));
    await this.tokens.discard(keyId);
  }

  private async record(caller: Caller, terms: KeyTerms): Promise<Key | Refusal> {
    const refusal = this.unknownScope(
      await this.tenants.read(caller.tenantId),
      caller,
      terms.scope,
    );
    if (refusal) return refusal;
    const { reply, state } = await this.tenants.decide(caller, (before, nowMs) =>
      createKey(before, caller.actor, terms, nowMs),
    );
    return reply ?? state.access.keys.get(terms.keyId) ?? INVALID_KEY;
  }

  private unknownScope(
    state: WithAccess,
    { actor }: Caller,
    { platforms, accountIds, upstreamIds, tools }: KeyScope,
  ): Refusal | undefined {
    const limit = limitOf(state, actor);
    if (limit && hasOwnTools({ upstreamIds, tools })) return BEYOND_CLIENTS;
    const [upstreams, ownTools] = [this.scopes.upstreamIds(state), this.scopes.ownTools(state)];
    const upstream = upstreamIds?.find((id) => !upstreams.has(id));
    if (upstream !== undefined)
      return new Refusal(
        404,
        'upstream_not_found',
        `upstreamIds: "${upstream}" is not registered.`,
      );
    const tool = tools?.find((name) => !ownTools.has(name));
    if (tool !== undefined)
      return new Refusal(404, 'tool_not_found', `tools: "${tool}" is not a tool of an upstream.`);
    const known = this.scopes.platforms;
    if (platforms?.some((platform) => !known.includes(platform))) {
      return invalidInput(`platforms: each must be one of ${known.join(', ')}`);
    }
    const connected = this.scopes.accountIds(state);
    const reach = reachOfClients(state, limit);
    const missing = accountIds?.find((id) => !connected.has(id) || !reaches(reach, [id]));
    if (missing === undefined) return undefined;
    return new Refusal(404, 'account_not_found', `accountIds: "${missing}" is not connected.`);
  }
}
