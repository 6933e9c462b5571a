import { z } from 'zod';
import { invalid } from './failure.js';
import { type CheckedUpdate, type Update, updateStatus } from './updates.js';
import type { AtAd, AtGroup, Group } from './world.js';

const MAX_ENABLED_ADS = 3;
const FULL_WIDTH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

const textsSchema = z.array(z.strictObject({ text: z.string() }).transform(({ text }) => text));

export const newAdSchema = z.strictObject({
  adGroup: z.string(),
  status: z.enum(['ENABLED', 'PAUSED']).default('ENABLED'),
  ad: z.strictObject({
    finalUrls: z.array(z.string()).default([]),
    responsiveSearchAd: z.strictObject({
      headlines: textsSchema.default([]),
      descriptions: textsSchema.default([]),
    }),
  }),
});

function checkTexts(texts: readonly string[], fewest: number, most: number, widest: number): void {
  if (texts.length < fewest) throw invalid('collectionSizeError', 'TOO_FEW', 'Too few.');
  if (texts.length > most) throw invalid('collectionSizeError', 'TOO_MANY', 'Too many.');
  if (new Set(texts).size < texts.length) {
    throw invalid('assetError', 'DUPLICATE_ASSET', 'The same text is given twice.');
  }
  for (const text of texts) {
    const shown = text.replace(/\{keyword:([^}]*)\}/gi, '$1');
    const { length } = Array.from(shown);
    if (length > widest) throw invalid('stringLengthError', 'TOO_LONG', 'Too long.');
    if (length + (shown.match(FULL_WIDTH)?.length ?? 0) > widest) {
      throw invalid('adError', 'LINE_TOO_WIDE', 'A line is too wide.');
    }
    if (text.includes('!!')) {
      throw invalid('policyFindingError', 'POLICY_FINDING', 'The ad would be disapproved.', {
        policyFindingDetails: { policyTopicEntries: [{ topic: 'SYMBOLS', type: 'PROHIBITED' }] },
      });
    }
  }
}

function checkRoom({ ads }: Group): void {
  if (ads.filter(({ status }) => status === 'ENABLED').length < MAX_ENABLED_ADS) return;
  throw invalid(
    'resourceCountLimitExceededError',
    'RESOURCE_LIMIT',
    'The request would exceed a limit on the number of resources.',
  );
}

/** As on Google, nothing stops the same ad from being made twice. */
export function createAd(
  { customer, campaign, group }: AtGroup,
  { status, ad: { finalUrls, responsiveSearchAd } }: z.infer<typeof newAdSchema>,
): CheckedUpdate {
  if (campaign.channel !== 'SEARCH') {
    throw invalid('contextError', 'OPERATION_NOT_PERMITTED_FOR_CONTEXT', 'Not a Search campaign.');
  }
  checkTexts(responsiveSearchAd.headlines, 3, 15, 30);
  checkTexts(responsiveSearchAd.descriptions, 2, 4, 90);
  if (finalUrls.length === 0) throw invalid('collectionSizeError', 'TOO_FEW', 'No final URL.');
  if (!finalUrls.every((url) => /^https?:\/\//i.test(url))) {
    throw invalid('urlFieldError', 'MISSING_PROTOCOL', 'The final URL has no protocol.');
  }
  if (status === 'ENABLED') checkRoom(group);
  const ad = {
    id: ++customer.ids.last,
    status,
    isReviewed: false,
    finalUrls,
    ...responsiveSearchAd,
  };
  return { operation: 'create_ad', targetId: ad.id, apply: () => void group.ads.push(ad) };
}

export function updateAd({ group, ad }: AtAd, update: Update): CheckedUpdate {
  if (update.value === 'ENABLED' && ad.status !== 'ENABLED') checkRoom(group);
  return updateStatus(ad, update);
}
