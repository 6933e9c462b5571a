import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unfinished } from './checker/history.mjs';
import { rejectLeftovers, settleUnknowns } from './load/owner.mjs';

// Counted in answered looks, half a second apart or more, so it stretches with a slow machine.
// That is over three minutes, and the longest lease is two.
const STUCK_AFTER_LOOKS = 400;
const LOOK_EVERY_MS = 500;

export async function exportLog(tenant) {
  const text = await tenant.get('/v1/audit/export');
  const lines = text.trimEnd().split('\n');
  return { text, events: lines.flatMap((line) => JSON.parse(line).event ?? []) };
}

const revisionOf = async (tenant) => (await tenant.get('/v1/audit/head')).head.revision;

/** Waits until the log owes nothing, or has long ceased to owe less. */
async function drain(tenant, cluster, waitsForFees) {
  let log;
  for (let idleLooks = 0, fewest = Infinity; ; idleLooks++) {
    await rejectLeftovers(tenant);
    await settleUnknowns(tenant, cluster);
    const dueByMs = waitsForFees ? null : Date.now();
    if (log?.events.at(-1).revision !== (await revisionOf(tenant))) log = await exportLog(tenant);
    const owed = unfinished({ ...log, dueByMs }).length;
    if (owed === 0 || idleLooks >= STUCK_AFTER_LOOKS) return { ...log, dueByMs };
    if (owed < fewest) [fewest, idleLooks] = [owed, 0];
    await sleep(LOOK_EVERY_MS);
  }
}

async function verify(tenant, cluster, text) {
  const [log, key] = ['jsonl', 'key'].map((end) => join(cluster.folder, `${tenant.name}.${end}`));
  await writeFile(log, text);
  await writeFile(key, JSON.stringify(await tenant.get('/v1/audit/public-key')));
  const verifier = cluster.command('verify', [
    'audit',
    'verify',
    log,
    '--public-key',
    key,
    '--json',
  ]);
  return { passed: (await verifier.ended) === 0, output: verifier.output().trim() };
}

/** A tenant's log and what its owner is shown, both as of one revision. */
export async function collect(tenant, cluster, waitsForFees) {
  for (;;) {
    const { text, events, dueByMs } = await drain(tenant, cluster, waitsForFees);
    const balance = await tenant.get('/v1/balance');
    const listed = await tenant.list('/v1/approvals?limit=500');
    const entries = await tenant.list('/v1/ledger?account=revenue&limit=500');
    if ((await revisionOf(tenant)) !== events.at(-1).revision) continue;
    return {
      name: tenant.name,
      campaigns: tenant.campaigns.map(({ id, amount }) => ({ id, amount })),
      events,
      dueByMs,
      balance,
      inbox: Object.fromEntries(listed.map(({ id, status }) => [id, status])),
      charges: entries.map(({ amount }) => amount.amount),
      audit: await verify(tenant, cluster, text),
    };
  }
}
