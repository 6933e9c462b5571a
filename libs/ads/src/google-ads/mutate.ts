import { RefusalError } from '#libs/kernel';
import type { AdChange, BidsChange, BidTarget, Change, StatusChange } from '../port/change.js';
import { notSupported } from '../port/refusals.js';
import { checkAdLimits } from './ad-limits.js';
import { NO_ARCHIVE, type StrategyBidField } from './campaign-search.js';

/** One request. Only `mutateOperations` can mix kinds of resource. */
export interface Mutate {
  readonly path: string;
  readonly body:
    { readonly operations: readonly object[] } | { readonly mutateOperations: readonly object[] };
}

/** What Google calls a group, or a keyword or ad within it. */
export const idWithin = (groupId: string | undefined, childId: string | undefined): string =>
  childId ? `${groupId}~${childId}` : `${groupId}`;

export const isStrategyBid = ({ groupId, keywordId }: BidTarget): boolean => !groupId && !keywordId;

/**
 * The places of the lowest and highest bid on a group and on a keyword. Each row that Google validates
 * may count against a quota that tenants share, and a preview is free.
 */
export function rowsToValidate({ bids }: BidsChange): number[] {
  const rising = bids
    .map(({ keywordId, micros }, index) => ({ index, keywordId, micros: BigInt(micros) }))
    .sort((left, right) => Number(left.micros - right.micros));
  const extremes = [false, true].flatMap((ofKeywords) => {
    const rows = rising.filter(({ keywordId }) => Boolean(keywordId) === ofKeywords);
    return [...rows.slice(0, 1), ...rows.slice(1).slice(-1)];
  });
  return extremes.map(({ index }) => index).sort((left, right) => left - right);
}

const single = (collection: string, operation: object): Mutate => ({
  path: `${collection}:mutate`,
  body: { operations: [operation] },
});

/** Builds the requests for one account. */
export class Mutates {
  constructor(private readonly customerId: string) {}

  of(change: Exclude<Change, { kind: 'negatives' }>): Mutate {
    switch (change.kind) {
      case 'status':
        return this.status(change);
      case 'budget': {
        const field = change.period === 'lifetime' ? 'totalAmountMicros' : 'amountMicros';
        return this.updateOne('campaignBudgets', change.budgetId, field, change.micros);
      }
      case 'bids':
        return this.bids(change);
      case 'ad':
        return this.ad(change);
    }
  }

  /** The mask names the one amount, so the strategy's other settings stay. */
  strategyBid(campaignId: string, { message, field }: StrategyBidField, micros: string): Mutate {
    const resourceName = this.nameOf('campaigns', campaignId);
    return single('campaigns', {
      update: { resourceName, [message]: { [field]: micros } },
      updateMask: `${message}.${field}`,
    });
  }

  private status({ campaignId, groupId, keywordId, adId, status }: StatusChange): Mutate {
    if (status === 'archived') throw new RefusalError(notSupported(NO_ARCHIVE));
    const value = status === 'active' ? 'ENABLED' : 'PAUSED';
    if (!groupId) return this.updateOne('campaigns', campaignId, 'status', value);
    const collection = keywordId ? 'adGroupCriteria' : adId ? 'adGroupAds' : 'adGroups';
    return this.updateOne(collection, idWithin(groupId, keywordId ?? adId), 'status', value);
  }

  private bids({ bids }: BidsChange): Mutate {
    const mutateOperations = bids.map(({ groupId, keywordId, micros }) => {
      const [kind, collection] = keywordId
        ? (['adGroupCriterionOperation', 'adGroupCriteria'] as const)
        : (['adGroupOperation', 'adGroups'] as const);
      const id = idWithin(groupId, keywordId);
      return { [kind]: this.update(collection, id, 'cpcBidMicros', micros) };
    });
    return { path: 'googleAds:mutate', body: { mutateOperations } };
  }

  private ad(change: AdChange): Mutate {
    checkAdLimits(change);
    const responsiveSearchAd = {
      headlines: change.headlines.map((text) => ({ text })),
      descriptions: change.descriptions.map((text) => ({ text })),
    };
    return single('adGroupAds', {
      create: {
        adGroup: this.nameOf('adGroups', change.groupId),
        status: 'ENABLED',
        ad: { finalUrls: [change.url], responsiveSearchAd },
      },
    });
  }

  private updateOne(collection: string, id: string, field: string, value: string): Mutate {
    return single(collection, this.update(collection, id, field, value));
  }

  private update(collection: string, id: string, field: string, value: string): object {
    const resourceName = this.nameOf(collection, id);
    return { update: { resourceName, [field]: value }, updateMask: field };
  }

  private nameOf(collection: string, id: string): string {
    return `customers/${this.customerId}/${collection}/${id}`;
  }
}
