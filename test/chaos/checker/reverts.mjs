import { isAutomatic, markOfWrite, stepsOf } from './history.mjs';

/** Nobody granted it unasked, so it waited in the inbox. Or a person settled it. */
const cameToAPerson = (revert) => !isAutomatic(revert) || revert.ending?.result.code === 'settled';

function* faultsIn({ id, versions, reverts, ending, writes: [made] }, allWrites) {
  const { until } = versions.at(-1);
  const sent = reverts.flatMap((revert) => revert.writes.map((write) => [write, revert]));
  if (reverts.length > 0 && !(until && made)) yield `${id} has a revert, and was owed none.`;
  if (!until || !made) return;
  if (sent.length > 1) yield `${id} was reverted ${sent.length} times.`;
  if (reverts.filter(isAutomatic).length > 1) yield `The approval of ${id} covered two reverts.`;
  for (const [write, revert] of sent) {
    const earlyMs = Date.parse(until) - write.atMs;
    if (earlyMs > 0) yield `${id} was reverted ${earlyMs} ms early.`;
    if (BigInt(write.budgetMicros) !== made.replacedMicros) {
      yield `${id} was reverted to ${markOfWrite(write)}, which is not what it replaced.`;
    }
    if (!isAutomatic(revert)) continue;
    if (write.replacedMicros !== BigInt(made.budgetMicros)) {
      yield `The revert of ${id} overwrote a later change, unasked.`;
    }
    if (stepsOf(revert, 'ExecutionSending').at(-1)?.isFrozen) {
      yield `${id} was reverted unasked during a freeze.`;
    }
  }
  if (ending?.status !== 'succeeded' || reverts.some(cameToAPerson)) return;
  const isBack = allWrites
    .slice(made.at)
    .some((w) => w.targetId === made.targetId && BigInt(w.budgetMicros) === made.replacedMicros);
  if (!isBack) yield `${id} was never reverted, and no person was asked.`;
}

export const wrongReverts = ({ approvals, writes }) =>
  approvals.flatMap((approval) => [...faultsIn(approval, writes)]);
