import { consentsTo, groupBy, markOfWrite, stakeOf, stepsOf, toMicros } from './history.mjs';

/** A plan's items count together, as far as the platform received them. */
function isAbove(limits, approval) {
  const writes = (approval.plan?.parts ?? [approval]).flatMap((part) =>
    part.writes.slice(0, 1).map((write) => ({ write, ...part.versions.at(-1) })),
  );
  return [...groupBy(writes, ({ currency }) => currency)].some(([currency, some]) => {
    const limit = limits.find((each) => each.currency === currency);
    const stake = some.reduce((sum, { write, period }) => sum + stakeOf(write, period), 0n);
    return !limit || stake > toMicros(limit.above);
  });
}

/** Counts the people whose own requests approved what was written, whatever the log says. */
export function* tooFewApprovers({ approvals }) {
  for (const approval of approvals) {
    const [write] = approval.writes;
    const [grant] = stepsOf(approval, 'ApprovalGranted');
    const sending = stepsOf(approval, 'ExecutionSending').at(-1);
    if (!write || !grant || !sending) continue;
    const what = `The write ${markOfWrite(write)}`;
    const people = new Set(consentsTo(approval).map(({ memberId }) => memberId));
    const named = new Set([grant.data.memberId, grant.data.coApproverId].filter(Boolean));
    for (const memberId of named) {
      if (!people.has(memberId)) yield `${what} names ${memberId}, who did not approve it.`;
      if (sending.viewers.includes(memberId)) yield `${what} rests on ${memberId}, a viewer.`;
    }
    const { twoApprovers = [] } = sending.policy;
    if (twoApprovers.length > 0 && named.size < 2 && isAbove(twoApprovers, approval)) {
      yield `${what} needed two approvers, and had ${named.size}.`;
    }
  }
}
