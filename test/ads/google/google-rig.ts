import { afterAll, afterEach, beforeAll, beforeEach, expect } from '@jest/globals';
import { type Rig, startRig } from '../rig.js';

export const LIMITS = { maySend: () => true, timeoutMs: 5_000 };

export const AD = {
  headlines: ['Loose Tea', 'Fresh Harvest', 'Ships Today'],
  descriptions: ['Small batches from the hills.', 'Order by noon.'],
  url: 'https://hillside-tea.example/new',
};

/** A fresh rig for each test. */
export function useRig(options = {}) {
  const rig = {} as Rig;
  beforeEach(async () => void Object.assign(rig, await startRig(options)));
  afterEach(() => rig.close());
  return rig;
}

/** One rig for tests that leave nothing changed. Only its tap is reset between them. */
export function useSharedRig(options = {}) {
  const rig = {} as Rig;
  beforeAll(async () => void Object.assign(rig, await startRig(options)));
  beforeEach(() => void Object.assign(rig.tap, { seen: [], intercept: () => undefined }));
  afterAll(() => rig.close());
  return rig;
}

/** The campaign whose name holds `search`, as the adapter gives it, with its account's client. */
export async function campaignOf(rig: Rig, search: string) {
  for (const account of rig.accounts) {
    const client = rig.client(account);
    const all = await client.listCampaigns({ includeRemoved: true });
    const found = all.find(({ name }) => name.includes(search));
    if (found) return { ...found, campaignId: found.id, client };
  }
  throw new Error(`no campaign ${search}`);
}

/** One change of each kind in the first account, each with the ids that the sandbox should list. */
export async function everyChange(rig: Rig) {
  const { client, campaignId, budget } = await campaignOf(rig, 'Loose leaf');
  const [paused, lifetime, automatic] = await Promise.all(
    ['Iced tea', 'Spring harvest', 'Subscriptions'].map((name) => campaignOf(rig, name)),
  );
  const [{ groupId, id: keywordId }] = await client.listKeywords(campaignId);
  const [{ id: adId }] = await client.listAds(campaignId);
  const pause = { kind: 'status', campaignId, status: 'paused' };
  const setBudget = (id: string, { id: budgetId, period }) => ({
    kind: 'budget',
    campaignId: id,
    budgetId,
    period,
    micros: '100000000',
  });
  const micros = '1100000';
  return {
    pause: [pause, campaignId],
    resume: [{ ...pause, campaignId: paused.id, status: 'active' }, paused.id],
    'group pause': [{ ...pause, groupId }, groupId],
    'keyword pause': [{ ...pause, groupId, keywordId }, keywordId],
    'ad pause': [{ ...pause, groupId, adId }, adId],
    'daily budget': [setBudget(campaignId, budget), campaignId],
    'lifetime budget': [setBudget(lifetime.id, lifetime.budget), lifetime.id],
    bids: [
      {
        kind: 'bids',
        campaignId,
        bids: [
          { groupId, keywordId, micros },
          { groupId, micros },
        ],
      },
      keywordId,
      groupId,
    ],
    'target CPA': [{ kind: 'bids', campaignId: automatic.id, bids: [{ micros }] }, automatic.id],
    ad: [{ kind: 'ad', campaignId, groupId, ...AD }, undefined],
  };
}

/** The last `count` whole days in the zone. */
export function lastDays(count: number, timeZone = 'America/New_York') {
  const today = Date.parse(new Date().toLocaleDateString('sv', { timeZone }));
  const back = (days: number) => new Date(today - days * 86_400_000).toISOString().slice(0, 10);
  return { from: back(count), to: back(1) };
}

export const refusal = (code: string, words = '') => ({
  refusal: { code, message: expect.stringContaining(words) },
});

export const isToken = ({ path }) => path.endsWith('/token');

/** Answers every search whose query holds `words` with these rows. */
export const rowsFor =
  (words: string, results: unknown[]) =>
  ({ body }) =>
    body.includes(words) && { status: 200, body: { results } };
