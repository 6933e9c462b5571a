import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTool } from './project.mjs';

// npm hands its own options down to scripts, such as those of `npm install -g` or `npm run --silent`.
const NPM_OPTIONS = [
  '--include=dev',
  '--global=false',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
];

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

/** Brings a package's node_modules in line with its lock file, and says whether that worked. */
export function installIfNeeded(folder) {
  // npm writes this record last, so an interrupted first install has none.
  const record = join(folder, 'node_modules', '.package-lock.json');
  const wasInstalled = existsSync(record);
  if (wasInstalled && satisfies(packagesIn(record), join(folder, 'package-lock.json'))) return true;

  console.error(`Installing dependencies in ${folder}`);
  // `npm ci` empties node_modules first, which would break whatever is running from it.
  const command = wasInstalled ? ['install', '--no-save'] : ['ci'];
  return runTool('npm', [...command, ...NPM_OPTIONS], folder);
}

function satisfies(installed, lockFile) {
  return Object.entries(packagesIn(lockFile)).every(([path, wanted]) => {
    if (path === '') return true;
    return installed[path] ? installed[path].version === wanted.version : wanted.optional;
  });
}
