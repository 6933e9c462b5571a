import { expect, it } from '@jest/globals';
import { discoveryFindings, listFindings, metricsFindings } from './findings.rules.js';

const row = (overrides = {}) => ({
  date: '2027-01-02',
  campaignId: '1',
  groupId: '2',
  impressions: 5,
  clicks: 1,
  spendMicros: 10n,
  conversions: null,
  revenueMicros: null,
  ...overrides,
});
const query = { level: 'group', from: '2027-01-01', to: '2027-01-03', campaignIds: ['1'] } as const;

it.each([
  [[row()], []],
  [[row({ campaignId: '9' })], ['Rows for unknown campaigns: 9']],
  [[row({ date: '2027-01-04' })], ['Rows outside 2027-01-01 to 2027-01-03: 1/2 on 2027-01-04']],
  [[row({ groupId: undefined })], ['Rows that name no group: 1 on 2027-01-02']],
  [[row({ spendMicros: -1n })], ['Negative figures: 1/2 on 2027-01-02']],
  [[row(), row()], ['Repeated rows: 1/2 on 2027-01-02']],
])('judges metric rows (%#)', (rows, findings) => {
  expect(metricsFindings(rows, query, [])).toEqual(findings);
});

it('calls no campaign unknown when campaigns could not be listed', () => {
  expect(metricsFindings([row()], { ...query, campaignIds: undefined }, undefined)).toEqual([]);
});

it('tells keywords apart by their group', () => {
  const keywords = ['a', 'b', 'b', 'c'].map((groupId) => ({ id: '7', groupId, status: 'active' }));
  expect(listFindings(keywords, new Set(['a', 'b']))).toEqual([
    'Listed twice: b/7',
    'In a group that is not listed: c/7',
  ]);
});

it('gives five examples, and counts the rest', () => {
  const items = Array.from({ length: 8 }, (_, id) => ({ id: String(id), status: 'unknown' }));
  expect(listFindings(items)).toEqual(['Unknown status: 0, 1, 2, 3, 4 and 3 more']);
});

it("notices that an account's time zone has changed", () => {
  const account = { id: 'p:1', externalId: '1', currency: 'USD', timeZone: 'UTC' };
  const discovery = { accounts: [{ ...account, timeZone: 'Asia/Tokyo' }], skipped: [] };
  expect(discoveryFindings([account], discovery)).toEqual([
    'Another time zone: p:1 (UTC, now Asia/Tokyo)',
  ]);
});
