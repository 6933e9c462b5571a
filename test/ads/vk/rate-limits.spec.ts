import { describe, expect, it } from '@jest/globals';
import { travel } from '../../support/clock.js';
import { LIMITS, refusalOf, useVk } from './vk-rig.js';

const HOUR_MS = 3_600_000;

async function capEveryGroup(vk: ReturnType<typeof useVk>) {
  const { id, groups } = await vk.plan('Кухни');
  const bids = groups.map((group) => ({ groupId: group.id, micros: '500000000' }));
  return vk.client().send({ kind: 'bids', campaignId: id, bids }, LIMITS);
}

describe('two calls a second', () => {
  const vk = useVk({ vkAdsLimits: { perSecond: 2 }, pageRows: 2 });

  it('waits for the next second, and reads to the end', async () => {
    expect(await vk.client().listCampaigns({ includeRemoved: false })).toHaveLength(10);
    expect(vk.rig.tap.seen.map(({ status }) => status)).toContain(429);
  });
});

describe('three calls a second', () => {
  const vk = useVk({ vkAdsLimits: { perSecond: 3 } });

  it('paces group bids by the headers, so that none is turned away', async () => {
    expect((await capEveryGroup(vk)).landed.failedRows).toBeUndefined();
    expect(vk.edits().map(({ status }) => status)).toEqual([204, 204, 204, 204]);
  });
});

describe('three calls an hour', () => {
  const vk = useVk({ vkAdsLimits: { perHour: 3 } });
  const toHalfPast = () => travel(1.5 * HOUR_MS - (Date.now() % HOUR_MS));

  it('names the wait until the next hour, and holds back only that account and method', async () => {
    toHalfPast();
    for (let call = 0; call < 3; call++) await vk.client().readFunds();

    const { code, retryAfterSeconds } = await refusalOf(vk.client().readFunds());
    expect(code).toBe('platform_rate_limited');
    expect(retryAfterSeconds).toBeCloseTo(1_800, -2);

    const count = vk.rig.tap.seen.length;
    await refusalOf(vk.client().readFunds());
    expect(vk.rig.tap.seen).toHaveLength(count);
    expect(await vk.client(1).readFunds()).toMatchObject({ kind: 'balance' });
    expect(await vk.client().listLandingUrls()).not.toEqual([]);
  });

  it('keeps back the bids that the hour has no room for', async () => {
    toHalfPast();
    expect((await capEveryGroup(vk)).landed.failedRows).toEqual([
      { index: 3, message: expect.stringContaining('limit was used up') },
    ]);
    expect(vk.edits()).toHaveLength(3);
  });

  it('fails a write to which the account has no access, with no later try', async () => {
    const { id } = await vk.plan('Кухни');
    vk.rig.tap.intercept = () => ({ status: 429, body: { limits: { 1: 0, 3600: 0 } } });

    const sent = await vk
      .client()
      .send({ kind: 'status', campaignId: id, status: 'paused' }, LIMITS);
    expect(sent).toMatchObject({
      outcome: 'failed',
      message: expect.stringContaining('no access'),
    });
  });
});
