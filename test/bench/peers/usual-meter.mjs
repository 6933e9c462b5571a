// The usual design: a key lookup, a balance UPDATE and an audit INSERT for each call.
import { createHash } from 'node:crypto';
import pg from 'pg';

export const PRICE_MICROS = 5_000;

export const SCHEMA = `
  CREATE TABLE tenants (id bigint PRIMARY KEY, balance_micros bigint NOT NULL);
  CREATE TABLE api_keys (
    id bigserial PRIMARY KEY,
    tenant_id bigint NOT NULL REFERENCES tenants,
    hash bytea NOT NULL UNIQUE,
    revoked_at timestamptz
  );
  CREATE TABLE audit_log (
    id bigserial PRIMARY KEY,
    tenant_id bigint NOT NULL,
    key_id bigint NOT NULL,
    tool text NOT NULL,
    args jsonb NOT NULL,
    fee_micros bigint NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
  )`;

export const hashKey = (token) => createHash('sha256').update(token).digest();

export function openMeter(databaseUrl) {
  const pool = new pg.Pool({ connectionString: databaseUrl });
  const prepared = (name, text) => (values) => pool.query({ name, text, values });
  const selectKey = prepared(
    'select-key',
    'SELECT id, tenant_id FROM api_keys WHERE hash = $1 AND revoked_at IS NULL',
  );
  const debit = prepared(
    'debit',
    'UPDATE tenants SET balance_micros = balance_micros - $2 WHERE id = $1 AND balance_micros >= $2',
  );
  const audit = prepared(
    'audit',
    'INSERT INTO audit_log (tenant_id, key_id, tool, args, fee_micros) VALUES ($1, $2, $3, $4, $5)',
  );

  return {
    findKey: async (token) => (await selectKey([hashKey(token)])).rows[0],
    // No transaction around the two: it would hold the tenant's row longer, and slow this peer.
    async charge(key, tool, args) {
      if ((await debit([key.tenant_id, PRICE_MICROS])).rowCount === 0) return false;
      await audit([key.tenant_id, key.id, tool, args, PRICE_MICROS]);
      return true;
    },
    close: () => pool.end(),
  };
}
