import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it } from '@jest/globals';
import { Database } from '#libs/database';
import { Http } from '../support/clients.js';
import { eventually } from '../support/eventually.js';
import { useWorld } from '../support/world.js';

const world = useWorld();

it('stays alive but is not ready while the database is away, and recovers unaided', async () => {
  const get = (path: string) => new Http(world.url).send('GET', path);
  const OK = { status: 200, body: { status: 'ok' } };
  const admin = new Database(process.env.TEST_DATABASE_URL!, 1);
  const name = new URL(world.databaseUrl).pathname.slice(1);
  expect(await get('/readyz')).toMatchObject(OK);

  await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  try {
    await admin.query(
      'SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1',
      [name],
    );
    expect(await get('/readyz')).toMatchObject({ status: 503, body: { code: 'not_ready' } });
    expect(await get('/healthz')).toMatchObject(OK);
  } finally {
    await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
    await admin.close();
  }
  await eventually(async () => expect(await get('/readyz')).toMatchObject(OK));
});

it('does not let a connection that has sent nothing hold up a shutdown', async () => {
  const node = await world.startNode();
  const unused = connect(Number(new URL(node.url).port), '127.0.0.1');
  await once(unused, 'connect');
  await new Http(node.url).ok('GET', '/healthz');
  const startedMs = performance.now();
  await Promise.all([once(unused, 'close'), node.stop()]);
  expect(performance.now() - startedMs).toBeLessThan(10_000);
});
