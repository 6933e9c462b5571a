import { build, buildEmbeddedPostgres } from './compile.mjs';

const passed = process.argv.includes('--embedded-postgres') ? buildEmbeddedPostgres() : build();
if (!passed) process.exitCode = 1;
