import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { everyWrite, googleError, type Rig, startRig } from './rig.js';
import { isWrite } from './wire-tap.js';

let rig: Rig;
beforeEach(async () => void (rig = await startRig()));
afterEach(() => rig.close());

const usd = (amount: string) => ({ amount, currency: 'USD' });
const refusal = (code: string, words: string) => ({
  code,
  message: expect.stringContaining(words),
});

async function budget(name: string, args: object) {
  const { ids } = await rig.campaign(name);
  return rig.call('adjust_budget', {
    ...ids,
    amount: '100',
    currency: 'USD',
    period: 'daily',
    ...args,
  });
}

describe('adjust_budget', () => {
  it('shows where, before, after, exposure and worst case', async () => {
    const { preview, lane, steps, allowable } = await budget('Loose leaf', {});
    expect(preview).toMatchObject({
      summary: 'Raise the daily budget of "Search: Loose leaf" from 50.00 USD to 100.00 USD',
      subjects: [
        { name: 'Google Ads' },
        { name: 'Hillside Tea US' },
        { name: 'Search: Loose leaf' },
      ],
      changes: [{ before: { ...usd('50.00'), period: 'daily' }, after: usd('100.00') }],
      exposure: usd('50.00'),
      worstCase: { day: usd('200.00'), month: usd('3040.00') },
      alsoAffects: [],
      warnings: [],
    });
    expect({ lane, steps, allowable }).toMatchObject({
      lane: rig.accounts[0].id,
      steps: [{ beforeMicros: '50000000', afterMicros: '100000000' }],
      allowable: true,
    });
  });

  it.each([
    ['Loose leaf', '33.30', 'USD', '33300000'],
    ['Loose leaf', 33.3, 'USD', '33300000'],
    ['Loose leaf', '2000', 'USD', '2000000000'],
    ['煎茶', '5000', 'JPY', '5000000000'],
  ])('sends %s a budget of %p %s as %s micros', async (name, amount, currency, amountMicros) => {
    await rig.execute('adjust_budget', await budget(name, { amount, currency }));
    expect(JSON.parse(rig.tap.seen.find(isWrite)!.body).operations).toMatchObject([
      { update: { amountMicros }, updateMask: 'amountMicros' },
    ]);
  });

  it('names the other campaigns on a shared budget, and gives them one target', async () => {
    const sets = await budget('Gifts: Sets', {});
    expect(sets.preview.alsoAffects).toMatchObject([{ kind: 'campaign', name: 'Gifts: Cards' }]);
    expect(sets.basis.sharesBudgetWith).toEqual([sets.preview.alsoAffects[0].id]);
    expect((await budget('Gifts: Cards', {})).targets).toEqual(sets.targets);
  });

  it('counts campaigns rather than trusting the shared flag', async () => {
    expect((await budget('Herbal', {})).preview).toMatchObject({ alsoAffects: [], warnings: [] });
  });

  it("knows that a campaign paid by conversion can bill a month's worth in a day", async () => {
    expect((await budget('Returning visitors', {})).preview.worstCase.day).toEqual(usd('3040.00'));
  });

  it.each([
    ['Loose leaf', { amount: '33.333' }, refusal('amount_off_unit', '33.33 or 33.34')],
    ['煎茶', { amount: '5000.5', currency: 'JPY' }, refusal('amount_off_unit', '1 JPY')],
    ['煎茶', {}, refusal('wrong_currency', 'is in JPY')],
    ['Loose leaf', { period: 'weekly' }, refusal('wrong_period', 'is daily')],
    ['Spring harvest', {}, refusal('wrong_period', 'is lifetime')],
    ['Loose leaf', { amount: '50.0' }, refusal('no_change', 'already 50.00 USD')],
    ['Our gardens', {}, refusal('change_not_supported', 'video')],
    [
      'Loose leaf',
      { amount: '999999999999' },
      refusal('platform_refused', 'MONEY_AMOUNT_TOO_LARGE'),
    ],
    ['Loose leaf', { amount: '0' }, refusal('invalid_input', 'amount')],
    ['Loose leaf', { delta: '5' }, refusal('invalid_input', 'delta')],
    ['Loose leaf', { campaignId: '1 OR 1=1' }, refusal('invalid_input', 'campaignId')],
    [
      'Loose leaf',
      { campaignId: '99999999999999999999' },
      refusal('campaign_not_found', 'list_campaigns'),
    ],
  ])('refuses %s with %j', async (name, args, expected) => {
    expect(await budget(name, args)).toMatchObject(expected);
    expect(await rig.writes()).toEqual([]);
  });

  it('refuses early what only Google knows will fail', async () => {
    const code = 'EU_POLITICAL_ADVERTISING_DECLARATION_REQUIRED';
    rig.tap.intercept = ({ path }) =>
      path.endsWith(':mutate') && googleError(400, { mutateError: code });
    expect(await budget('Loose leaf', {})).toMatchObject({
      status: 422,
      ...refusal('platform_refused', code),
    });
  });
});

describe('manage_campaign', () => {
  const manage = async (name: string, action: string, status?: string) =>
    rig.call('manage_campaign', { ...(await rig.campaign(name, status)).ids, action });

  it('puts the daily budget at stake, and lets an allowance cover a pause only', async () => {
    expect(await manage('Loose leaf', 'pause')).toMatchObject({
      allowable: true,
      preview: {
        exposure: usd('50.00'),
        worstCase: null,
        changes: [{ before: 'active', after: 'paused' }],
      },
    });
    expect(await manage('Iced tea', 'resume')).toMatchObject({
      allowable: false,
      preview: { exposure: usd('20.00'), worstCase: { day: usd('40.00') } },
    });
  });

  it('refuses what Google cannot do, and what changes nothing', async () => {
    expect(await manage('Loose leaf', 'archive')).toMatchObject(
      refusal('change_not_supported', 'Pause'),
    );
    expect(await manage('Our gardens', 'pause')).toMatchObject(
      refusal('change_not_supported', 'video'),
    );
    expect(await manage('Clearance', 'resume', 'removed')).toMatchObject(
      refusal('change_not_supported', 'permanent'),
    );
    expect(await manage('Iced tea', 'pause')).toMatchObject(refusal('no_change', 'already paused'));
  });
});

describe('adjust_bid', () => {
  async function bid(name: string, rows: (group: object, keywords: object[]) => object[]) {
    const { ids, groups, keywords } = await rig.campaign(name);
    const bids = rows(
      { groupId: groups[0].id, amount: '1.20' },
      keywords.map(({ groupId, id }) => ({ groupId, keywordId: id, amount: '1.20' })),
    );
    return rig.call('adjust_bid', { ...ids, currency: 'USD', bids });
  }

  it.each([1, 2])(
    'shows the bid that keyword %i inherits, and gives it a zero baseline',
    async (index) => {
      expect(await bid('Loose leaf', (_group, keywords) => [keywords[index]])).toMatchObject({
        preview: {
          changes: [{ before: usd('1.00'), after: usd('1.20') }],
          exposure: usd('10.00'),
          warnings: [expect.stringContaining('takes 1.00 USD from its group')],
        },
        steps: [{ beforeMicros: '0', afterMicros: '1200000' }],
      });
    },
  );

  it.each(['NaN', 'Infinity', '1e3', '-1', -1, '1,5', ''])(
    'refuses a bid of %p',
    async (amount) => {
      expect(await bid('Loose leaf', (group) => [{ ...group, amount }])).toMatchObject(
        refusal('invalid_input', 'bids.0.amount'),
      );
    },
  );

  it.each([
    [
      'an automated strategy',
      'Subscriptions',
      (group) => [group],
      refusal('change_not_supported', 'MAXIMIZE_CONVERSIONS'),
    ],
    ['a portfolio', 'Wholesale', (group) => [group], refusal('change_not_supported', 'portfolio')],
    ['a repeated row', 'Loose leaf', (group) => [group, group], refusal('duplicate_bid', 'bids.1')],
    [
      'an unchanged row',
      'Loose leaf',
      (group) => [{ ...group, amount: '1' }],
      refusal('no_change', 'bids.0'),
    ],
    [
      'part of a cent',
      'Loose leaf',
      (group) => [{ ...group, amount: '0.005' }],
      refusal('amount_off_unit', 'such as 0.01.'),
    ],
    [
      'an unknown group',
      'Loose leaf',
      (group) => [{ ...group, groupId: '7' }],
      refusal('group_not_found', 'bids.0.groupId'),
    ],
    [
      "another group's keyword",
      'Loose leaf',
      (group, keywords) => [{ ...keywords[5], ...group }],
      refusal('keyword_not_found', 'bids.0.keywordId'),
    ],
    [
      'a row that Google refuses',
      'Loose leaf',
      (_, [one, two]) => [one, { ...two, amount: '5000' }],
      refusal('platform_refused', 'bids.1: '),
    ],
    ['no rows', 'Loose leaf', () => [], refusal('invalid_input', 'bids')],
  ])('refuses %s', async (_case, name, rows, expected) => {
    expect(await bid(name, rows)).toMatchObject(expected);
  });

  it("refuses another campaign's group", async () => {
    const [{ id: groupId }] = (await rig.campaign('Brand')).groups;
    expect(await bid('Loose leaf', (group) => [{ ...group, groupId }])).toMatchObject({
      code: 'group_not_found',
    });
  });
});

it.each(['pause', 'daily budget', 'group bid', 'keyword bid'])(
  'keeps the basis of a %s until someone else changes the budget',
  async (kind) => {
    const [tool, args] = (await everyWrite(rig))[kind];
    const { basis } = await rig.call(tool, args);
    expect((await rig.call(tool, args)).basis).toEqual(basis);
    await rig.control('edits', { campaignId: args.campaignId, budgetAmount: '60' });
    expect((await rig.call(tool, args)).basis).not.toEqual(basis);
  },
);
