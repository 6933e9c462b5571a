import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Database } from '#libs/database';
import type { ToolContext } from '#libs/gate';
import { isStillWithin, usableKey, type WithAccess } from '#libs/identity';
import { Clock, DAY_MS, Refusal, sha256, toTimestamp } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { AdsOptions } from '../../ads.options.js';

export const REPORTS_PATH = 'v1/reports';
// An agent in a loop must not fill the database.
const MAX_FILES_PER_TENANT = 200;

const NO_SUCH_REPORT = new Refusal(
  404,
  'report_not_found',
  'This link is wrong, has expired or made way for newer ones, or the key that made it was revoked. Build the report again.',
);

interface StoredFile {
  readonly tenantId: string;
  readonly keyId: string;
  readonly content: Buffer;
  readonly clientIds: string[] | null;
  readonly expiresAtMs: number;
}

export interface ReportLink {
  readonly url: string;
  readonly expiresAt: string;
}

/** Keeps reports for their links, in the database so that any node can serve them. */
@Injectable()
export class ReportFiles {
  constructor(
    private readonly database: Database,
    private readonly tenants: Tenants<WithAccess>,
    private readonly options: AdsOptions,
    private readonly clock: Clock,
  ) {}

  async save({ tenantId, keyId, scope }: ToolContext, csv: string): Promise<ReportLink> {
    const token = randomBytes(32).toString('hex');
    const content = await promisify(gzip)(csv, { level: constants.Z_BEST_SPEED });
    const nowMs = this.clock.nowMs();
    const expiresAtMs = nowMs + DAY_MS;
    await this.database.query(
      `WITH swept AS (
         DELETE FROM report_files WHERE token_hash IN
           (SELECT token_hash FROM report_files WHERE expires_at_ms <= $6 FOR UPDATE SKIP LOCKED)),
       crowded_out AS (
         DELETE FROM report_files WHERE token_hash IN
           (SELECT token_hash FROM report_files WHERE tenant_id = $2 AND expires_at_ms > $6
            ORDER BY expires_at_ms DESC OFFSET $7 FOR UPDATE SKIP LOCKED))
       INSERT INTO report_files (token_hash, tenant_id, key_id, content, expires_at_ms, client_ids)
       VALUES ($1, $2, $3, $4, $5, $8)`,
      [
        sha256(token),
        tenantId,
        keyId,
        content,
        expiresAtMs,
        nowMs,
        MAX_FILES_PER_TENANT - 1,
        scope.clientIds,
      ],
    );
    const url = `${this.options.publicUrl}/${REPORTS_PATH}/${token}`;
    return { url, expiresAt: toTimestamp(expiresAtMs) };
  }

  async open(token: string): Promise<Buffer | Refusal> {
    const nowMs = this.clock.nowMs();
    const [file] = await this.database.query<StoredFile>(
      `SELECT tenant_id AS "tenantId", key_id AS "keyId", content, client_ids AS "clientIds",
         expires_at_ms::float8 AS "expiresAtMs" FROM report_files
       WHERE token_hash = $1 AND expires_at_ms > $2`,
      [sha256(token), nowMs],
    );
    if (!file) return NO_SUCH_REPORT;
    const state = await this.tenants.read(file.tenantId);
    const key = usableKey(state, file.keyId, nowMs);
    const made = { clientIds: file.clientIds ?? undefined, sinceMs: file.expiresAtMs - DAY_MS };
    if (key instanceof Refusal || !isStillWithin(state, made, key.scope.clientIds))
      return NO_SUCH_REPORT;
    return promisify(gunzip)(file.content);
  }
}
