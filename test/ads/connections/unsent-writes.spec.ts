import { expect, it } from '@jest/globals';
import { DAY_MS } from '#libs/kernel';
import { googleError } from '../rig.js';
import { isWrite } from '../wire-tap.js';
import { useTappedWorld } from './tapped-world.js';

const world = useTappedWorld();

async function budgetOn(platform: string) {
  const { owner, connection, account } = await world.connected(platform);
  const agent = await owner.newAgent();
  const [{ id: campaignId, budget }] = (
    await agent.result('list_campaigns', { accountId: account.id })
  ).items;
  const { currency, period } = budget;
  const target = { accountId: account.id, campaignId, currency, period, reason: 'It converts' };
  const raiseBy = (extra: number) =>
    agent.result('adjust_budget', { ...target, amount: String(Number(budget.amount) + extra) });
  return { owner, connection, campaignId, budget, raiseBy };
}

it('cancels on disconnecting a write that a worker holds and has not sent', async () => {
  const { owner, connection, raiseBy } = await budgetOn('google_ads');
  const approval = await raiseBy(1);
  let disconnected: Promise<unknown> | undefined;
  // The worker's second preview is held up for a second, and the owner disconnects meanwhile.
  world.tap.intercept = ({ path }) => {
    if (disconnected || !path.endsWith(':search')) return undefined;
    disconnected = owner.send('DELETE', `/v1/connections/${connection.id}`);
    return googleError(429, { quotaError: 'T' }, { quotaErrorDetails: { retryDelay: '1s' } });
  };
  await owner.decide('approve', approval);

  expect((await owner.reaches(approval, 'cancelled')).status).toBe('cancelled');
  await disconnected;
  await new Promise((resolve) => setTimeout(resolve, 1_500));
  expect(world.tap.seen.filter(isWrite)).toEqual([]);
});

it("lets one change a week restart a Yandex budget's spend count unasked", async () => {
  const { owner, campaignId, budget, raiseBy } = await budgetOn('yandex_direct');
  await owner.ok('PUT', '/v1/policy', {
    allowances: [{ currency: 'RUB', threshold: '100', dailyCap: '1000', maxStepPercent: 20 }],
  });
  const asks = { status: 'pending', asksBecause: expect.stringContaining('weekly spend count') };
  await owner.reaches(await raiseBy(1), 'succeeded');

  const second = await raiseBy(2);
  expect(second).toMatchObject(asks);
  await owner.decide('approve', second);
  await owner.reaches(second, 'succeeded');
  const outside = { platform: 'yandex_direct', campaignId, budgetAmount: budget.amount };
  await world.control('POST', 'edits', outside);
  world.clock.advance(6 * DAY_MS);
  expect(await raiseBy(3)).toMatchObject(asks);

  world.clock.advance(DAY_MS);
  expect((await raiseBy(4)).asksBecause).toBeNull();
});
