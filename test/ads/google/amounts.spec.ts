import { expect, it } from '@jest/globals';
import { isWrite } from '../wire-tap.js';
import { campaignOf, useRig } from './google-rig.js';

const rig = useRig();

async function previewBudget(name: string, amount: unknown, currency: string) {
  const { ids } = await rig.campaign(name);
  return rig.call('adjust_budget', { ...ids, amount, currency, period: 'daily' });
}

it.each([
  ['Loose leaf', 33.3, 'USD', '33300000'],
  ['Loose leaf', '33.30', 'USD', '33300000'],
  ['Loose leaf', 2000, 'USD', '2000000000'],
  ['煎茶', '5000', 'JPY', '5000000000'],
])('trap: a budget on %s of %p %s is sent as %s micros', async (name, amount, currency, micros) => {
  const proposal = await previewBudget(name, amount, currency);
  expect(await rig.execute('adjust_budget', proposal)).toMatchObject({ outcome: 'applied' });
  const { operations } = JSON.parse(rig.tap.seen.find(isWrite)!.body);
  expect(operations).toMatchObject([
    { update: { amountMicros: micros }, updateMask: 'amountMicros' },
  ]);
});

it("asks Google for each currency's unit", async () => {
  const units = await Promise.all(rig.accounts.map((account) => rig.client(account).amountUnits()));
  expect(units.map(({ bidMicros }) => bidMicros)).toEqual([10_000n, 1_000_000n, 10_000n]);
});

it('trap: counts the campaigns on a budget, whatever its sharing flag says', async () => {
  const others = async (name: string) => {
    const { client, id } = await campaignOf(rig, name);
    return (await client.findCampaign(id))!.sharesBudgetWith;
  };
  expect(await others('Herbal')).toEqual([]);
  expect(await others('Gifts: Sets')).toMatchObject([{ name: 'Gifts: Cards' }]);
});
