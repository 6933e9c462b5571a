import { beforeEach, describe, expect, it } from '@jest/globals';
import { Refusal, RefusalError, validate } from '#libs/kernel';
import { adAccountsSlice } from '../../../libs/ads/src/connections/connections.slice.js';
import {
  ad,
  dailyBudget,
  group,
  keyword,
  longId,
  micros,
  ownBid,
  ScriptedAccount,
  toolsOn,
} from './scripted-account.js';

let account: ScriptedAccount;
let accountIds: string[];
let clientOf: (account: { id: string }) => unknown;
beforeEach(() => {
  account = new ScriptedAccount();
  accountIds = ['shop'];
  clientOf = () => account;
});

const tools = toolsOn((opened) => clientOf(opened));
const toolNamed = (name: string) => tools.find((each) => each.name === name);

function context() {
  const accounts = accountIds.map((id) => ({ id, name: id, currency: 'USD', timeZone: 'UTC' }));
  const connection = { id: 'connection', platform: 'google_ads', sandbox: true, accounts };
  return { tenantId: 'tenant', scope: {}, state: { [adAccountsSlice.name]: [connection] } };
}

async function run(name: string, input: object, approved?: unknown) {
  const tool = toolNamed(name);
  const args = validate(tool.input, input);
  return args instanceof Refusal ? args : (tool.run ?? tool.preview)(args, context(), approved);
}

const call = (name: string, args = {}, approved?: unknown) =>
  run(name, { accountId: 'shop', campaignId: '7', ...args }, approved);
const manage = (action: string, ids = {}) => call('manage_campaign', { action, ...ids });
const budget = (args = {}) =>
  call('adjust_budget', { amount: '60', currency: 'USD', period: 'daily', ...args });
const bid = (bids: object[], approved?: unknown) =>
  call('adjust_bid', { currency: 'USD', bids }, approved);
const NEW_AD = {
  headlines: ['Pine desks'],
  descriptions: ['Light.'],
  url: 'https://shop.example/p',
};
const create = (args = {}) => call('create_ad', { groupId: '1', ...NEW_AD, ...args });

const usd = (amount: string) => ({ amount, currency: 'USD' });
const words = (text: string) => expect.stringContaining(text);
const refusal = (code: string, text: string) => ({ code, message: words(text) });

describe('where the groups hold the budgets', () => {
  beforeEach(() => {
    account.campaign.budget = null;
    account.groups = [
      group('1', { budget: dailyBudget(40, 'one') }),
      group('2', { budget: dailyBudget(10, 'two') }),
      group('3', { budget: dailyBudget(500, 'three'), status: 'paused' }),
    ];
  });

  it('names the groups when none is given, and changes the one that is', async () => {
    expect(await budget()).toMatchObject(
      refusal('group_required', '2 ("Group 2", 10.00 USD daily)'),
    );
    expect(await budget({ groupId: '9' })).toMatchObject({ code: 'group_not_found' });
    expect(await budget({ groupId: '1' })).toMatchObject({
      preview: { exposure: usd('20.00'), worstCase: { day: usd('120.00') } },
      plan: { change: { groupId: '1', budgetId: 'one' } },
    });
  });

  it("puts the running groups' budgets at stake, and rests on them", async () => {
    account.campaign.status = 'paused';
    const { preview, basis } = await manage('resume');
    expect(preview).toMatchObject({ exposure: usd('50.00'), worstCase: { month: usd('1500.00') } });
    account.groups[2].status = 'active';
    expect((await manage('resume')).basis).not.toEqual(basis);
  });

  it('always asks if a running group has no budget', async () => {
    account.groups[1].budget = null;
    expect(await manage('pause')).toMatchObject({ allowable: false, preview: { exposure: null } });
    expect(await manage('pause', { groupId: '1' })).toMatchObject({
      allowable: true,
      preview: { exposure: usd('40.00'), worstCase: null },
    });
  });

  it("lets a change of one group's budget spoil only that group's bid", async () => {
    const bids = ['1', '2'].map((groupId) => ({ groupId, amount: '1.50' }));
    const first = await bid(bids);
    expect(first.preview.exposure).toEqual(usd('25.00'));
    account.groups[0].budget = dailyBudget(4_000, 'one');
    expect(await bid(bids, first.plan)).toMatchObject({
      isNarrowed: true,
      basis: first.basis,
      targets: [first.targets[1]],
    });
  });
});

it('refuses a groupId where the campaign holds the budget', async () => {
  expect(await budget({ groupId: '1' })).toMatchObject(refusal('change_not_supported', 'Leave'));
});

describe('manage_campaign', () => {
  it.each(['archived', 'removed', 'ended', 'draft', 'unknown'])(
    'does not resume a campaign that is %s',
    async (status) => {
      account.campaign.status = status;
      expect(await manage('resume')).toMatchObject({ code: 'change_not_supported' });
      expect((await call('get_campaign')).accepts).not.toContain('resume');
    },
  );

  it('does not revive what is archived by pausing it', async () => {
    account.ads[0].status = 'archived';
    const restore = refusal('change_not_supported', 'restore');
    expect(await manage('pause', { groupId: '1', adId: '1' })).toMatchObject(restore);
    account.campaign.status = 'archived';
    expect(await manage('pause')).toMatchObject(restore);
  });

  it('always asks before archiving, and marks the sandbox', async () => {
    expect(await manage('archive')).toMatchObject({
      allowable: false,
      preview: { exposure: usd('100.00'), subjects: { 0: { name: 'Google Ads (sandbox)' } } },
    });
  });

  it('gives each part a target of its own, and keeps the worst case of what still runs', async () => {
    const parts = [{}, { keywordId: '1' }, { adId: '1' }].map((ids) => ({ groupId: '1', ...ids }));
    const proposals = await Promise.all([{}, ...parts].map((ids) => manage('pause', ids)));
    expect(new Set(proposals.flatMap(({ targets }) => targets)).size).toBe(4);
    expect(proposals.map(({ preview }) => preview.worstCase?.day.amount)).toEqual([
      undefined,
      ...parts.map(() => '200.00'),
    ]);
  });

  it('warns that a resumed keyword waits for its group', async () => {
    account.groups[0].status = account.keywords[0].status = 'paused';
    expect(await manage('resume', { groupId: '1', keywordId: '1' })).toMatchObject({
      allowable: false,
      preview: { warnings: [words("group's status is paused")] },
    });
  });

  it.each([
    ['pause', { keywordId: '1' }, refusal('invalid_input', 'groupId')],
    ['pause', { groupId: '1', keywordId: '1', adId: '1' }, refusal('invalid_input', 'adId')],
    ['pause', { groupId: '2', keywordId: '1' }, refusal('keyword_not_found', 'get_campaign')],
    ['pause', { groupId: '2', adId: '1' }, refusal('ad_not_found', 'get_campaign')],
    ['archive', { groupId: '1' }, refusal('change_not_supported', 'Pause it')],
    ['resume', { groupId: '1' }, refusal('no_change', 'group is already active')],
  ])('refuses to %s %j', async (action, ids, expected) => {
    expect(await manage(action, ids)).toMatchObject(expected);
  });
});

describe('a bid with no ids', () => {
  function steer(kind: string, amount: number) {
    account.campaign.strategyBid = { kind, micros: micros(amount) };
    account.campaign.restrictions = { bids: 'It bids by itself.' };
  }

  it("moves the target CPA, and refuses other rows in the platform's words", async () => {
    steer('target_cpa', 20);
    expect(await bid([{ amount: '22' }])).toMatchObject({
      allowable: true,
      preview: {
        summary: 'Change the target CPA of "Desks" from 20.00 USD to 22.00 USD',
        exposure: usd('10.00'),
      },
    });
    expect(await bid([{ groupId: '1', amount: '2' }])).toMatchObject(
      refusal('change_not_supported', 'It bids by itself.'),
    );
  });

  it.each([
    [20, '19.99', true],
    [20, '20.01', undefined],
    [0, '2', undefined],
  ])('from %s to %s is a cut: %s', async (before, amount, isCut) => {
    steer('click_cap', before);
    expect((await bid([{ amount }])).isCut).toBe(isCut);
  });

  it('always asks before adding a cap, and shows no cap as null', async () => {
    steer('click_cap', 0);
    expect(await bid([{ amount: '2' }])).toMatchObject({
      allowable: false,
      preview: { changes: [{ before: null }], warnings: [words('adds a cap')] },
    });
    expect(await call('get_campaign')).toMatchObject({
      strategyBid: { kind: 'click_cap', amount: null },
      accepts: expect.arrayContaining(['strategy_bid']),
    });
  });

  it('is stale once the same amount means something else', async () => {
    steer('click_cap', 5);
    const { plan } = await bid([{ amount: '6' }]);
    steer('target_cpa', 5);
    expect(await bid([{ amount: '6' }], plan)).toMatchObject({ code: 'live_state_changed' });
  });

  it.each([
    [[{ amount: '2' }], refusal('change_not_supported', 'Name a groupId')],
    [[{ amount: '2' }, { groupId: '1', amount: '2' }], refusal('invalid_input', 'only row')],
    [[{ keywordId: '1', amount: '2' }], refusal('invalid_input', 'bids.0.groupId')],
  ])('is refused as %j', async (bids, expected) => {
    expect(await bid(bids)).toMatchObject(expected);
  });
});

it("shows the platform's warnings and refusals under the agent's own row numbers", async () => {
  const bids = ['1', '2'].map((keywordId) => ({ groupId: '1', keywordId, amount: keywordId }));
  account.rehearse = async () => [{ code: 'ends', text: 'bids.0 ends automatic bidding.' }];
  expect((await bid(bids)).preview.warnings).toContain('bids.1 ends automatic bidding.');
  account.rehearse = () => Promise.reject(new RefusalError(new Refusal(422, 'no', 'bids.0: high')));
  expect(await bid(bids)).toMatchObject({ code: 'no', message: 'bids.1: high' });
});

describe('create_ad', () => {
  it('shows every text and the URL whole, and always asks', async () => {
    const description = 'Длинный текст. '.repeat(100).trim();
    const { preview, allowable } = await create({ descriptions: [description] });
    expect(preview.changes.map(({ after }) => after)).toEqual([
      'Pine desks',
      description,
      NEW_AD.url,
    ]);
    expect([allowable, preview.exposure, preview.warnings]).toEqual([false, usd('100.00'), []]);
  });

  it.each([
    ['https://WWW.shop.example./{keyword}?by=a@b', []],
    ['https://shop.example.evil.example/', [words('domain shop.example.evil.example.')]],
    ['https://evil.example/?shop.example', [words('domain evil.example.')]],
    ['https://sh\u043Ep.example/', [words('xn--shp-ted.example'), words('imitate')]],
  ])('knows whether the account has used the domain of %s', async (url, warnings) => {
    expect(await create({ url })).toMatchObject({
      preview: { warnings },
      plan: { change: { url } },
    });
  });

  it.each([
    'javascript:alert(1)',
    'ftp://shop.example/',
    'shop.example',
    'https:shop.example',
    'https://user:secret@shop.example/',
    'https://shop.example@evil.example/',
    'https://shop.example\\.evil.example/',
    'https://shop.example/a b',
    'https://shop.example/\u202Efdp.exe',
    'https://{host}/',
  ])('refuses the URL %j', async (url) => {
    expect(await create({ url })).toMatchObject(refusal('invalid_input', 'url:'));
  });

  it.each(['', 'two\nlines', 'turned \u202Earound'])('refuses the headline %j', async (text) => {
    expect(await create({ headlines: [text] })).toMatchObject(
      refusal('invalid_input', 'headlines'),
    );
  });

  it('refuses a twin in the same group, whatever its order and spacing', async () => {
    const twin = {
      headlines: ['Made  to order', 'Oak desks'],
      descriptions: ['Ready in ten days.'],
      url: 'https://www.shop.example',
    };
    expect(await create(twin)).toMatchObject(refusal('duplicate_ad', 'adId 1'));
    expect(await create({ ...twin, groupId: '2' })).toHaveProperty('plan');
  });

  it('says which steps landed', async () => {
    const steps = [
      { name: 'create', outcome: 'applied' },
      { name: 'submit', outcome: 'not_applied', message: 'No keywords' },
    ];
    const landed = { createdAdId: '9', steps };
    account.send = async () => ({ outcome: 'applied', landed });
    account.shows = async () => landed;
    const { plan } = await create();
    const { execute, verify } = toolNamed('create_ad');
    const told = {
      details: landed,
      shortfall: words('create: done; submit: not done (No keywords)'),
    };
    expect(await execute(plan, context())).toEqual({ outcome: 'applied', ...told });
    expect(await verify(plan, context())).toEqual(told);
  });
});

it.each([
  [{ kind: 'balance', micros: micros(-12.5) }, { funds: usd('-12.50') }],
  [
    { kind: 'spending_room', micros: 0n },
    { funds: usd('0.00'), meaning: words('not cash') },
  ],
  [
    { kind: 'unavailable', reason: 'It is invoiced.' },
    { funds: null, reason: 'It is invoiced.' },
  ],
])('reports funds (%#)', async (funds, expected) => {
  account.readFunds = async () => funds;
  expect(await run('get_account_balance', { accountId: 'shop' })).toMatchObject(expected);
});

describe('pages', () => {
  const LONG = 'Очень длинное название '.repeat(40);
  const many = (count: number, make: (id: string, place: number) => object) =>
    Array.from({ length: count }, (_, place) => make(longId(place), place));

  async function allPages(read: (page: object) => Promise<{ nextCursor: string | null }>) {
    const pages = [await read({})];
    while (pages.at(-1).nextCursor) pages.push(await read({ cursor: pages.at(-1).nextCursor }));
    for (const page of pages) expect(JSON.stringify(page).length).toBeLessThan(30_000);
    return pages;
  }

  it('of a campaign stay small and lose nothing, and grow when asked to', async () => {
    account.keywords = many(300, (id) => keyword(id, { text: LONG, bid: ownBid(2) }));
    account.ads = many(60, (id) => ad(id, { descriptions: [LONG, LONG] }));
    const pages = await allPages((page) => call('get_campaign', page));
    for (const list of ['groups', 'keywords', 'ads']) {
      const ids = pages.flatMap((page) => page[list].map(({ id }) => id));
      expect(ids).toEqual(account[list].map(({ id }) => id));
    }
    expect((await call('get_campaign', { limit: 1_000 })).keywords).toHaveLength(300);
  });

  it('of campaigns put active ones first, and say why one does not serve', async () => {
    account.listCampaigns = async () =>
      many(120, (id, place) => ({
        ...account.campaign,
        id,
        name: LONG,
        ...(place % 2 ? { notServingBecause: 'No money' } : { status: 'paused' }),
      }));
    const items = (await allPages((page) => run('list_campaigns', page))).flatMap((p) => p.items);
    expect(items.map(({ status }) => status).join()).toMatch(/^(active,){60}(paused,?){60}$/);
    expect(items[0]).toMatchObject({
      sandbox: true,
      notServingBecause: 'No money',
      accepts: expect.arrayContaining(['pause', 'budget']),
    });
  });

  it('reach every account of an agency, a few at a time', async () => {
    accountIds = many(310, (id) => id);
    const pages = await allPages((page) => run('list_campaigns', page));
    expect(pages.flatMap(({ items }) => items.map(({ accountId }) => accountId))).toEqual(
      accountIds,
    );
    expect(pages[1].note).toContain('accounts 26 to 50 of 310');
  });

  it('lead on past accounts that all fail', async () => {
    accountIds = many(26, (id) => id);
    const down = new RefusalError(new Refusal(503, 'platform_unavailable', 'It is down.'));
    clientOf = ({ id }) => (id === accountIds[25] ? account : Promise.reject(down));
    const [, cursor] = /cursor "(\d+)"/.exec((await run('list_campaigns', {})).message);
    expect((await run('list_campaigns', { cursor })).items).toHaveLength(1);
  });
});
