import { z } from 'zod';
import { createAd, newAdSchema, updateAd } from './ads.js';
import { Failure, invalid } from './failure.js';
import { createNegative, newNegativeSchema, removeNegative } from './negatives.js';
import {
  type CheckedUpdate,
  setStatus,
  type Update,
  updateBudget,
  updateCampaign,
  updateGroup,
  updateKeyword,
} from './updates.js';
import {
  adsOf,
  type AtCampaign,
  campaignsOf,
  type Customer,
  groupsOf,
  keywordsOf,
  negativesOf,
  resourceName,
} from './world.js';

export const COLLECTIONS = [
  'campaigns',
  'campaignBudgets',
  'campaignCriteria',
  'adGroups',
  'adGroupCriteria',
  'adGroupAds',
] as const;

export type Collection = (typeof COLLECTIONS)[number];
export type CheckedOperation = CheckedUpdate & { readonly resourceName: string };

const int64Schema = z
  .union([z.string().regex(/^-?\d{1,19}$/), z.int().transform(String)])
  .optional();
const targetCpaSchema = z.strictObject({ targetCpaMicros: int64Schema }).optional();

export const operationSchema = z.strictObject({
  create: z.union([newAdSchema, newNegativeSchema]).optional(),
  update: z
    .strictObject({
      resourceName: z.string().default(''),
      status: z.string().optional(),
      amountMicros: int64Schema,
      totalAmountMicros: int64Schema,
      cpcBidMicros: int64Schema,
      maximizeConversions: targetCpaSchema,
      targetCpa: targetCpaSchema,
      targetSpend: z.strictObject({ cpcBidCeilingMicros: int64Schema }).optional(),
    })
    .optional(),
  updateMask: z.string().optional(),
  remove: z.string().optional(),
});

export type Operation = z.infer<typeof operationSchema>;

function maskedValue(update: object, mask: string): string | undefined {
  const [head = '', leaf] = mask.split('.');
  const value = new Map<string, unknown>(Object.entries(update)).get(head);
  if (typeof value !== 'object' || !value) return value as string | undefined;
  if (leaf) return maskedValue(value, leaf);
  throw invalid('fieldMaskError', 'FIELD_HAS_SUBFIELDS', `The mask must name a field of ${head}.`);
}

/** Finds what a resource name stands for, if it may be changed. The index is built on first use. */
function finder<At extends AtCampaign>(
  customer: Customer,
  collection: Collection,
  all: (customer: Customer) => At[],
  idsOf: (at: At) => bigint[],
): (name: string) => At {
  let byName: Map<string, At> | undefined;
  return (name) => {
    // Reversed, so that a shared budget stands for the first campaign on it.
    byName ??= new Map(
      all(customer)
        .reverse()
        .map((at) => [resourceName(customer, collection, ...idsOf(at)), at]),
    );
    const at = byName.get(name);
    if (!at) throw invalid('mutateError', 'RESOURCE_NOT_FOUND', 'Resource was not found.');
    if (at.campaign.status === 'REMOVED') {
      throw invalid(
        'contextError',
        'OPERATION_NOT_PERMITTED_FOR_REMOVED_RESOURCE',
        'The operation is not allowed for removed resources.',
      );
    }
    if (at.campaign.channel === 'VIDEO') {
      throw invalid('mutateError', 'MUTATE_NOT_ALLOWED', 'This resource cannot be changed.');
    }
    return at;
  };
}

/** Checks the operations of one request, and applies none. */
export function operationChecker(
  customer: Customer,
): (collection: Collection, operation: Operation) => CheckedOperation {
  const campaign = finder(customer, 'campaigns', campaignsOf, (at) => [at.campaign.id]);
  const budget = finder(customer, 'campaignBudgets', campaignsOf, (at) => [at.campaign.budget.id]);
  const group = finder(customer, 'adGroups', groupsOf, (at) => [at.group.id]);
  const keyword = finder(customer, 'adGroupCriteria', keywordsOf, (at) => [
    at.group.id,
    at.keyword.id,
  ]);
  const ad = finder(customer, 'adGroupAds', adsOf, (at) => [at.group.id, at.ad.id]);
  const negative = finder(customer, 'campaignCriteria', negativesOf, (at) => [
    at.campaign.id,
    at.keyword.id,
  ]);
  const updaters: Record<Collection, (name: string, update: Update) => CheckedUpdate> = {
    campaigns: (name, update) => updateCampaign(campaign(name), update),
    campaignBudgets: (name, update) => updateBudget(budget(name), update),
    campaignCriteria: () => {
      throw new Failure(400, 'The sandbox updates no campaign criterion.');
    },
    adGroups: (name, update) => updateGroup(group(name), update),
    adGroupCriteria: (name, update) => updateKeyword(keyword(name), update),
    adGroupAds: (name, update) => updateAd(ad(name), update),
  };

  function checkRemoval(collection: Collection, name: string): CheckedUpdate {
    if (collection === 'campaigns') return setStatus(campaign(name).campaign, 'REMOVED');
    if (collection === 'campaignCriteria') {
      const at = negative(name);
      return removeNegative(at.campaign.negatives, at.keyword);
    }
    const at = collection === 'adGroupCriteria' && keyword(name);
    if (at && at.keyword.negative) return removeNegative(at.group.keywords, at.keyword);
    throw new Failure(400, 'The sandbox removes only campaigns and negative keywords.');
  }

  return (collection, { create, update, updateMask, remove }) => {
    if (updateMask && (create || remove !== undefined)) {
      throw invalid('fieldMaskError', 'FIELD_MASK_NOT_ALLOWED', 'Only an update takes a mask.');
    }
    if (create && 'keyword' in create) {
      const ofGroup = collection === 'adGroupCriteria' && group(create.adGroup ?? '').group;
      const owner = ofGroup || campaign(create.campaign ?? '').campaign;
      const checked = createNegative(
        customer,
        'keywords' in owner ? owner.keywords : owner.negatives,
        create,
      );
      return {
        ...checked,
        resourceName: resourceName(customer, collection, owner.id, checked.targetId),
      };
    }
    if (create) {
      if (collection !== 'adGroupAds')
        throw new Failure(400, 'The sandbox creates only ads and negative keywords.');
      const at = group(create.adGroup);
      const checked = createAd(at, create);
      return {
        ...checked,
        resourceName: resourceName(customer, collection, at.group.id, checked.targetId),
      };
    }
    if (remove !== undefined) {
      return { ...checkRemoval(collection, remove), resourceName: remove };
    }
    if (!update) throw invalid('requestError', 'OPERATION_REQUIRED', 'The operation is empty.');
    if (!updateMask) {
      throw invalid('fieldMaskError', 'FIELD_MASK_MISSING', 'An update needs a field mask.');
    }
    const masked = { field: updateMask, value: maskedValue(update, updateMask) };
    return {
      ...updaters[collection](update.resourceName, masked),
      resourceName: update.resourceName,
    };
  };
}
