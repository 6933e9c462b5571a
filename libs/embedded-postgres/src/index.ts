export { startEmbeddedPostgres, type EmbeddedPostgres } from './launcher.js';
