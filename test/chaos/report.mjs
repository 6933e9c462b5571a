import { groupBy, historyOf, isAutomatic, stepsOf } from './checker/history.mjs';

const SHOWN_PER_RULE = 5;
const LEASE_MS = 4_000;

/** Each claim's span, and what closed it. The log does not say which worker held it. */
function attemptsIn(approvals) {
  return approvals.flatMap(({ steps, versions, writes }) =>
    steps.flatMap((claim, index) => {
      if (claim.type !== 'ExecutionClaimed') return [];
      const isSent = steps[index + 1]?.type === 'ExecutionSending';
      const close = steps[index + (isSent ? 2 : 1)];
      if (!close) return [];
      const isTakenOver = close.type === 'ExecutionClaimed' || close.cause === 'saga:reconcile';
      const isReadBack =
        close.type === 'ExecutionUnconfirmed' || close.data.result?.code === 'verified';
      return {
        platform: versions[0].accountId.split(':')[0],
        fromMs: claim.atMs,
        sentAtMs: isSent ? steps[index + 1].atMs : undefined,
        toMs: close.atMs,
        isCutOff: isTakenOver || close.atMs - claim.atMs > LEASE_MS,
        lostItsReply: isReadBack && writes.length > 0,
        wasTurnedAway: close.type === 'ExecutionDeferred',
      };
    }),
  );
}

/** Whether the records show the fault meeting work under way. */
function didHit({ kind, on, target, atMs, openRequests, keysLost, count }, attempts) {
  const open = attempts.filter(({ fromMs, toMs }) => fromMs <= atMs && atMs < toMs);
  if (on === 'workers') return open.some(({ isCutOff }) => isCutOff);
  if (kind === 'flush-redis') return keysLost > 0;
  if (on !== 'sandbox') return openRequests > 0;
  const sign = kind.endsWith('-reply') ? 'lostItsReply' : 'wasTurnedAway';
  // Only the next few writes to that platform can have met it.
  return attempts
    .filter((each) => each.platform === target && each.sentAtMs && atMs < each.toMs)
    .toSorted((left, right) => left.sentAtMs - right.sentAtMs)
    .slice(0, count + open.filter(({ platform }) => platform === target).length)
    .some((each) => each[sign]);
}

const tally = (items, keyOf) =>
  Object.fromEntries([...groupBy(items, keyOf)].map(([key, { length }]) => [key, length]));

const endingOf = ({ status, result }) =>
  result.code === status ? status : `${status}/${result.code}`;

function grantorOf({ data: { memberId, coApproverId, asCut } }) {
  if (memberId) return coApproverId ? 'two people' : 'one person';
  return asCut ? 'leave to cut' : 'allowance';
}

function revertsIn(approvals) {
  return tally(
    approvals.filter(({ revertEnding }) => revertEnding),
    ({ revertEnding, reverts }) =>
      `${revertEnding.outcome} ${reverts.every(isAutomatic) ? 'unasked' : 'after asking'}`,
  );
}

export function summarise(records) {
  const { tenants, approvals, plans, requests, writes } = historyOf(records);
  const attempts = attemptsIn(approvals);
  const faults = records.faults.map((fault) => ({ ...fault, hit: didHit(fault, attempts) }));
  const hits = (some) => `${some.filter(({ hit }) => hit).length} of ${some.length}`;
  const endings = approvals.flatMap(({ ending }) => ending ?? []);
  const written = approvals.filter(({ writes }) => writes.length > 0);
  const grants = written.flatMap((approval) => stepsOf(approval, 'ApprovalGranted'));
  const acts = requests.filter(({ action, outcome }) => outcome === 'ok' && action !== 'look');
  return {
    approvals: approvals.filter(({ origin }) => !origin).length + plans.length,
    writes: writes.length,
    events: tenants.reduce((sum, { events }) => sum + events.length, 0),
    'writes let by': tally(grants, grantorOf),
    endings: tally(endings, endingOf),
    plans: tally(
      plans.flatMap(({ ending }) => ending ?? []),
      endingOf,
    ),
    'ran after a drop': plans.filter(
      ({ versions, parts }) => versions.length > 1 && parts.length > 0,
    ).length,
    reverts: revertsIn(approvals),
    requests: tally(requests, ({ outcome }) => outcome),
    acknowledged: tally(acts, ({ action }) => action),
    'attempts cut off': attempts.filter(({ isCutOff }) => isCutOff).length,
    'faults that hit': hits(faults),
    'by kind': Object.fromEntries(
      [...groupBy(faults, ({ kind }) => kind)].map(([kind, some]) => [kind, hits(some)]),
    ),
  };
}

export function print(summary, violations) {
  const line = (label, text) => console.log(`${label.padEnd(18)}${text}`);
  for (const [label, value] of Object.entries(summary)) {
    const parts = typeof value === 'object' ? Object.entries(value) : [[value]];
    line(
      label,
      parts
        .map((part) => part.join(' '))
        .toSorted((a, b) => a.localeCompare(b))
        .join(', '),
    );
  }
  console.log();
  for (const [rule, found] of Object.entries(violations)) {
    line(rule, found.length === 0 ? 'ok' : `FAILED ${found.length} times`);
    for (const sentence of found.slice(0, SHOWN_PER_RULE)) console.log(`  ${sentence}`);
  }
}
