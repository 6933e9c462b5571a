import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, SecretBox } from '#libs/database';
import { Clock, MINUTE_MS, sha256 } from '#libs/kernel';
import type { OAuthClient } from '../port/grant.js';

const LIFE_MS = 10 * MINUTE_MS;
const MAX_OPEN_PER_MEMBER = 20;

interface Starter {
  readonly tenantId: string;
  readonly memberId: string;
  readonly platform: string;
}

interface FlowSecrets {
  readonly codeVerifier: string;
  readonly redirectUri: string;
  /** Null stands for the operator's. */
  readonly client: OAuthClient | null;
}

const contextOf = (stateHash: string, { tenantId, memberId, platform }: Starter): string =>
  `ad_consents/${stateHash}/${tenantId}/${memberId}/${platform}`;

/** Consent flows that have begun. They are in PostgreSQL, so that any node can finish one. */
@Injectable()
export class ConsentStore {
  constructor(
    private readonly database: Database,
    private readonly secrets: SecretBox,
    private readonly clock: Clock,
  ) {}

  async open(starter: Starter, flow: FlowSecrets): Promise<{ state: string; expiresAtMs: number }> {
    const state = randomBytes(32).toString('base64url');
    const stateHash = sha256(state);
    const sealed = this.secrets.seal(JSON.stringify(flow), contextOf(stateHash, starter));
    const expiresAtMs = this.clock.nowMs() + LIFE_MS;
    await this.database.query(
      `WITH oldest AS (
         DELETE FROM ad_consents WHERE state_hash IN (
           SELECT state_hash FROM ad_consents WHERE member_id = $3
           ORDER BY expires_at_ms DESC OFFSET ${MAX_OPEN_PER_MEMBER - 1}))
       INSERT INTO ad_consents (state_hash, tenant_id, member_id, platform, sealed, expires_at_ms)
       VALUES ($1, $2, $3, $4, $5, $6)`,
      [stateHash, starter.tenantId, starter.memberId, starter.platform, sealed, expiresAtMs],
    );
    return { state, expiresAtMs };
  }

  /** Of several callers with one state, only one gets its flow. */
  async useUp(state: string, platform: string): Promise<(Starter & FlowSecrets) | undefined> {
    const stateHash = sha256(state);
    const [row] = await this.database.query<Starter & { sealed: string }>(
      `DELETE FROM ad_consents WHERE state_hash = $1 AND platform = $2 AND expires_at_ms > $3
       RETURNING tenant_id AS "tenantId", member_id AS "memberId", platform, sealed`,
      [stateHash, platform, this.clock.nowMs()],
    );
    if (!row) return undefined;
    const { sealed, ...starter } = row;
    const opened = this.secrets.open(sealed, contextOf(stateHash, starter));
    return { ...starter, ...(JSON.parse(opened) as FlowSecrets) };
  }

  async dropExpired(): Promise<void> {
    await this.database.query('DELETE FROM ad_consents WHERE expires_at_ms <= $1', [
      this.clock.nowMs(),
    ]);
  }
}
