import { describe, expect, it } from '@jest/globals';
import { useWorld } from '../../support/world.js';

const world = useWorld();

async function open(platform: string, search: string) {
  const { owner, agent } = await world.newTenant();
  if (platform !== 'google_ads')
    await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
  const { items } = await agent.result('list_campaigns', search ? { search } : { limit: 200 });
  const { accountId, id: campaignId } = items.find((each) => each.accountId.startsWith(platform));
  const ids = { accountId, campaignId };
  const argsOf = (phrases, more = {}) => ({ ...ids, phrases, reason: 'Wasted spend.', ...more });
  const propose = (phrases, more = {}) =>
    agent.result('add_negative_keywords', argsOf(phrases, more));
  const refusalOf = async (phrases, more = {}) =>
    JSON.stringify((await agent.call('add_negative_keywords', argsOf(phrases, more))).body);
  const terms = (more = {}) =>
    agent.result('get_search_terms', {
      accountIds: [accountId],
      campaignIds: [campaignId],
      ...more,
    });
  const blockers = async () =>
    [
      ...new Set<string>(
        (await terms({ show: 'blocked' })).items.map(({ blockedBy }) => blockedBy.text),
      ),
    ].sort();
  async function approve(approval, status = 'succeeded') {
    await owner.decide('approve', approval);
    return owner.reaches(approval, status);
  }
  return { owner, agent, ids, propose, refusalOf, terms, blockers, approve };
}

describe.each([
  {
    platform: 'google_ads',
    campaign: 'Loose leaf',
    seeded: 'free',
    typed: ['DIY, Samples', '“green tea jobs”', 'diy'],
    kept: ['diy', '"green tea jobs"'],
    stored: ['"green tea jobs"', 'diy', 'free'],
    careless:
      /“samples” blocks the query “green tea samples pack”. Conversions: \d+, spend: [\d.]+ USD/,
    keyword: ['[buy oolong]', 'silences_keyword', 'high'],
  },
  {
    platform: 'yandex_direct',
    campaign: 'Столы из дуба',
    seeded: 'реферат',
    typed: ['-Своими руками -бесплатно', 'фото', 'для дачи', 'рефераты'],
    kept: ['своими руками', 'фото', 'для дачи'],
    stored: ['реферат', 'своими руками', 'фото'],
    careless:
      /“бесплатно” blocks the query “обеденный стол с бесплатной доставкой”. Conversions: \d+/,
    keyword: ['купить', 'yields_to_keyword', 'normal'],
  },
])('on $platform', ({ platform, campaign, seeded, typed, kept, stored, careless, keyword }) => {
  it('finds waste, warns of a careless phrase, blocks the rest once, and takes it back', async () => {
    const { owner, agent, propose, refusalOf, terms, blockers, approve } = await open(
      platform,
      campaign,
    );
    const wastedPage = await terms({ show: 'wasted' });
    const wasted = wastedPage.items;
    const spends = wasted.map(({ spend }) => Number(spend.amount));
    expect(spends).toEqual(spends.toSorted((left, right) => right - left));
    expect(wasted[0]).toMatchObject({ conversions: 0, blockedBy: null });
    expect(wasted.filter(({ query }) => query.includes(seeded))).toEqual([]);
    expect(await blockers()).toEqual([seeded]);

    const asked = await propose(typed);
    expect(asked).toMatchObject({ status: 'pending', preview: { risk: { level: 'high' } } });
    expect(asked.preview.warnings.join('\n')).toMatch(careless);
    const edited = await owner.ok('POST', `/v1/approvals/${asked.id}/edit`, {
      version: 1,
      args: { phrases: kept },
    });
    expect(edited.preview.risk.level).toBe('normal');
    expect(edited.preview.warningCodes).toMatchObject([{ code: 'blocks_waste' }]);

    const before = (await world.control('GET', 'writes')).items.length;
    await world.control('POST', 'faults', { platform, fault: 'drop_reply_after_write', count: 1 });
    await approve(edited);
    const writes = (await world.control('GET', 'writes')).items.slice(before);
    expect(writes).toHaveLength(platform === 'google_ads' ? kept.length : 1);
    expect(await blockers()).toEqual(stored);
    const yesterday = wastedPage.accounts[0].to;
    const since = async (days: number) => {
      const from = new Date(Date.parse(yesterday) + (1 - days) * 86_400_000)
        .toISOString()
        .slice(0, 10);
      return (await terms({ from })).items.map(({ query }) => query).join();
    };
    expect(await since(0)).not.toContain(kept[0]);
    expect(await since(7)).toContain(kept[0]);
    expect(await since(7)).not.toContain(seeded);
    expect(await refusalOf(kept)).toContain('no_change');
    const [listed] = (await agent.result('list_changes')).items;
    expect(listed.changes.map(({ after }) => after)).toEqual(kept);

    const undo = await owner.ok('POST', `/v1/approvals/${asked.id}/undo`);
    expect(undo).toMatchObject({
      tool: 'remove_negative_keywords',
      preview: { risk: { level: 'normal' } },
    });
    await approve(undo);
    expect(await blockers()).toEqual([seeded]);

    const [phrase, code, level] = keyword;
    const { warningCodes, risk } = (await propose([phrase])).preview;
    expect(warningCodes).toContainEqual(expect.objectContaining({ code }));
    expect(risk.level).toBe(level);
  });

  it("changes one group's list, and is stale only where it would overwrite another change", async () => {
    const { agent, ids, propose, terms, approve } = await open(platform, campaign);
    const [{ id: groupId }] = (await agent.result('get_campaign', ids)).groups;
    const [first, second] = [
      await propose([kept[0]], { groupId }),
      await propose([kept[1]], { groupId }),
    ];
    await approve(first);
    await approve(second, platform === 'yandex_direct' ? 'stale' : 'succeeded');
    const { items } = await terms({ contains: kept[0].toUpperCase() });
    expect(items).toHaveLength(2);
    expect(items.filter(({ blockedBy }) => blockedBy)).toMatchObject([
      { groupIds: [groupId], blockedBy: { text: kept[0], groupId } },
    ]);
  });
});

it('reads Performance Max, pages through every account, and refuses a display campaign', async () => {
  const { owner, agent, ids, terms, propose, approve, blockers } = await open(
    'google_ads',
    'Performance Max',
  );
  await approve(await propose(['tea jobs'], { matchType: 'exact' }));
  expect(await blockers()).toEqual(['[tea jobs]']);
  const { items } = await terms({ show: 'converting', sort: 'conversions', limit: 1 });
  expect(items).toMatchObject([{ groupIds: [], campaign: { name: 'Performance Max: Shop' } }]);

  await owner.ok('PATCH', `/v1/accounts/${ids.accountId}`, { goalIds: ['2'] });
  const bySignUps = await terms({ contains: items[0].query });
  expect(bySignUps.accounts[0].goals).toContain('Newsletter');
  expect(bySignUps.items).toMatchObject([{ spend: items[0].spend }]);

  const page = await agent.result('get_search_terms', { show: 'wasted' });
  expect(JSON.stringify(page).length).toBeLessThan(28_000);
  expect(page.notes.join()).toContain('report no conversions');
  const next = await agent.result('get_search_terms', { show: 'wasted', cursor: page.nextCursor });
  expect(next.items.length).toBeGreaterThan(0);
  expect(next.items).not.toContainEqual(page.items.at(-1));

  const display = await open('google_ads', 'Returning visitors');
  expect(await display.refusalOf(['jobs'])).toContain(
    'only in Search, Shopping and Performance Max',
  );
});

it("refuses more than Yandex's list holds, and all of it on VK Ads", async () => {
  const yandex = await open('yandex_direct', 'Столы из дуба');
  const [{ id: groupId }] = (await yandex.agent.result('get_campaign', yandex.ids)).groups;
  const many = Array.from({ length: 500 }, (_, at) => `артикул ${1000 + at}`);
  expect(await yandex.refusalOf(many, { groupId })).toContain('the list holds 4096 characters');

  const { agent, ids, refusalOf } = await open('vk_ads', '');
  expect(await refusalOf(['фото'])).toContain('VK Ads reports no search terms');
  const named = await agent.call('get_search_terms', { accountIds: [ids.accountId] });
  expect(JSON.stringify(named.body)).toContain('VK Ads reports no search terms');
  expect((await agent.result('get_search_terms')).gaps).toEqual([]);
});
