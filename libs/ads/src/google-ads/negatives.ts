import { z } from 'zod';
import { RefusalError } from '#libs/kernel';
import type { NegativesChange } from '../port/change.js';
import { MATCH_TYPES, type Negative } from '../port/negatives.js';
import type { Customer, GoogleAdsApi, Search } from './api.js';
import { withMarks, withoutMarks } from './dialect.js';
import { refusals } from './errors.js';
import type { Mutate } from './mutate.js';
import { enumField, idField, idIn, textField } from './wire.js';

const MAX_ON_CAMPAIGN = 10_000;

export type GoogleNegative = Negative & { readonly resourceName: string };

const parentSchema = z.object({ id: idField });
const criterionSchema = z
  .object({
    resourceName: z.string(),
    keyword: z.object({ text: textField, matchType: enumField }).prefault({}),
  })
  .transform(({ resourceName, keyword: { text, matchType } }) => ({
    resourceName,
    text: withMarks({
      text,
      matchType: MATCH_TYPES.find((known) => known === matchType.toLowerCase()) ?? 'broad',
    }),
  }));

const fieldsOf = (from: string): string[] =>
  ['resource_name', 'type', 'negative', 'status', 'keyword.text', 'keyword.match_type'].map(
    (field) => `${from}.${field}`,
  );

const SEARCHES: readonly Search<GoogleNegative>[] = [
  {
    from: 'campaign_criterion',
    fields: ['campaign.id', ...fieldsOf('campaign_criterion')],
    row: z
      .object({ campaign: parentSchema, campaignCriterion: criterionSchema })
      .transform((row) => ({ campaignId: row.campaign.id, ...row.campaignCriterion })),
  },
  {
    from: 'ad_group_criterion',
    fields: ['campaign.id', 'ad_group.id', ...fieldsOf('ad_group_criterion')],
    row: z
      .object({ campaign: parentSchema, adGroup: parentSchema, adGroupCriterion: criterionSchema })
      .transform(({ campaign, adGroup, adGroupCriterion }) => ({
        campaignId: campaign.id,
        groupId: adGroup.id,
        ...adGroupCriterion,
      })),
  },
];

export async function listNegatives(
  api: GoogleAdsApi,
  customer: Customer,
  campaignIds?: readonly string[],
): Promise<GoogleNegative[]> {
  const inCampaigns = campaignIds ? [idIn('campaign.id', campaignIds) ?? 'campaign.id = 0'] : [];
  const found = SEARCHES.map((search) =>
    api.search(customer, search, [
      `${search.from}.type = 'KEYWORD'`,
      `${search.from}.negative = TRUE`,
      `${search.from}.status != 'REMOVED'`,
      ...inCampaigns,
    ]),
  );
  return (await Promise.all(found)).flat();
}

/** One transaction, since it is sent without `partialFailure`. `listed` is the list that it changes. */
export function negativesMutate(
  customerId: string,
  { action, campaignId, groupId, phrases }: NegativesChange,
  listed: readonly GoogleNegative[],
): Mutate {
  const path = `${groupId ? 'adGroup' : 'campaign'}Criteria:mutate`;
  if (action === 'remove') {
    const operations = listed
      .filter(({ text }) => phrases.includes(text))
      .map(({ resourceName }) => ({ remove: resourceName }));
    if (operations.length > 0) return { path, body: { operations } };
    throw new RefusalError(refusals.refused('the list has none of these phrases'));
  }
  if (!groupId && listed.length + phrases.length > MAX_ON_CAMPAIGN) {
    const cause = `a campaign holds ${MAX_ON_CAMPAIGN} negative keywords, and this one has ${listed.length}`;
    throw new RefusalError(refusals.refused(cause));
  }
  const parent = groupId
    ? { adGroup: `customers/${customerId}/adGroups/${groupId}` }
    : { campaign: `customers/${customerId}/campaigns/${campaignId}` };
  const operations = phrases.map((phrase) => {
    const { text, matchType } = withoutMarks(phrase);
    const keyword = { text, matchType: matchType.toUpperCase() };
    return { create: { ...parent, negative: true, keyword } };
  });
  return { path, body: { operations } };
}
