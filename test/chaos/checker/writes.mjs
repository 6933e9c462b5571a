import {
  consentsTo,
  groupBy,
  markOf,
  markOfWrite,
  stakeOf,
  stepsOf,
  toMicros,
} from './history.mjs';

function whyNotAllowed(write, { currency, period, until }, grant, sending) {
  if (until) return 'is temporary, and ran unasked';
  for (const { type, policy } of [grant, sending]) {
    if (grant.data.asCut) {
      if (!policy.unaskedCuts) return `had no leave to cut at ${type}`;
      if (BigInt(write.budgetMicros) >= write.replacedMicros) return 'ran as a cut, and is none';
      continue;
    }
    const allowance = policy.allowances.find((each) => each.currency === currency);
    if (!allowance) return `had no allowance at ${type}`;
    const isOver = stakeOf(write, period) > toMicros(allowance.threshold);
    if (isOver) return "is over the allowance's threshold";
  }
  return undefined;
}

function whyUnapproved(write) {
  const { approval } = write;
  if (!approval) return 'belongs to no approval';
  const [grant] = stepsOf(approval, 'ApprovalGranted');
  const sending = stepsOf(approval, 'ExecutionSending').at(-1);
  if (!grant) return `was never granted in ${approval.id}`;
  if (!(sending?.revision > grant.revision))
    return `has no sending after the grant of ${approval.id}`;
  const args = approval.versions.at(-1);
  if (markOf(args) !== markOfWrite(write)) return `was edited out of ${approval.id}`;
  if (grant.data.memberId === null && !approval.origin) {
    return whyNotAllowed(write, args, grant, sending);
  }
  return consentsTo(approval).length > 0
    ? undefined
    : `is not an amount that a person approved in ${approval.id}`;
}

export function* unapproved({ writes }) {
  for (const write of writes) {
    const why = whyUnapproved(write);
    if (why) yield `The write ${markOfWrite(write)} ${why}.`;
  }
}

export function* duplicate({ approvals, plans }) {
  for (const { writes } of approvals) {
    const { length } = writes;
    if (length > 1) yield `The write ${markOfWrite(writes[0])} was applied ${length} times.`;
  }
  const proposed = [...plans, ...approvals.filter(({ change }) => !change)];
  for (const [mark, { length }] of groupBy(proposed, ({ versions }) => markOf(versions[0]))) {
    if (length > 1) yield `The one proposal ${mark} became ${length} approvals.`;
  }
  for (const approval of [...plans, ...approvals]) {
    for (const type of ['ApprovalGranted', 'ApprovalEnded']) {
      if (stepsOf(approval, type).length > 1) yield `Approval ${approval.id} has ${type} twice.`;
    }
  }
}

export function* wrongOutcome({ approvals }) {
  for (const { id, ending, writes } of approvals) {
    // A settlement is the person's word, not the server's.
    if (!ending || ending.result.code === 'settled') continue;
    if ((ending.status === 'succeeded') === writes.length > 0) continue;
    yield `Approval ${id} ended ${ending.status}, and the platform has ${writes.length} of its writes.`;
  }
}

export function* notStopped({ tenants, approvals, plans }) {
  for (const { id, steps, plan, change } of [...plans, ...approvals]) {
    for (const { type, isFrozen, isRevoked } of steps) {
      if (type !== 'ApprovalRequested' && type !== 'ExecutionSending') continue;
      // A plan's item may start and then wait. A revert is no agent's, and has its own rule.
      const isExempt = change ?? (plan && type === 'ApprovalRequested');
      if (isFrozen && !isExempt) yield `Approval ${id} has ${type} during a freeze.`;
      if (isRevoked) yield `Approval ${id} has ${type} after its key was revoked.`;
    }
  }
  for (const { requests } of tenants) {
    const accepted = requests.filter(({ outcome }) => outcome === 'ok');
    const revocations = accepted.filter(({ action }) => action === 'revoke');
    const revokedAtMs = new Map(revocations.map((each) => [each.keyId, each.answeredAtMs]));
    for (const { action, keyId, sentAtMs } of accepted) {
      if (sentAtMs > revokedAtMs.get(keyId)) yield `Revoked key ${keyId} was served a ${action}.`;
    }
  }
}
