export { startEmbeddedPostgres } from './launcher.js';
export { runningPostgresUrl } from './running.js';
