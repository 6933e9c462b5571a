import { describe, expect, it } from '@jest/globals';
import { Map } from 'immutable';
import { waitsAfter } from '../delivery/retry.rules.js';
import { newsOf } from '../notices/news.rules.js';
import { slackMessage } from '../slack/slack-message.rules.js';
import { cardOf } from './card.rules.js';
import { lengthOf, quote } from './message.js';
import { voiceOf } from './voice.js';

const voice = voiceOf('en', { consoleUrl: '', workspace: 'Acme', hasButtons: true });
const usd = (amount) => ({ amount, currency: 'USD' });
const approval = (changes, more = {}) => ({
  id: 'a',
  status: 'pending',
  version: 1,
  key: null,
  tool: 'adjust_bid',
  expiresAt: '2027-01-01T00:00:00Z',
  preview: {
    subjects: [],
    changes,
    exposure: null,
    worstCase: null,
    alsoAffects: [],
    warnings: [],
    risk: { level: 'normal', reasons: [] },
  },
  ...more,
});
const bids = (count) =>
  Array.from({ length: count }, () => ({
    field: 'bid',
    subject: { name: 'k' },
    before: usd('1'),
    after: usd('1.005'),
  }));

it.each([
  ['tg://resolve?domain=x', 'tg[:]//resolve?domain=x'],
  ['пример.рф and a。com', 'пример[.]рф and a[.]com'],
  ['evil\u200b.exa\u200bmple', 'evil[.]example'],
  ['192.0.2.1/x', '192[.]0[.]2[.]1/x'],
  ['mailto:a@b.io', 'mailto[:]a[@]b[.]io'],
  ['one\n\u202etwo', 'one \ufffdtwo'],
  ['Up 1.5 times. Fine, e.g. now', 'Up 1.5 times. Fine, e.g. now'],
  ['\u200b', '—'],
])('quotes %j as %j', (text, quoted) => expect(quote(text)).toEqual({ quoted }));

describe('a card', () => {
  it.each([
    [60, true],
    [95, false],
    [1_000, false],
  ])('with %d bids has buttons: %s', (count, hasButtons) => {
    const { buttons, lines } = cardOf(approval(bids(count)), voice);
    expect(Boolean(buttons)).toBe(hasButtons);
    expect(lines[2]).toContain('1.005 USD');
    expect(lines.reduce((sum, line) => sum + lengthOf(line), 0)).toBeLessThan(3_500);
  });

  it('stays under the 13,000 characters of blocks at which Slack has been seen to refuse', () => {
    const { blocks } = slackMessage(cardOf(approval(bids(1_000)), voice));
    expect(JSON.stringify(blocks).length).toBeLessThan(13_000);
  });

  it("gives a plan's net effect and items, and buttons only if every item fits", () => {
    const plan = (count, more = {}) => {
      const { preview } = approval(bids(1));
      const net = [
        {
          perDay: usd('5'),
          cuts: usd('10'),
          rises: usd('15'),
          exposure: usd('25'),
          worstCase: null,
        },
      ];
      const items = Array.from({ length: count }, (_, at) => ({
        number: at + 1,
        tool: 'adjust_bid',
        preview,
        status: 'waiting',
        ...more,
      }));
      return approval([], { tool: 'propose_plan', items, preview: { ...preview, net } });
    };
    const { lines, buttons } = cardOf(plan(2), voice);
    expect(lines).toContainEqual(['Daily budgets: +5 USD a day (cuts 10 USD, rises 15 USD)']);
    expect(lines.filter((line) => line.includes('1.005 USD'))).toHaveLength(2);
    expect(buttons).toBeDefined();
    expect(cardOf(plan(50), voice).buttons).toBeUndefined();
    const russian = voiceOf('ru', { consoleUrl: '', workspace: 'Acme', hasButtons: true });
    expect(cardOf(plan(1, { status: 'skipped' }), russian).lines.flat()).toContain(
      ' (не выполнялся)',
    );
  });

  it('lists negative keywords as they are, in Russian too', () => {
    const subject = { kind: 'campaign', id: '7', name: 'Столы' };
    const changes = [{ field: 'negative keyword', subject, before: null, after: 'фото' }];
    const russian = voiceOf('ru', { consoleUrl: '', workspace: 'Acme', hasButtons: true });
    const asked = approval(changes, { tool: 'add_negative_keywords' });
    const { lines } = cardOf(
      { ...asked, preview: { ...asked.preview, subjects: [subject] } },
      russian,
    );
    expect(lines[0]).toEqual(['Добавить минус-фразы']);
    expect(lines).toContainEqual(['Минус-фраза', ': ', { quoted: 'фото' }]);
  });

  it.each([
    ['en', 'Temporary, until: Mar 8, 2027, 09:00 Europe/Moscow = Mar 8, 2027, 06:00 UTC'],
    ['ru', 'Временно, до: 8 мар. 2027 г., 09:00 Europe/Moscow = 8 мар. 2027 г., 06:00 UTC'],
  ])('says in %s when a temporary change goes back, and to what', (language, words) => {
    const temporary = approval(bids(1));
    temporary.preview.revert = { at: '2027-03-08T06:00:00Z', timeZone: 'Europe/Moscow' };
    const { lines } = cardOf(temporary, voiceOf(language, voice));
    const text = lines.map((line) => (line as string[]).join('').replace(/\s/g, ' '));
    expect(text[text.indexOf(words) + 1]).toMatch(/^(Then back to|Затем снова): 1 USD$/);
  });

  it('says which rule a call breaks', () => {
    const asksBecause = 'url is not a plain address at one of the allowed hosts.';
    const { lines } = cardOf(approval([], { asksBecause }), voice);
    expect(lines).toContainEqual(['Why it asks: ', { quoted: asksBecause }]);
  });

  it("shows another tool's arguments, with what is invisible in them", () => {
    const { lines } = cardOf(
      approval([], { tool: 'constructor', args: { to: 'a\u200bb\n' } }),
      voice,
    );
    expect(lines).toContainEqual(['Arguments: ', { quoted: '{"to":"a\\u200bb\\n"}' }]);
  });
});

describe('news', () => {
  const terms = { currency: 'USD', threshold: '10', dailyCap: '100', maxStepPercent: 20 };
  const policy = { approvalTtlSeconds: 60, allowances: [terms] };
  const news = (type, data, told = Map()) =>
    newsOf({ policy, told }, { type, data, actor: { type: 'system' } });

  it.each([
    [{ threshold: '10.00' }, undefined],
    [{ threshold: '9' }, undefined],
    [{ threshold: '1', dailyCap: '100.01' }, 'allowance_raised'],
    [{ maxStepPercent: 21 }, 'allowance_raised'],
    [{ currency: 'EUR', threshold: '1' }, 'allowance_added'],
  ])('of an allowance with %j is %s', (change, code) => {
    expect(
      news('PolicySet', { ...policy, allowances: [{ ...terms, ...change }] })?.changes[0].code,
    ).toBe(code);
  });

  it.each([
    [{ twoApprovers: [{ currency: 'USD', above: '100.00' }] }, undefined],
    [{ twoApprovers: [{ currency: 'USD', above: '100.01' }] }, 'one_approver_up_to'],
    [{ twoApprovers: [{ currency: 'EUR', above: '1' }] }, 'one_approver_up_to'],
    [{ twoApprovers: undefined }, 'two_approvers_ended'],
    [{ unaskedCuts: undefined }, undefined],
    [{ unaskedCuts: { maxPerDay: 6 } }, 'cuts_unasked'],
  ])('of a policy with %j is %s', (change, code) => {
    const rules = {
      twoApprovers: [{ currency: 'USD', above: '100' }],
      unaskedCuts: { maxPerDay: 5 },
    };
    const before = { ...policy, ...rules };
    const event = { type: 'PolicySet', data: { ...before, ...change }, actor: { type: 'system' } };
    expect(newsOf({ policy: before, told: Map() }, event)?.changes[0].code).toBe(code);
  });

  it("tells of a longer wait, a lifted freeze and a tool's looser terms", () => {
    expect(news('PolicySet', { ...policy, approvalTtlSeconds: 61 }).changes).toEqual([
      { code: 'waiting_longer', seconds: 61 },
    ]);
    expect(news('FreezeLifted', {}).type).toBe('policy.loosened');
    expect(
      news('ToolTermsSet', { tool: 't', tier: 'read', loosens: ['tier'] }).changes,
    ).toMatchObject([{ code: 'tool_loosened' }]);
    expect(news('ToolTermsSet', { tool: 't', tier: 'blocked', loosens: [] })).toBeUndefined();
  });

  it('tells when a second factor is no longer required', () => {
    expect(news('SecondFactorRequirementSet', { isRequired: true })).toBeUndefined();
    expect(news('SecondFactorRequirementSet', { isRequired: false }).changes).toEqual([
      { code: 'second_factor_optional' },
    ]);
  });

  it('tells of an unknown outcome once, and of a failure', () => {
    const check = { approvalId: 'a', isUnknown: true };
    expect(news('ExecutionUnconfirmed', check, Map({ a: 'reminded' })).type).toBe(
      'approval.unknown',
    );
    expect(news('ExecutionUnconfirmed', check, Map({ a: 'unknown' }))).toBeUndefined();
    expect(news('ExecutionUnconfirmed', { ...check, isUnknown: false })).toBeUndefined();
    expect(news('ApprovalEnded', { approvalId: 'a', status: 'failed', result: {} }).type).toBe(
      'approval.failed',
    );
    expect(
      news('ApprovalEnded', { approvalId: 'a-item-2', status: 'failed', result: {} }),
    ).toBeUndefined();
  });
});

it('holds up a channel for four failures, and for as long as the service asks, within an hour', () => {
  expect(waitsAfter(3, Number.NaN)).toEqual({ messageMs: 40_000, channelMs: 40_000 });
  expect(waitsAfter(4)).toEqual({ messageMs: 80_000, channelMs: 60_000 });
  expect(waitsAfter(0, 1e9)).toEqual({ messageMs: 3_600_000, channelMs: 3_600_000 });
});
