import { expect, it, jest } from '@jest/globals';
import { Memory } from '../../../apps/sandbox/src/memory.js';
import { useWorld } from '../../support/world.js';
import { newMarketer } from './marketer.js';

// No seeded campaign is this large, so the keywords are planted in the emulator's own data.
const worlds = jest.spyOn(Memory.prototype, 'worlds');
const world = useWorld({ env: { SEND_TIMEOUT_MS: '10000' } });

function plantKeywords(platform: string, campaignId: string) {
  const [memory] = worlds.mock.contexts;
  const [{ keywords }] = [...memory.worlds(platform).values()]
    .flatMap(({ customers, clients }) => customers ?? clients)
    .flatMap(({ campaigns }) => campaigns)
    .find(({ id }) => String(id) === campaignId).groups;
  const model = keywords.find(({ bidMicros, searchBid }) => bidMicros || searchBid);
  const planted = Array.from({ length: 1_000 }, (_, place) => ({
    ...model,
    id: 9_007_199_254_740_993_000n + BigInt(place),
    text: `купить дубовый письменный стол на заказ с доставкой по Москве недорого ${place}`,
  }));
  keywords.push(...planted);
  return planted.map(({ id }) => String(id));
}

it.each([
  ['google_ads', undefined],
  ['google_ads', 'drop_reply_after_write'],
  ['yandex_direct', undefined],
  ['yandex_direct', 'drop_reply_after_write'],
])('%s sets 1,000 keyword bids but for the stale ones, with fault %s', async (platform, fault) => {
  const marketer = await newMarketer(world, platform);
  const campaign = await marketer.campaign();
  const groupId = campaign.groups[0].id;
  const keywordIds = plantKeywords(platform, campaign.id);
  const args = (ids: string[], amount: string) => ({
    currency: marketer.currency,
    bids: ids.map((keywordId) => ({ groupId, keywordId, amount })),
  });
  const approval = await marketer.propose('adjust_bid', campaign, args(keywordIds, '77'));
  const stale = keywordIds.filter((_, place) => place % 100 === 7);
  await marketer.carryOut('adjust_bid', campaign, args(stale, '55'));
  const before = await marketer.owner.balance();
  const earlier = (await world.control('GET', 'writes')).items.length;
  if (fault) await world.control('POST', 'faults', { platform, fault, count: 1 });

  const { result } = await marketer.approve(approval);
  expect(result.details.counts).toEqual({ applied: 990, skipped: 10, failed: 0, unchanged: 0 });
  expect(result.details.rows.slice(0, 10).map(({ keywordId }) => keywordId)).toEqual(stale);
  const { items } = await world.control('GET', 'writes');
  expect(items.slice(earlier).map(({ targetId }) => targetId)).toEqual(
    keywordIds.filter((id) => !stale.includes(id)),
  );
  expect([before.reserved, await marketer.owner.balance()]).toEqual([
    '0.03',
    { ...before, reserved: '0.00' },
  ]);
  const { keywords } = await marketer.read(campaign);
  const amountOf = (keywordId) => keywords.find(({ id }) => id === keywordId).bid.amount;
  expect([amountOf(keywordIds[6]), amountOf(keywordIds[7])]).toEqual(['77.00', '55.00']);
});
