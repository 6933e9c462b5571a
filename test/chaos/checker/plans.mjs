import { markOf, markOfWrite, stepsOf } from './history.mjs';

const isCut = ({ budgetMicros, replacedMicros }) => BigInt(budgetMicros) < replacedMicros;

/** What the platform received must be the start of the list that the approver saw, in its order. */
function* faultsIn({ id, parts, consents, edits, ending, steps }) {
  const version = steps.find(({ type }) => type === 'ApprovalGranted')?.data.version;
  const shown = consents.find(({ seen }) => seen.version === version)?.seen.items.map(markOf) ?? [];
  const writes = parts.flatMap((part) => part.writes).sort((left, right) => left.at - right.at);
  const marks = writes.map(markOfWrite);
  const astray = marks.findIndex((mark, at) => mark !== shown[at]);
  if (astray >= 0) {
    yield `Plan ${id} wrote ${marks[astray]} when it was the turn of ${shown[astray] ?? 'nothing'}.`;
  }
  for (const { items: kept } of edits) {
    const dropped = marks.find((mark) => !kept.map(markOf).includes(mark));
    if (dropped) yield `Plan ${id} wrote ${dropped}, which a person had dropped.`;
  }
  if (writes.some((write, at) => at > 0 && isCut(write) && !isCut(writes[at - 1]))) {
    yield `Plan ${id} made a rise before a cut.`;
  }
  for (const [at, part] of parts.slice(0, -1).entries()) {
    const wasUnknown = stepsOf(part, 'ExecutionUnconfirmed').some(({ data }) => data.isUnknown);
    if (part.ending?.status === 'succeeded' && !wasUnknown) continue;
    yield `Plan ${id} started ${parts[at + 1].id} after an item that failed or was unknown.`;
  }
  // A settlement is the person's word, not the server's.
  if (!ending || parts.some((part) => part.ending?.result.code === 'settled')) return;
  const isWhole = ending.result.code === 'plan_done';
  const isTrue =
    (ending.status === 'succeeded') === writes.length > 0 &&
    isWhole === (writes.length > 0 && writes.length === shown.length);
  if (isTrue) return;
  yield `Plan ${id} ended ${ending.result.code}, with ${writes.length} of ${shown.length} items written.`;
}

export const wrongPlans = ({ plans }) => plans.flatMap((plan) => [...faultsIn(plan)]);
