export abstract class McpOptions {
  /** Where clients reach the service. Its host, and loopback, are the only ones accepted. */
  abstract readonly publicUrl: string;
  abstract readonly version: string;
}
