export { startEmbeddedPostgres, type EmbeddedPostgres } from './launcher.js';
export { runningPostgresUrl } from './running.js';
