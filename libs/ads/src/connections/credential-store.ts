import { Injectable } from '@nestjs/common';
import { Database, SecretBox } from '#libs/database';
import type { JsonObject } from '#libs/kernel';

const contextOf = (tenantId: string, connectionId: string): string =>
  `ad_credentials/${tenantId}/${connectionId}`;

/** Credentials stay out of the log, which is exported and can never forget. */
@Injectable()
export class CredentialStore {
  constructor(
    private readonly database: Database,
    private readonly secrets: SecretBox,
  ) {}

  async save(tenantId: string, connectionId: string, credentials: JsonObject): Promise<void> {
    const sealed = this.secrets.seal(
      JSON.stringify(credentials),
      contextOf(tenantId, connectionId),
    );
    await this.database.query(
      'INSERT INTO ad_credentials (tenant_id, connection_id, sealed) VALUES ($1, $2, $3)',
      [tenantId, connectionId, sealed],
    );
  }

  async find(tenantId: string, connectionId: string): Promise<JsonObject | undefined> {
    const [row] = await this.database.query<{ sealed: string }>(
      'SELECT sealed FROM ad_credentials WHERE tenant_id = $1 AND connection_id = $2',
      [tenantId, connectionId],
    );
    return (
      row &&
      (JSON.parse(this.secrets.open(row.sealed, contextOf(tenantId, connectionId))) as JsonObject)
    );
  }

  async remove(tenantId: string, connectionIds: readonly string[]): Promise<void> {
    if (connectionIds.length === 0) return;
    await this.database.query(
      'DELETE FROM ad_credentials WHERE tenant_id = $1 AND connection_id = ANY($2)',
      [tenantId, connectionIds],
    );
  }
}
