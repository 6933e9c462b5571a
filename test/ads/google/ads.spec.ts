import { expect, it } from '@jest/globals';
import { googleError } from '../rig.js';
import { AD, campaignOf, LIMITS, refusal, rowsFor, useRig } from './google-rig.js';

const rig = useRig();

async function newAd(content = {}) {
  const { client, campaignId } = await campaignOf(rig, 'Brand');
  const [{ id: groupId }] = await client.listGroups(campaignId);
  return { client, change: { kind: 'ad', campaignId, groupId, ...AD, ...content } as const };
}

const texts = (count: number) => Array.from({ length: count }, (_, index) => `Tea ${index}`);
const withHeadline = (text: string) => ({ headlines: [...texts(2), text] });

it('creates an enabled ad that awaits review, and lists its landing page', async () => {
  const { client, change } = await newAd();
  expect(await client.listLandingUrls()).not.toContain(AD.url);
  const { landed } = await client.send(change, LIMITS);

  expect((await client.listAds(change.campaignId)).at(-1)).toEqual({
    id: landed.createdAdId,
    groupId: change.groupId,
    status: 'active',
    headlines: AD.headlines,
    descriptions: AD.descriptions,
    urls: [AD.url],
    review: 'review_in_progress',
  });
  expect(await client.listLandingUrls()).toContain(AD.url);
});

it.each([
  [{ headlines: texts(2) }, 'headlines: a responsive search ad takes 3 to 15, not 2'],
  [{ headlines: texts(16) }, 'not 16'],
  [{ descriptions: texts(1) }, 'descriptions: a responsive search ad takes 2 to 4'],
  [{ descriptions: texts(5) }, 'not 5'],
  [withHeadline('я'.repeat(31)), 'headlines.2: 31 characters, and the limit is 30'],
  [{ descriptions: ['a'.repeat(91), 'b'] }, 'descriptions.0: 91 characters'],
  [withHeadline('Tea 0'), 'headlines.2: the same text as headlines.0'],
  [withHeadline('茶'.repeat(16)), 'LINE_TOO_WIDE'],
  [withHeadline('Buy now!!'), 'Policies: SYMBOLS'],
  [{ url: 'hillside-tea.example' }, 'MISSING_PROTOCOL'],
])('refuses %j in rehearsal', async (content, words) => {
  const { client, change } = await newAd(content);
  await expect(client.rehearse(change)).rejects.toMatchObject(refusal('platform_refused', words));
});

it('accepts texts at their limits, and keyword insertion that only looks longer', async () => {
  const { client, change } = await newAd({
    headlines: [...texts(13), 'я'.repeat(30), '{KeyWord:Loose Leaf Green Tea} Today'],
    descriptions: [...texts(3), 'a'.repeat(90)],
  });
  expect(await client.rehearse(change)).toEqual([]);
});

it('refuses a fourth enabled ad until one is paused, and then its return', async () => {
  const { client, change } = await newAd();
  await client.send({ ...change, url: `${AD.url}/1` }, LIMITS);
  const { landed } = await client.send({ ...change, url: `${AD.url}/2` }, LIMITS);
  const full = refusal('platform_refused', 'pause one first');
  await expect(client.rehearse(change)).rejects.toMatchObject(full);

  const { campaignId, groupId } = change;
  const status = { kind: 'status', campaignId, groupId, adId: landed.createdAdId } as const;
  await client.send({ ...status, status: 'paused' }, LIMITS);
  expect(await client.send(change, LIMITS)).toMatchObject({ outcome: 'applied' });
  await expect(client.rehearse({ ...status, status: 'active' })).rejects.toMatchObject(full);
});

it('takes neither a similar ad nor a removed twin for the new one', async () => {
  const { client, change } = await newAd();
  await client.send({ ...change, descriptions: texts(2) }, LIMITS);
  expect(await client.shows(change)).toBeUndefined();

  await client.send(change, LIMITS);
  expect(await client.shows(change)).toBeDefined();
  const { results } = JSON.parse(rig.tap.seen.at(-1)!.reply!);
  for (const { adGroupAd } of results) adGroupAd.status = 'REMOVED';
  rig.tap.intercept = rowsFor('ad_group_ad', results);
  expect(await client.shows(change)).toBeUndefined();
});

it('offers new ads in Search campaigns only', async () => {
  expect((await campaignOf(rig, 'Brand')).restrictions.create_ad).toBeUndefined();
  expect((await campaignOf(rig, 'Display')).restrictions.create_ad).toContain('Search campaign');
});

it('says who must act when an undeclared campaign blocks the account', async () => {
  const { client, change } = await newAd();
  rig.tap.intercept = () =>
    googleError(400, { mutateError: 'EU_POLITICAL_ADVERTISING_DECLARATION_REQUIRED' });
  await expect(client.rehearse(change)).rejects.toMatchObject(
    refusal('platform_refused', 'A person must declare'),
  );
});
