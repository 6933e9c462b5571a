import { groupBy, toMicros } from './history.mjs';

// The published prices, in micros of a dollar.
const PRICES = { adjust_budget: 30_000n, list_campaigns: 5_000n };

const sum = (postings, ofKind) =>
  postings.reduce((total, { kind, micros }) => total + (kind === ofKind ? BigInt(micros) : 0n), 0n);

/** Reserved together, and then captured for each item that succeeded. The rest is released. */
function isPlanPaid(moves, plan) {
  const price = PRICES.adjust_budget;
  const [reserved, captured, released] = ['reserve', 'capture', 'release'].map((kind) =>
    sum(moves, kind),
  );
  const done = plan?.parts.filter(({ ending }) => ending?.status === 'succeeded') ?? [];
  return (
    (!plan || reserved === price * BigInt(plan.versions[0].items.length)) &&
    captured === price * BigInt(done.length) &&
    captured + released <= reserved
  );
}

function* wrongFees({ events, approvals }, postings) {
  const ofType = (wanted) => events.filter(({ type }) => type === wanted).map(({ data }) => data);
  const worked = new Set(ofType('CallCompleted').map(({ callId }) => callId));
  for (const { callId, ending } of approvals.values()) {
    if (callId && ending?.status === 'succeeded') worked.add(callId);
  }
  const approvalOf = new Map([...approvals.values()].map((each) => [each.callId, each]));
  const toolOf = new Map(ofType('CallAccepted').map(({ callId, tool }) => [callId, tool]));
  const fees = groupBy(
    postings.filter(({ kind }) => kind !== 'credit'),
    ({ reservationId }) => reservationId,
  );
  for (const callId of new Set([...fees.keys(), ...worked])) {
    const price = PRICES[toolOf.get(callId)];
    const moves = (fees.get(callId) ?? [])
      .map(({ kind, micros }) => `${kind} ${micros}`)
      .join(', ');
    const [reserve, capture, release] = ['reserve', 'capture', 'release'].map(
      (kind) => `${kind} ${price}`,
    );
    // A fee that is only reserved is for the rule on stuck work to judge.
    const paid = worked.has(callId)
      ? [`${reserve}, ${capture}`]
      : [reserve, `${reserve}, ${release}`];
    const isRight =
      toolOf.get(callId) === 'propose_plan'
        ? isPlanPaid(fees.get(callId) ?? [], approvalOf.get(callId))
        : (price ? paid : ['']).includes(moves);
    if (isRight) continue;
    yield `Call ${callId} did ${worked.has(callId) ? 'its' : 'no'} work, and its fee went: ${moves}.`;
  }
}

export function* books({ tenants }) {
  for (const tenant of tenants) {
    const postings = tenant.events.flatMap(({ data }) => data.posting ?? []);
    yield* wrongFees(tenant, postings);

    const spent = sum(postings, 'capture');
    const reserved = sum(postings, 'reserve') - spent - sum(postings, 'release');
    const byLog = { available: sum(postings, 'credit') - spent - reserved, reserved };
    for (const [account, micros] of Object.entries(byLog)) {
      const { amount } = tenant.balance[account];
      if (toMicros(amount) === micros) continue;
      yield `${tenant.name} is told ${amount} ${account}, and its log gives ${micros} micros.`;
    }
    const charged = tenant.charges.reduce((total, amount) => total + toMicros(amount), 0n);
    if (charged !== spent) {
      yield `The ledger of ${tenant.name} lists ${charged} micros of fees, and its log ${spent}.`;
    }
  }
}
