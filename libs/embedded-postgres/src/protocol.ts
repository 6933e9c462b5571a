export interface EmbeddedPostgresOptions {
  /** Everything is kept in its `postgres` subfolder. */
  readonly dataDir: string;
  /** PostgreSQL settings, such as `{ max_connections: 400 }`. */
  readonly settings?: Readonly<Record<string, string | number>>;
}

/** The one message that the keeper sends back. */
export type KeeperReport = { readonly url: string } | { readonly error: string };
