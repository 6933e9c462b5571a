import { setTimeout as sleep } from 'node:timers/promises';
import { toMicros } from '../checker/history.mjs';
import { until } from '../until.mjs';
import { approveInTurn } from './approvers.mjs';

const APPROVALS_BETWEEN_ACTS = [10, 30];

async function freezeBriefly(tenant, random) {
  await tenant.setFreeze(true);
  await sleep(random.between(100, 600));
  await tenant.setFreeze(false);
}

async function replaceKey(tenant, random) {
  const slot = random.between(0, tenant.keys.length - 1);
  const [{ id: keyId }, successor] = [tenant.keys[slot], await tenant.createKey()];
  const call = { method: 'DELETE', path: `/v1/keys/${keyId}` };
  await tenant.client.insist(() => tenant.owner.send({ action: 'revoke', keyId }, call));
  // The agent goes on with the dead key for a moment.
  await sleep(random.between(50, 200));
  tenant.keys[slot] = successor;
}

async function changePolicyBriefly(tenant, random, changes) {
  await tenant.setPolicy(changes);
  await sleep(random.between(100, 600));
  await tenant.setPolicy();
}

const withdrawAllowances = (tenant, random) =>
  changePolicyBriefly(tenant, random, {
    allowances: [],
    unaskedCuts: undefined,
    ...(random.chance(0.5) && { approvalTtlSeconds: 1 }),
  });

/** What one person approves meanwhile must not be sent once the rule is back. */
const suspendTwoApprovers = (tenant, random) =>
  changePolicyBriefly(tenant, random, { twoApprovers: [] });

async function demoteBriefly(tenant, random) {
  const path = `/v1/members/${random.pick(tenant.approvers).id}`;
  const setRole = (role) =>
    tenant.must({ action: 'set-role' }, { method: 'PATCH', path, body: { role } });
  await setRole('viewer');
  await sleep(random.between(100, 1_500));
  await setRole('approver');
}

/** Takes authority away while agents and approvers rely on it. */
export async function meddle(tenant, random, signal, tenantCount) {
  const { traffic } = tenant;
  const acts = random.shuffled([
    freezeBriefly,
    replaceKey,
    withdrawAllowances,
    suspendTwoApprovers,
    demoteBriefly,
  ]);
  for (let turn = 0; ; turn++) {
    const nextAt =
      traffic.approvals + (random.between(...APPROVALS_BETWEEN_ACTS) * tenantCount) / 2;
    await until(signal, () => traffic.isOver || traffic.approvals >= nextAt);
    if (traffic.isOver) return;
    await acts[turn % acts.length](tenant, random);
  }
}

/** Looks on the platform, as a person would, and says how each unknown outcome ended. */
export async function settleUnknowns(tenant, cluster) {
  const unknowns = await tenant.list('/v1/approvals?status=unknown');
  if (unknowns.length === 0) return;
  const { items: writes } = await cluster.sandbox('writes');
  for (const approval of unknowns) {
    const { args } = approval.items?.find(({ status }) => status === 'unknown') ?? approval;
    const { campaignId, amount } = args;
    const micros = String(toMicros(amount));
    // A revert repeats an earlier amount.
    const sinceMs = Date.parse(approval.createdAt);
    const landed = writes.some(
      (each) =>
        each.targetId === campaignId && each.budgetMicros === micros && each.atMs >= sinceMs,
    );
    const outcome = landed ? 'succeeded' : 'failed';
    await tenant.owner.decide('settle', approval, { outcome }, { settledAs: outcome });
  }
}

const reject = ({ owner }, approval, reason) =>
  owner.decide('reject', approval, { version: approval.version, reason });

/** No agent follows a revert, so people find those that need them in the inbox. */
export async function answerReverts(tenant, random) {
  for (const approval of await tenant.list('/v1/approvals?status=pending')) {
    if (approval.origin?.kind !== 'revert') continue;
    if (random.chance(0.7)) await approveInTurn(tenant, approval, random);
    else await reject(tenant, approval, 'Keep it');
  }
}

/** Clears what was left waiting when an answer got lost. */
export async function rejectLeftovers(tenant) {
  await tenant.setFreeze(false);
  for (const approval of await tenant.list('/v1/approvals?status=pending')) {
    await reject(tenant, approval, 'Left over');
  }
}
