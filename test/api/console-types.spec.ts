import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { expect, it } from '@jest/globals';
import { HOW_WRITES_WORK } from '../../libs/gate/src/tools/callable.js';
import { useWorld } from '../support/world.js';
import { apiPage, toolsPage } from './references.js';

const TYPES_FILE = 'apps/console/src/api/schema.d.ts';
const GENERATOR = 'node_modules/openapi-typescript/bin/cli.js';

const world = useWorld();

async function expectFile(path: string, text: string) {
  if (process.env.WRITE_API_TYPES) await writeFile(path, text);
  expect(await readFile(path, 'utf8')).toBe(text);
}

it('has API types in the console that match the served document (`npm run api-types` writes them)', async () => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [GENERATOR, `${world.url}/openapi.json`, '--alphabetize', '--default-non-nullable', 'false'],
    { maxBuffer: 2 ** 24 },
  );
  await expectFile(TYPES_FILE, stdout);
}, 90_000);

it('has references in docs/ that match the served tools and routes (the same command writes them)', async () => {
  const { owner, agent } = await world.newTenant();
  const { items } = await agent.ok('GET', '/v1/tools?limit=1000');
  const catalog = await owner.ok('GET', '/v1/catalog');
  await expectFile('docs/tools.md', toolsPage(items, catalog, HOW_WRITES_WORK));
  await expectFile('docs/api.md', apiPage(await owner.ok('GET', '/openapi.json')));
});
