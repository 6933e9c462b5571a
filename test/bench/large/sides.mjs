import { equal } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { interleave } from '../interleave.mjs';
import { mcpCaller, MODERN } from '../load/mcp-caller.mjs';
import { spreadOf } from '../report.mjs';
import { WRITE_TOOL } from '../workload.mjs';
import { serve } from './running.mjs';
import { largeOf, SMALL } from './sizes.mjs';
import { survey } from './survey.mjs';
import { openFolder, prepareTenant } from './tenants.mjs';

const GOAL = 1.5;
const PAGE_ITEMS = 50;
const WAITING = { small: PAGE_ITEMS, large: 500 };
// Short turns, and many, since the differences are far smaller than the machine's own moods.
const TURNS_PER_ROUND = 3;
const SETTLE_MS = 300;

const callOf = ({ http, agency }, tool, args, agent = 0) =>
  http.post(`/v1/tools/${tool}`, agency.keys[agent % agency.keys.length].key, args);

function propose(tenant, agent) {
  const args = { target: randomUUID(), reason: 'Measuring', idempotencyKey: randomUUID() };
  return callOf(tenant, WRITE_TOOL, args, agent);
}

async function fillInbox(tenant) {
  const { pending } = await tenant.http.get('/v1/approvals/counts', tenant.token);
  for (let count = pending; count < WAITING[tenant.name]; count++) await propose(tenant, count);
}

/** Only `operate` is timed. A turn is a number of operations, so the small tenant stays small. */
const OPERATIONS = {
  call: ({ http, agency }) => ({
    count: 30,
    operate: mcpCaller(http, MODERN, agency.keys[0].key),
  }),
  decision: (tenant) => ({
    count: 8,
    before: () => propose(tenant),
    operate: ({ id, version }) =>
      tenant.http.post(`/v1/approvals/${id}/approve`, tenant.token, { version }),
    async after({ id }) {
      const ended = await callOf(tenant, 'get_approval', { approvalId: id, waitSeconds: 25 });
      equal(ended.status, 'succeeded');
    },
  }),
  inbox: ({ http, token }) => ({
    count: 8,
    operate: () =>
      Promise.all([
        http.get(`/v1/approvals?status=pending,unknown&limit=${PAGE_ITEMS}`, token),
        http.get('/v1/approvals/counts', token),
      ]),
    after: ([page]) => equal(page.items.length, PAGE_ITEMS),
  }),
  'cold-load': ({ http, token, evict }) => ({
    count: 5,
    before: evict,
    operate: () => http.get('/v1/balance', token),
  }),
};

const sideOf = (label, { count, before, operate, after }) => ({
  label,
  async round() {
    const times = [];
    while (times.length < count) {
      const prepared = await before?.();
      const startMs = performance.now();
      const result = await operate(prepared);
      times.push(performance.now() - startMs);
      await after?.(result);
    }
    return { ms: spreadOf(times).median };
  },
});

/** The same work on a large tenant and on a small one, each with a server and a database of its own. */
export async function compareLargeTenant(testbed, { events, keep, rounds, profileDir, routes }) {
  const folder = await openFolder(testbed, keep);
  const tenants = [];
  for (const size of [largeOf(events), SMALL]) {
    const prepared = await prepareTenant(testbed, folder, size, size !== SMALL);
    tenants.push(await serve(testbed, prepared, profileDir));
  }
  for (const tenant of tenants) await fillInbox(tenant);
  // First, so that it also warms both servers up.
  console.error(await survey(testbed, tenants, routes));

  const results = [];
  for (const [name, operationOf] of Object.entries(OPERATIONS)) {
    await setTimeout(SETTLE_MS);
    const sides = tenants.map((tenant) => sideOf(`${name}, ${tenant.name}`, operationOf(tenant)));
    const times = await interleave(sides, { rounds: rounds * TURNS_PER_ROUND });
    const [ours, peer] = sides.map((side) => times.get(side));
    results.push({ name: `large-${name}`, goal: GOAL, unit: 'ms', pairs: [{ ours, peer }] });
  }
  return results;
}
