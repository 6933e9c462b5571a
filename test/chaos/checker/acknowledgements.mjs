import { isDeepStrictEqual } from 'node:util';
import { markOf, stepsOf, toMicros } from './history.mjs';

const has = (args, { amount, items }) =>
  args && (items ? markOf(args) === markOf({ items }) : toMicros(args.amount) === toMicros(amount));
const endedAs = (approval, status) => approval?.ending?.status === status;
/** A running plan is stopped or settled through its item. */
const stoppedAs = (approval, status) => endedAs(approval?.parts.at(-1) ?? approval, status);
const hasKeyEvent = (events, wanted, keyId) =>
  events.some(({ type, data }) => type === wanted && data.keyId === keyId);

/** What the log must hold once each action has been answered with success. */
const EVIDENCE = {
  propose: (request, approval) => approval && markOf(approval.versions[0]) === markOf(request),
  approve: ({ seen, memberId }, approval) =>
    [...stepsOf(approval, 'ApprovalVoted'), ...stepsOf(approval, 'ApprovalGranted')].some(
      ({ data }) => data.memberId === memberId && data.version === seen.version,
    ),
  edit: (request, approval) => has(approval?.versions[request.seen.version], request),
  reject: (_, approval) => stoppedAs(approval, 'rejected'),
  cancel: (_, approval) => stoppedAs(approval, 'cancelled'),
  settle: ({ settledAs }, approval) => stoppedAs(approval, settledAs),
  'create-key': ({ keyId }, _, events) => hasKeyEvent(events, 'KeyCreated', keyId),
  revoke: ({ keyId }, _, events) => hasKeyEvent(events, 'KeyRevoked', keyId),
};

const STEP_OF_OPEN_STATUS = {
  pending: 'ApprovalRequested',
  approved: 'ApprovalGranted',
  executing: 'ExecutionClaimed',
  unknown: 'ExecutionUnconfirmed',
};

function wasTrue(shown, approval) {
  const { status, version, amount, items } = shown;
  const args = approval?.versions[version - 1];
  if (!args || ((amount ?? items) && !has(args, shown))) return false;
  const step =
    args.items && status === 'executing' ? 'PlanItemStarted' : STEP_OF_OPEN_STATUS[status];
  return step ? stepsOf(approval, step).length > 0 : endedAs(approval, status);
}

/** One owner makes these changes one after another. The log may also have some that went unanswered. */
function missingInOrder(acknowledged, logged) {
  let found = 0;
  for (const entry of logged) if (isDeepStrictEqual(entry, acknowledged[found])) found++;
  return acknowledged.length - found;
}

function* lostSettings({ name, events }, accepted) {
  const ofType = (pattern) => events.filter(({ type }) => pattern.test(type));
  const freezes = accepted
    .filter(({ action }) => action === 'freeze' || action === 'unfreeze')
    .map(({ action }) => (action === 'freeze' ? 'FreezeSet' : 'FreezeLifted'))
    // Asking for the state that already holds records nothing.
    .filter((type, index, all) => type !== (all[index - 1] ?? 'FreezeLifted'));
  const loggedFreezes = ofType(/^Freeze/).map(({ type }) => type);
  if (missingInOrder(freezes, loggedFreezes) > 0) yield `${name} lacks a freeze, or its lifting.`;

  const terms = ({ approvalTtlSeconds, allowances, twoApprovers = [] }) => [
    approvalTtlSeconds,
    allowances.length,
    twoApprovers.length,
  ];
  const policies = accepted.flatMap(({ policy }) => (policy ? [terms(policy)] : []));
  const loggedPolicies = ofType(/^PolicySet$/).map(({ data }) => terms(data));
  if (missingInOrder(policies, loggedPolicies) > 0) yield `${name} lacks a policy that was set.`;
}

export function* lost({ tenants }) {
  for (const tenant of tenants) {
    const { name, approvals, events } = tenant;
    const accepted = tenant.requests.filter(({ outcome }) => outcome === 'ok');
    for (const request of accepted) {
      const { action, shown } = request;
      const approval = approvals.get(request.approvalId ?? shown?.id);
      if (EVIDENCE[action] && !EVIDENCE[action](request, approval, events)) {
        yield `${name} lacks the ${action} of ${shown?.id ?? request.keyId}.`;
      } else if (shown && !wasTrue(shown, approval)) {
        yield `Approval ${shown.id} was shown as ${shown.status} at version ${shown.version}, which the log does not bear out.`;
      }
    }
    yield* lostSettings(tenant, accepted);

    const reads = accepted.filter(({ action }) => action === 'read').length;
    const paid = events.filter(({ type, data }) => type === 'CallCompleted' && data.posting).length;
    if (paid < reads) yield `${name} was answered ${reads} paid reads, and its log has ${paid}.`;
  }
}
