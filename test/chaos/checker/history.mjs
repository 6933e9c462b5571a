// The checker imports nothing from the server. It knows the log only as docs/audit.md describes it.

const DAYS = { daily: 1n, weekly: 7n };

export function toMicros(decimal) {
  const [whole, fraction = ''] = decimal.split('.');
  return BigInt(whole + fraction.padEnd(6, '0'));
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Names one amount on one campaign, which clients ask for only once. A plan has several. */
export function markOf({ campaignId, amount, items }) {
  if (!items) return `${campaignId} = ${toMicros(amount)}`;
  const marks = items.map((item) => markOf(item.args ?? item));
  return marks.sort((left, right) => left.localeCompare(right)).join(' and ');
}
export const markOfWrite = ({ targetId, budgetMicros }) => `${targetId} = ${budgetMicros}`;

/** By how much a write moved a day's budget, as the platform saw it. */
export function stakeOf({ budgetMicros, replacedMicros }, period) {
  const change = BigInt(budgetMicros) - replacedMicros;
  return (change < 0n ? -change : change) / DAYS[period];
}

/** Each approval's events, each with the freeze, the policy, the roles and the key as they then stood. */
export function approvalsIn(events) {
  const approvals = new Map();
  const revoked = new Set();
  const now = { isFrozen: false, policy: { allowances: [] }, viewers: [] };
  for (const event of events) {
    const { type, data } = event;
    if (type === 'FreezeSet' || type === 'FreezeLifted') now.isFrozen = type === 'FreezeSet';
    if (type === 'PolicySet') now.policy = data;
    if (type === 'KeyRevoked') revoked.add(data.keyId);
    if (type === 'MemberRoleChanged') {
      const others = now.viewers.filter((id) => id !== data.memberId);
      now.viewers = data.role === 'viewer' ? [...others, data.memberId] : others;
    }
    if (type === 'ApprovalRequested') {
      const { approvalId: id, keyId, callId, origin } = data;
      const approval = { id, keyId, callId, origin, versions: [], steps: [], writes: [] };
      const earlier = approvals.get(origin?.approvalId);
      Object.assign(approval, origin?.kind === 'plan' ? { plan: earlier } : { change: earlier });
      approval.plan?.parts.push(approval);
      approval.change?.reverts.push(approval);
      approvals.set(id, Object.assign(approval, { parts: [], reverts: [] }));
    }
    const approval = approvals.get(data.approvalId);
    if (approval && type === 'RevertEnded') approval.revertEnding = data;
    if (!approval || !/^(Approval|Execution|PlanItem)/.test(type)) continue;
    if (data.args) approval.versions.push(data.args);
    if (type === 'ApprovalEnded') approval.ending ??= data;
    approval.steps.push({ ...event, ...now, isRevoked: revoked.has(approval.keyId) });
  }
  return approvals;
}

export const stepsOf = (approval, type) =>
  (approval?.steps ?? []).filter((step) => step.type === type);

/** A revert that was granted on its change's approval. */
export const isAutomatic = (approval) =>
  Boolean(approval.change && stepsOf(approval, 'ApprovalGranted')[0]?.data.under);

/** The requests to approve that showed this write: on its own card, its plan's or its change's. */
export function consentsTo(approval) {
  const { plan, change, consents, versions } = approval;
  const args = versions.at(-1);
  if (isAutomatic(approval)) return consentsTo(change);
  const isShown = ({ amount, until }) =>
    toMicros(amount) === toMicros(args.amount) && until === args.until;
  if (!plan) return consents.filter(({ seen }) => isShown(seen));
  return plan.consents.filter(
    ({ seen }) =>
      markOf(seen) === markOf(plan.versions.at(-1)) &&
      seen.items.some((item) => item.campaignId === args.campaignId && isShown(item)),
  );
}

/** Fees of which some part has been neither captured nor released. */
function openReservations(events) {
  const open = new Map();
  for (const event of events) {
    const { kind, reservationId, micros } = event.data.posting ?? {};
    if (kind === 'reserve') open.set(reservationId, { ...event, left: BigInt(micros) });
    else if (open.has(reservationId)) open.get(reservationId).left -= BigInt(micros);
  }
  return [...open.values()].filter(({ left }) => left > 0n);
}

/** What a tenant's log still owes, leaving out the fees of calls that are not due by `dueByMs`. */
export function unfinished({ events, dueByMs }) {
  const approvals = [...approvalsIn(events).values()];
  const open = approvals.filter(({ ending }) => !ending);
  const inForce = approvals.filter(
    ({ versions, ending, revertEnding }) =>
      versions.at(-1).until && ending?.status === 'succeeded' && !revertEnding,
  );
  const held = openReservations(events).filter(
    ({ data }) => dueByMs === null || data.deadlineAtMs <= dueByMs,
  );
  return [
    ...open.map(({ id, steps }) => `Approval ${id} never got past ${steps.at(-1).type}.`),
    ...inForce.map(({ id }) => `The revert of ${id} is still owed.`),
    ...held.map(({ data }) => `The fee of call ${data.callId} is still reserved.`),
  ];
}

/** Each write with its place, and the budget that it replaced, by the platform's own record. */
function placed(writes, tenants) {
  const campaigns = tenants.flatMap((tenant) => tenant.campaigns);
  const latest = new Map(campaigns.map(({ id, amount }) => [id, toMicros(amount)]));
  return writes.map((write, at) => {
    const replacedMicros = latest.get(write.targetId);
    latest.set(write.targetId, BigInt(write.budgetMicros ?? 0));
    return { ...write, at, replacedMicros };
  });
}

/** Only a revert repeats an amount. Such a write belongs to whichever was last sent before it. */
function attribute(writes, approvals) {
  const asked = approvals.flatMap((approval) =>
    approval.versions.map((args) => ({ approval, mark: markOf(args) })),
  );
  const askedByMark = groupBy(asked, ({ mark }) => mark);
  for (const write of writes) {
    const rivals = (askedByMark.get(markOfWrite(write)) ?? []).map(({ approval }) => approval);
    const sendings = rivals
      .flatMap((approval) => stepsOf(approval, 'ExecutionSending').map((s) => ({ ...s, approval })))
      .filter(({ atMs }) => atMs <= write.atMs)
      .sort((left, right) => left.revision - right.revision);
    write.approval = sendings.at(-1)?.approval ?? rivals[0];
    write.approval?.writes.push(write);
  }
}

/** The three records, joined by amount. A plan writes nothing itself: its items are in `approvals`. */
export function historyOf({ tenants: logs, requests, writes: applied, crashes }) {
  const requestsByTenant = groupBy(requests, ({ tenant }) => tenant);
  const tenants = logs.map((tenant) => ({
    ...tenant,
    approvals: approvalsIn(tenant.events),
    requests: requestsByTenant.get(tenant.name) ?? [],
  }));
  const all = tenants.flatMap((tenant) => [...tenant.approvals.values()]);
  const consents = groupBy(
    requests.filter(({ action, outcome }) => action === 'approve' && outcome !== 'refused'),
    ({ approvalId }) => approvalId,
  );
  const edits = groupBy(
    requests.filter(({ action, outcome }) => action === 'edit' && outcome === 'ok'),
    ({ approvalId }) => approvalId,
  );
  for (const approval of all) {
    approval.consents = consents.get(approval.id) ?? [];
    approval.edits = edits.get(approval.id) ?? [];
  }
  const plans = all.filter(({ versions }) => versions[0].items);
  const approvals = all.filter(({ versions }) => !versions[0].items);
  const writes = placed(applied, tenants);
  attribute(writes, approvals);
  return { tenants, approvals, plans, requests, writes, crashes };
}
