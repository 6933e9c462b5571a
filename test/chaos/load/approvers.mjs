import { setTimeout as sleep } from 'node:timers/promises';
import { freshBudget } from './amounts.mjs';

/** Members approve in turn until it has enough. At times the first tries to be the second too. */
export async function approveInTurn({ members, client, traffic }, seen, random) {
  const [first, ...others] = random.shuffled(members);
  let reply;
  for (const member of [first, ...(random.chance(0.3) ? [first] : []), ...others]) {
    reply = await client.insist(
      () => member.decide('approve', seen),
      () => traffic.isOver,
    );
    const needsAnother = reply.status === 403 || reply.code === 'already_voted';
    if (!needsAnother && !(reply.outcome === 'ok' && reply.body.status === 'pending')) break;
  }
  return reply;
}

/** An edit's arguments, and what it should leave. All that can be done to a plan is to drop items. */
function editOf({ items }, campaigns, random) {
  const campaign = random.pick(campaigns.filter(({ isSpared }) => !isSpared));
  if (!items) {
    const { amount } = freshBudget(campaign, 'rise');
    return [{ amount }, { amount }];
  }
  const dropped = items.find(({ args }) => args.campaignId === campaign.id);
  const kept = items.filter((item) => item !== dropped).map(({ args }) => args);
  return [{ drop: [dropped.number] }, { items: kept }];
}

/** Races people and the agent. Gives the approval as one of them was last shown it, if any was. */
export async function decide(agent, approval, campaigns) {
  const { tenant, random } = agent;
  const { id: approvalId, version } = approval;
  const anyone = () => random.pick(tenant.members);
  const approve = (seen = approval) => approveInTurn(tenant, seen, random);
  const reject = () => anyone().decide('reject', approval, { version, reason: 'Not now' });
  const cancel = () =>
    agent.call('cancel_approval', { approvalId }, { action: 'cancel', approvalId });
  const edit = async (then) => {
    const [args, leaves] = editOf(approval, campaigns, random);
    const edited = await anyone().decide('edit', approval, { version, args }, leaves);
    return edited.outcome === 'ok' ? then(edited.body) : edited;
  };
  const editAndApprove = () => edit(approve);
  // Someone who still has the old version on their screen gets there first.
  const editAndApproveOld = () => edit((edited) => approve().then(() => approve(edited)));

  const mild = [[approve], [approve], [approve], [approve, approve], [approve, cancel]];
  const editing = [[approve, editAndApprove], [editAndApproveOld]];
  const rejecting = [
    [approve, reject],
    [approve, reject, editAndApprove, cancel],
  ];
  const spared = campaigns.filter(({ isSpared }) => isSpared).length;
  const mayEdit = spared < campaigns.length;
  // Plans are few, so most must lose an item for a short run to see one run without it.
  const drops = mayEdit && approval.items && random.chance(0.6);
  const race = drops
    ? [editAndApprove]
    : random.pick([...mild, ...(mayEdit ? editing : []), ...(spared === 0 ? rejecting : [])]);
  const replies = await Promise.all(
    race.map((act) => sleep(race.length > 1 ? random.between(0, 15) : 0).then(() => act())),
  );
  return replies.findLast(({ outcome }) => outcome === 'ok')?.body;
}
