// Installs and builds, each only if it is missing or out of date.
// Arguments name further packages to install, such as test/bench.
import { join } from 'node:path';
import { build, isBuilt } from './compile.mjs';
import { installIfNeeded } from './install.mjs';
import { ROOT } from './project.mjs';

const packages = [ROOT, ...process.argv.slice(2).map((folder) => join(ROOT, folder))];
if (!packages.every(installIfNeeded)) process.exit(1);

if (!isBuilt()) {
  console.error('Building');
  if (!build()) process.exit(1);
}
