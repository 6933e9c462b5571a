import { setTimeout as sleep } from 'node:timers/promises';
import { randomFor } from './random.mjs';
import { until } from './until.mjs';

const PLATFORMS = ['google_ads', 'yandex_direct', 'vk_ads'];
// Past a claim's 4 seconds, and the 5 that a worker has to report in and to transmit in.
const PAUSE_MS = [5_500, 8_000];
const REDIS_AWAY_MS = [500, 3_500];

async function pause(target, { forMs }, { signal }) {
  target.signal('SIGSTOP');
  await sleep(forMs, undefined, { signal });
  target.signal('SIGCONT');
}

async function killAndStart(target, { forMs = 0 }, { signal }) {
  await target.kill();
  await sleep(forMs, undefined, { signal });
  await target.start();
}

async function flush(redis, fault) {
  fault.keysLost = await redis.flush();
}

const restartBy = (signal) => (postgres) => postgres.restartBy(signal);

const onNextWrites = (fault) => ({
  on: 'sandbox',
  strike: (platform, { count }, cluster) => cluster.sandbox('faults', { platform, fault, count }),
});

/** `share` is out of every 25 faults. Each `strike` resolves once its target is whole again. */
const KINDS = {
  'drop-reply': { share: 3, ...onNextWrites('drop_reply_after_write') },
  'kill-worker': { share: 4, on: 'workers', strike: killAndStart },
  'kill-api': { share: 3, on: 'apis', strike: killAndStart },
  'crash-postgres': { share: 2, on: 'postgres', strike: restartBy('SIGQUIT') },
  'flush-redis': { share: 1, on: 'redis', strike: flush },
  'pause-worker': { share: 4, on: 'workers', strike: pause, lasts: PAUSE_MS },
  'stop-redis': { share: 1, on: 'redis', strike: killAndStart, lasts: REDIS_AWAY_MS },
  'pause-api': { share: 2, on: 'apis', strike: pause, lasts: PAUSE_MS },
  'restart-postgres': { share: 1, on: 'postgres', strike: restartBy('SIGINT') },
  'pause-redis': { share: 1, on: 'redis', strike: pause, lasts: REDIS_AWAY_MS },
  'hang-reply': { share: 1, ...onNextWrites('hang_after_write') },
  'rate-limit': { share: 1, ...onNextWrites('rate_limit') },
  'expire-token': { share: 1, ...onNextWrites('expire_token') },
};

/** Every kind comes once before any comes again, so even a short run has the first few. */
export function planFaults({ seed, faults, approvals }) {
  const random = randomFor(seed, 'faults');
  const names = Object.keys(KINDS);
  const deck = [...names, ...names.flatMap((name) => Array(KINDS[name].share - 1).fill(name))];
  const kinds = Array.from({ length: faults }, (_, index) => deck[index % deck.length]);
  const apart = approvals / (faults + 1);
  return random.shuffled(kinds).map((kind, index, all) => {
    const { on, lasts } = KINDS[kind];
    // Every run must lose a worker whose write is on its way, which only reading back can settle.
    const moments = index === all.indexOf('kill-worker') ? ['write'] : ['read', 'write'];
    return {
      kind,
      on,
      which: random.between(0, 5),
      afterApprovals: Math.floor(apart * (index + 0.75 + random.fraction() / 2)),
      during: on === 'workers' ? random.pick(moments) : undefined,
      forMs: lasts && random.between(...lasts),
      count: on === 'sandbox' ? random.between(2, 4) : undefined,
    };
  });
}

/** A fault on a worker takes whichever is at work. Any other has its target from the plan. */
function targetsOf(cluster, { on, which }) {
  const choices = on === 'sandbox' ? PLATFORMS : [cluster[on]].flat();
  return on === 'workers' ? choices : [choices[which % choices.length]];
}

/**
 * Strikes by the count of approvals, not by the clock, and lets faults on different targets overlap.
 * Agents are held back while the next target mends, so that its fault too meets full traffic.
 */
export async function injectFaults(cluster, plan, traffic, onStrike) {
  const { signal, platformCalls } = cluster;
  const mending = new Set();
  const waitFor = (probe) => until(signal, () => traffic.isOver || probe(), 5);

  function strike(fault, target) {
    if (fault.atMs || mending.has(target) || traffic.isOver) return;
    const nodes = fault.on === 'apis' ? [target] : cluster.apis;
    fault.openRequests = nodes.reduce((sum, node) => sum + node.openRequests, 0);
    fault.target = fault.on === 'sandbox' ? target : (target.name ?? fault.on);
    fault.atMs = Date.now();
    mending.add(target);
    KINDS[fault.kind]
      .strike(target, fault, cluster)
      .then(() => mending.delete(target), cluster.fail);
    onStrike(fault);
  }

  /** A fault in the sandbox waits for a write, so the run must not end before one comes. */
  async function awaitWriteTo(platform) {
    await waitFor(() => !mending.has(platform));
    let hasCome = false;
    platformCalls.on('write', (_, asked) => (hasCome ||= asked === platform));
    await waitFor(() => hasCome);
  }

  let previousAt = 0;
  for (const fault of plan) {
    const targets = targetsOf(cluster, fault);
    traffic.allowed = Math.ceil((previousAt + fault.afterApprovals) / 2);
    await waitFor(() => targets.some((target) => !mending.has(target)));
    traffic.allowed = Infinity;
    previousAt = fault.afterApprovals;
    await waitFor(() => traffic.approvals >= fault.afterApprovals);
    if (fault.during) {
      platformCalls.on(fault.during, (worker) => strike(fault, worker));
      await waitFor(() => fault.atMs);
    } else strike(fault, targets[0]);
    if (fault.on === 'sandbox') await awaitWriteTo(targets[0]);
    platformCalls.removeAllListeners();
  }
  traffic.hadAllFaults = !traffic.isOver;
  await until(signal, () => mending.size === 0);
}
