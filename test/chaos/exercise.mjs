import { hasMetEveryCase } from './cases.mjs';
import { collect } from './collect.mjs';
import { injectFaults, planFaults } from './faults.mjs';
import { Agent } from './load/agent.mjs';
import { answerReverts, meddle, settleUnknowns } from './load/owner.mjs';
import { Tenant } from './load/tenant.mjs';
import { randomFor } from './random.mjs';
import { until } from './until.mjs';

const AGENTS_PER_TENANT = 6;

/** Runs the traffic and the faults on a started cluster, and gives the records for the checker. */
export async function exercise(cluster, client, options, say) {
  const { seed, approvals, minutes } = options;
  const { signal } = cluster;
  const traffic = { approvals: 0, allowed: Infinity, hadAllFaults: false, isOver: false };
  const tenants = Array.from(
    { length: options.tenants },
    (_, index) => new Tenant(`tenant-${index + 1}`, client, traffic),
  );
  await Promise.all(tenants.map((tenant) => tenant.open(AGENTS_PER_TENANT)));
  say('The tenants are ready');

  function tendInbox(tenant, random) {
    const round = async () => {
      await settleUnknowns(tenant, cluster);
      await answerReverts(tenant, random);
      return traffic.isOver;
    };
    return until(signal, round, 1_000);
  }

  const people = tenants.flatMap((tenant) => [
    ...tenant.keys.map((_, slot) =>
      new Agent(tenant, slot, randomFor(seed, `${tenant.name}/${slot}`)).run(signal),
    ),
    meddle(tenant, randomFor(seed, tenant.name), signal, tenants.length),
    tendInbox(tenant, randomFor(seed, `${tenant.name}/inbox`)),
  ]);
  const plan = planFaults(options);
  const faults = [];
  const injected = injectFaults(cluster, plan, traffic, (fault) => {
    faults.push(fault);
    say(
      `Fault ${faults.length}, after ${traffic.approvals} approvals: ${fault.kind} ${fault.target}`,
    );
  });
  const stopAtMs = Date.now() + minutes * 60_000;
  let isComplete = false;
  async function stopWhenComplete() {
    const isLongEnough = traffic.approvals >= approvals && traffic.hadAllFaults;
    // A server that lacks a guard may be unable to reach a case.
    isComplete = isLongEnough && Boolean(options.without ?? (await hasMetEveryCase(tenants)));
    return (traffic.isOver = isComplete || Date.now() > stopAtMs);
  }
  const stopped = until(signal, stopWhenComplete, 250);
  await Promise.all([...people, injected, stopped]);

  say('Waiting for the cluster to finish its work');
  const logs = await Promise.all(
    tenants.map((tenant) => collect(tenant, cluster, options.waitsForFees)),
  );
  const { items: writes } = await cluster.sandbox('writes');
  const { requests } = client;
  return {
    isComplete,
    tenants: logs,
    requests,
    writes,
    faults,
    crashes: cluster.crashes,
  };
}
