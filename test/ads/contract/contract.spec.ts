import { expect, it } from '@jest/globals';
import pLimit from 'p-limit';
import { toMicros } from '#libs/kernel';
import { FAULTS } from '../../../apps/sandbox/src/control/faults.js';
import { PLATFORM_IDS } from '../../../libs/ads/src/registry.js';
import { useWorld } from '../../support/world.js';
import { type Marketer, newMarketer } from './marketer.js';
import { WRITES } from './writes.js';

const YES = 'supported';
const COLUMNS = ['google_ads', 'yandex_direct', 'vk_ads'];

/** For each platform, either support or the words by which a refusal says what would work. */
const SUPPORT = {
  pause: [YES, YES, YES],
  resume: [YES, YES, YES],
  archive: [/Pause the campaign instead/, YES, YES],
  'pause a group': [YES, /Pause the group's ads or keywords/, YES],
  'resume a group': [YES, /already active/, YES],
  'pause a keyword': [YES, YES, /no keywords. Leave keywordId out/],
  'resume a keyword': [YES, YES, /no keywords. Leave keywordId out/],
  'pause an ad': [YES, YES, YES],
  'resume an ad': [YES, YES, YES],
  'campaign budget': [YES, YES, YES],
  'group budget': [/Leave groupId out/, /Leave groupId out/, YES],
  'group bids': [YES, /Name a keywordId/, YES],
  'keyword bids': [YES, YES, /no keywords. Leave keywordId out/],
  'strategy bid': [YES, YES, YES],
  'create an ad': [YES, YES, YES],
};

const LOSES_REPLY = ['drop_reply_after_write', 'hang_after_write'];
const WITH_QUEUEING_MS = 90_000;

// Every case signs up a tenant, and one server takes only so many from one address.
const worlds = Object.fromEntries(
  PLATFORM_IDS.map((platform) => [platform, useWorld({ env: { SEND_TIMEOUT_MS: '1000' } })]),
);

// Faults and the list of writes belong to a platform, so its cases take turns while others run.
const turns = Object.fromEntries(PLATFORM_IDS.map((platform) => [platform, pLimit(1)]));

function onPlatform(platform: string, title: string, test: (who: Marketer) => Promise<void>) {
  const clearFaults = () =>
    worlds[platform].control('POST', 'faults', { platform, fault: 'rate_limit', count: 0 });
  const run = async () => {
    const marketer = await newMarketer(worlds[platform], platform);
    await turns[platform](() => test(marketer).finally(clearFaults));
  };
  it.concurrent(`${platform}: ${title}`, run, WITH_QUEUEING_MS);
}

/** Replies with a way to ask what the platform has applied, and what has been charged, since now. */
async function watch(platform: string, { owner }: Marketer) {
  const writes = async () => (await worlds[platform].control('GET', 'writes')).items;
  const [earlier, before] = await Promise.all([writes(), owner.balance()]);
  return async () => {
    const { available, reserved } = await owner.balance();
    return {
      targetIds: (await writes()).slice(earlier.length).map(({ targetId }) => targetId),
      paid: Number(toMicros(before.available) - toMicros(available)) / 1e6,
      reserved,
    };
  };
}

const NOTHING = { targetIds: [], paid: 0, reserved: '0.00' };

async function landsOnce(platform: string, marketer: Marketer, name: string, fault?: string) {
  const { tool, campaign, args, targetIds, hasLanded } = await WRITES[name](marketer, true);
  const since = await watch(platform, marketer);
  const fee = tool === 'create_ad' ? 0.05 : 0.03;
  if (fault) await worlds[platform].control('POST', 'faults', { platform, fault, count: 1 });

  const approval = await marketer.propose(tool, campaign, args);
  expect(approval.status).toBe('pending');
  expect(await since()).toEqual({ targetIds: [], paid: fee, reserved: String(fee) });
  const { result } = await marketer.approve(approval);
  expect((await marketer.propose(tool, campaign, args)).id).toBe(approval.id);
  expect(await since()).toEqual({ targetIds: targetIds(result), paid: fee, reserved: '0.00' });
  hasLanded(await marketer.read(campaign), result);

  // Shows that the fault did strike, and that only a write proven not applied went out again.
  const sendings = (await worlds[platform].events(marketer.owner.session.tenantId)).filter(
    ({ type, data }) => type === 'ExecutionSending' && data.approvalId === approval.id,
  );
  expect(sendings).toHaveLength(fault && !LOSES_REPLY.includes(fault) ? 2 : 1);
  // Yandex submits a new ad by a second request, which cannot follow a first whose reply is lost.
  const isLeftDraft = platform === 'yandex_direct' && tool === 'create_ad';
  if (LOSES_REPLY.includes(fault))
    expect(result.code).toBe(isLeftDraft ? 'partly_applied' : 'verified');
  // A busy machine may outlast the short timeout, which turns "applied" into "verified".
  else expect(['applied', 'verified']).toContain(result.code);
}

async function isRefused(platform: string, marketer: Marketer, name: string, words: RegExp) {
  const { tool, campaign, args } = await WRITES[name](marketer, false);
  const since = await watch(platform, marketer);
  const { status, body } = await marketer.agent.call(tool, marketer.argsFor(campaign, args));
  expect([Math.floor(status / 100), body.detail]).toEqual([4, expect.stringMatching(words)]);
  expect(await since()).toEqual(NOTHING);
  expect((await marketer.agent.result('list_approvals')).items).toEqual([]);
}

it('knows every write on every registered platform', () => {
  expect(COLUMNS).toEqual(PLATFORM_IDS);
  expect(Object.keys(SUPPORT)).toEqual(Object.keys(WRITES));
});

for (const fault of [undefined, ...FAULTS]) {
  for (const [name, cells] of Object.entries(SUPPORT)) {
    for (const platform of PLATFORM_IDS) {
      const cell = cells[COLUMNS.indexOf(platform)];
      if (cell === YES) {
        onPlatform(platform, `${name} lands once, with ${fault ?? 'no fault'}`, (marketer) =>
          landsOnce(platform, marketer, name, fault),
        );
      } else if (!fault) {
        onPlatform(platform, `${name} is refused at preview, free of charge`, (marketer) =>
          isRefused(platform, marketer, name, cell),
        );
      }
    }
  }
}

for (const platform of PLATFORM_IDS) {
  onPlatform(
    platform,
    'a budget that someone changed meanwhile is left alone',
    async (marketer) => {
      const { tool, campaign, args } = await WRITES['campaign budget'](marketer, true);
      const since = await watch(platform, marketer);
      const approval = await marketer.propose(tool, campaign, args);
      const budgetAmount = String(Number(args.amount) * 2);
      await worlds[platform].control('POST', 'edits', {
        platform,
        campaignId: campaign.id,
        budgetAmount,
      });
      await marketer.approve(approval, 'stale');
      expect(await since()).toEqual(NOTHING);
    },
  );

  onPlatform(platform, 'a bid that changed meanwhile skips only itself', async (marketer) => {
    const name = SUPPORT['keyword bids'][COLUMNS.indexOf(platform)] === YES ? 'keyword' : 'group';
    const { tool, campaign, args, targetIds } = await WRITES[`${name} bids`](marketer);
    const approval = await marketer.propose(tool, campaign, args);
    const [first] = args.bids;
    const rival = { ...first, amount: String(Number(first.amount) * 2) };
    await marketer.carryOut(tool, campaign, { ...args, bids: [rival] });
    const since = await watch(platform, marketer);
    const { result } = await marketer.approve(approval);
    expect(result).toMatchObject({
      code: 'partly_applied',
      details: { rows: [{ outcome: 'skipped' }, { outcome: 'applied' }] },
    });
    expect((await since()).targetIds).toEqual(targetIds(result).slice(1));
  });

  onPlatform(
    platform,
    'an edited ad is the one made, and its twin goes stale',
    async (marketer) => {
      const { owner } = marketer;
      const { tool, campaign, args, hasLanded } = await WRITES['create an ad'](marketer);
      const twin = await marketer.propose(tool, campaign, args);
      const foreign = await marketer.propose(tool, campaign, {
        ...args,
        url: 'https://other.example/',
      });
      const warning = expect.stringContaining('domain other.example');
      expect(foreign.preview.warnings).toContainEqual(warning);
      expect(twin.preview.warnings.join()).not.toContain('domain');

      const moved = await owner.decide('edit', foreign, { args: { groupId: '1' } });
      expect(moved.body.code).toBe('edit_changes_target');
      const edited = await owner.decide('edit', foreign, { args: { url: args.url } });
      const { result } = await marketer.approve(edited.body);
      expect((await marketer.approve(twin, 'stale')).result.code).toBe('duplicate_ad');
      hasLanded(await marketer.read(campaign), result);
    },
  );

  onPlatform(platform, 'funds are an amount, or null with a reason', async (marketer) => {
    for (const { id, currency } of (await marketer.agent.result('list_accounts')).items) {
      const reply = await marketer.agent.result('get_account_balance', { accountId: id });
      expect(reply).toMatchObject(
        reply.kind === 'unavailable'
          ? { funds: null, reason: expect.stringMatching(/\w/) }
          : { funds: { amount: expect.stringMatching(/^-?\d/), currency } },
      );
    }
  });
}
