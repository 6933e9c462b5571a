import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { DAY_MS, HOUR_MS } from '../../../dist/libs/kernel/src/index.js';
import { allPages } from './agency.mjs';

export const DAYS = 180;
const LAST_WEEK_SHARE = 0.2;
const MIN_BATCHES = 50;
const MAX_BATCH_WRITES = 200;
const READS_PER_WRITE = 2.4;
const CAMPAIGNS_READ = 200;
const REASONS = [
  'Cost per lead is a third under target, and the budget runs out by noon',
  'Spend is ahead of the monthly plan',
  'Конверсии упали вдвое за неделю',
  'The promotion ends on Sunday',
];

/** When a share of the work is done: evenly over the months, and a fifth in the last week. */
function daysInAt(share) {
  const early = 1 - LAST_WEEK_SHARE;
  if (share <= early) return (share / early) * (DAYS - 7);
  return DAYS - 7 + ((share - early) / LAST_WEEK_SHARE) * 7;
}

/** Campaigns whose budget an agent can change, and that share it with no other. */
async function changeable(call, key) {
  const all = await allPages((cursor) => call(key, 'list_campaigns', { limit: 1_000, cursor }));
  const usable = all.filter(
    ({ status, accepts, budget }) =>
      status === 'active' && accepts.includes('budget') && budget && budget.period !== 'lifetime',
  );
  const twins = new Map(usable.map((one) => [`${one.accountId}/${one.budget.amount}`, one]));
  const own = usable.filter((one) => /Region|\d$/.test(one.name));
  return { count: all.length, usable: [...new Set([...twins.values(), ...own])] };
}

/** Months of an agency's work. `desk` runs the server's own commands, and moves its clock. */
export async function writeHistory(desk, agency, { approvals }) {
  const { call } = desk;
  const { keys, quietKey, quietClient } = agency;
  const { count: campaignCount, usable } = await changeable(call, keys[0]);
  const isQuiet = ({ accountId }) => quietClient.accountIds.includes(accountId);
  // Mixed, so that a batch spreads over the accounts, each of which sends one write at a time.
  const campaigns = usable
    .filter((campaign) => !isQuiet(campaign))
    .map((campaign) => [Math.random(), campaign])
    .sort(([left], [right]) => left - right)
    .map(([, campaign]) => campaign);
  let [writes, turns, reads] = [0, 0, 0];

  const pick = (items) => items[Math.floor(Math.random() * items.length)];
  const targetOf = ({ accountId, id }) => ({ accountId, campaignId: id });
  const nextCampaign = () => campaigns[turns++ % campaigns.length];
  function newBudget(campaign) {
    const { amount, currency, period } = campaign.budget;
    campaign.step = ((campaign.step ?? 0) + pick([1, 2, 3, 4, 5])) % 7;
    const raised = String(Math.ceil(Number(amount)) + 1 + campaign.step);
    return { ...targetOf(campaign), amount: raised, currency, period };
  }

  async function write(key, campaign, number) {
    const why = { reason: pick(REASONS), idempotencyKey: randomUUID() };
    const until = number % 97 === 1 ? new Date(desk.nowMs() + HOUR_MS).toISOString() : undefined;
    const approval = await call(key, 'adjust_budget', { ...newBudget(campaign), ...why, until });
    if (approval?.status !== 'pending') return;
    if (number % 499 === 2) return call(key, 'cancel_approval', { approvalId: approval.id });
    // Left to expire.
    if (number % 499 === 3) return;
    await desk.decide(number % 7 === 0 ? 'reject' : 'approve', approval);
  }

  async function plan(key) {
    const items = [nextCampaign(), nextCampaign()].map((campaign) => ({
      tool: 'adjust_budget',
      args: newBudget(campaign),
    }));
    const approval = await call(key, 'propose_plan', { items, reason: pick(REASONS) });
    if (approval) await desk.decide('approve', approval);
  }

  function read(key) {
    const target = targetOf(campaigns[reads++ % Math.min(campaigns.length, CAMPAIGNS_READ)]);
    if (reads % 1_000 === 5) return call(key, 'get_campaign', { accountId: target.accountId });
    return reads % 2
      ? call(key, 'get_campaign', target)
      : call(key, 'get_account_balance', { accountId: target.accountId });
  }

  for (const campaign of usable.filter(isQuiet)) await write(quietKey, campaign, 4);
  const size = Math.min(MAX_BATCH_WRITES, Math.ceil(approvals / MIN_BATCHES), campaigns.length - 2);
  while (writes < approvals) {
    const keyAt = (place) => keys[place % keys.length];
    const length = Math.min(size, approvals - writes);
    await Promise.all([
      ...Array.from({ length }, (_, place) => write(keyAt(place), nextCampaign(), ++writes)),
      ...Array.from({ length: Math.ceil(length * READS_PER_WRITE) }, (_, at) => read(keyAt(at))),
      plan(keys[0]),
    ]);
    while (await desk.isSending()) await setTimeout(5);
    desk.leapTo(daysInAt(writes / approvals) * DAY_MS);
    await desk.awaitProjections();
    if (writes % (size * 25) === 0) console.error(`${writes} of ${approvals} writes`);
  }
  return { campaignCount, target: campaigns.at(-1) };
}
