import { isDeepStrictEqual } from 'node:util';
import { notFound, Refusal, RefusalError, type Sentence } from '#libs/kernel';
import { showsChange } from '../negatives/matching.rules.js';
import { say } from '../port/ad.sentences.js';
import type { Ad, Status } from '../port/campaign.js';
import {
  type AdChange,
  type BidsChange,
  type Change,
  type Landed,
  type NegativesChange,
  type StatusChange,
  steersAsProposed,
} from '../port/change.js';
import type { AccountClient, SendLimits, Sent } from '../port/platform.js';
import { notSupported, strategyChanged } from '../port/refusals.js';
import { readWhile } from '../transport/send-window.js';
import { AccountReader, GROUP_NOT_REMOVED } from './account-reader.js';
import type { Call } from './api.js';
import { CAMPAIGNS, STRATEGY_BIDS } from './campaign-search.js';
import { googleDialect } from './dialect.js';
import { readError, refusalFor } from './errors.js';
import { ADS, GROUP_TARGETS, GROUPS, KEYWORDS } from './group-searches.js';
import { idWithin, isStrategyBid, type Mutate, Mutates, rowsToValidate } from './mutate.js';
import { type GoogleNegative, negativesMutate } from './negatives.js';
import { outcomeOfOne, outcomeOfRows } from './outcome.js';

const sameTexts = (left: readonly string[], right: readonly string[]): boolean =>
  isDeepStrictEqual(left.toSorted(), right.toSorted());

const isCopyOf = (change: AdChange, ad: Ad): boolean =>
  ad.urls.includes(change.url) &&
  sameTexts(ad.headlines, change.headlines) &&
  sameTexts(ad.descriptions, change.descriptions);

export class GoogleAdsAccountClient extends AccountReader implements AccountClient {
  async rehearse(change: Change): Promise<Sentence[]> {
    const rows = change.kind === 'bids' ? rowsToValidate(change) : [];
    const mutate = await this.mutateFor(
      change.kind === 'bids'
        ? { ...change, bids: change.bids.filter((_bid, index) => rows.includes(index)) }
        : change,
    );
    // Each operation may count against the quota, and the phrases have been checked already.
    const sample = 'operations' in mutate.body && {
      operations: mutate.body.operations.slice(0, 1),
    };
    const answer = await this.api.ask(this.callOf(mutate, { ...sample, validateOnly: true }));
    if (answer.status === 200) return this.warningsOf(change);
    const refusal = refusalFor(answer);
    const row = rows[readError(answer)?.operationIndex ?? -1];
    if (row === undefined) throw new RefusalError(refusal);
    throw new RefusalError(
      new Refusal(refusal.status, refusal.code, `bids.${row}: ${refusal.message}`),
    );
  }

  async send(change: Change, limits: SendLimits): Promise<Sent> {
    const mutate = await readWhile(() => limits.maySend(), this.mutateFor(change));
    if (mutate instanceof Refusal) {
      const message = `Nothing was sent. ${mutate.message}`;
      return { outcome: mutate.status >= 429 ? 'retry' : 'failed', message };
    }
    const rows = 'mutateOperations' in mutate.body ? mutate.body.mutateOperations : undefined;
    const call = this.callOf(mutate, rows && { partialFailure: true });
    const answer = await this.api.sendOnce(call, limits);
    if ('outcome' in answer) return answer;
    return rows ? outcomeOfRows(answer, rows.length) : outcomeOfOne(answer, change);
  }

  async shows(change: Change): Promise<Landed | undefined> {
    switch (change.kind) {
      case 'status':
        return (await this.liveStatus(change)) === change.status ? {} : undefined;
      case 'budget': {
        // By the budget's id, since the campaign may have moved to another budget meanwhile.
        const [campaign] = await this.campaignsOnBudget(change.budgetId);
        return campaign?.budget?.micros === BigInt(change.micros) ? {} : undefined;
      }
      case 'bids':
        return this.showsBids(change);
      case 'negatives': {
        const listed = (await this.listOf(change)).map(({ text }) => text);
        return showsChange(googleDialect, listed, change) ? {} : undefined;
      }
      case 'ad': {
        // A removed twin proves nothing: it may have been there, unlisted, before sending.
        const ads = await this.searchGroups(change.campaignId, [change.groupId], ADS);
        const ad = ads.find((each) => each.status !== 'removed' && isCopyOf(change, each));
        return ad && { createdAdId: ad.id };
      }
    }
  }

  /** A strategy's bid goes into the field of the strategy in force, so that is read first. */
  private async mutateFor(change: Change): Promise<Mutate> {
    if (change.kind === 'negatives') {
      return negativesMutate(this.account.externalId, change, await this.listOf(change));
    }
    const mutates = new Mutates(this.account.externalId);
    const bid = change.kind === 'bids' ? change.bids.find(isStrategyBid) : undefined;
    if (change.kind !== 'bids' || !bid) return mutates.of(change);
    const [campaign] = await this.searchCampaign(change.campaignId, CAMPAIGNS);
    if (!campaign) throw new RefusalError(notFound('campaign'));
    if (!steersAsProposed(change, campaign))
      throw new RefusalError(strategyChanged(campaign.strategy));
    const field = campaign.strategyBid && STRATEGY_BIDS[campaign.strategy];
    if (field) return mutates.strategyBid(campaign.id, field, bid.micros);
    const manual = 'The campaign bids manually. Name the group or keyword of each bid.';
    throw new RefusalError(notSupported(campaign.restrictions.bids ?? manual));
  }

  private async listOf({ campaignId, groupId }: NegativesChange): Promise<GoogleNegative[]> {
    return (await this.listNegatives([campaignId])).filter((each) => each.groupId === groupId);
  }

  private async warningsOf(change: Change): Promise<Sentence[]> {
    if (change.kind !== 'bids' || !change.bids.some(isStrategyBid)) return [];
    const targets = await this.searchCampaign(change.campaignId, GROUP_TARGETS, GROUP_NOT_REMOVED);
    const count = targets.filter((micros) => micros > 0n).length;
    if (count === 0) return [];
    return [say('google_group_targets', { count })];
  }

  private async liveStatus(change: StatusChange): Promise<Status | undefined> {
    const { campaignId, groupId, keywordId, adId } = change;
    if (!groupId) {
      const [campaign] = await this.searchCampaign(campaignId, CAMPAIGNS);
      // Its switch is on, which is all that a resume writes.
      return campaign?.status === 'ended' ? 'active' : campaign?.status;
    }
    const found = await this.searchGroups<{ id: string; status: Status }>(
      campaignId,
      [groupId],
      keywordId ? KEYWORDS : adId ? ADS : GROUPS,
    );
    return found.find(({ id }) => id === (keywordId ?? adId ?? groupId))?.status;
  }

  private async showsBids(change: BidsChange): Promise<Landed | undefined> {
    const live = await this.liveBids(change);
    const failedRows = change.bids.flatMap(({ micros }, index) =>
      live[index] === BigInt(micros)
        ? []
        : [{ index, message: 'Google Ads does not show this bid.' }],
    );
    if (failedRows.length === change.bids.length) return undefined;
    return failedRows.length > 0 ? { failedRows } : {};
  }

  /** Row by row. Removed groups and keywords count: the write may have landed before they went. */
  private async liveBids(change: BidsChange): Promise<(bigint | undefined)[]> {
    const { campaignId, bids } = change;
    if (bids.some(isStrategyBid)) {
      const [campaign] = await this.searchCampaign(campaignId, CAMPAIGNS);
      return campaign && steersAsProposed(change, campaign) ? [campaign.strategyBid?.micros] : [];
    }
    const groupIdsOf = (ofKeywords: boolean): string[] =>
      bids.filter((bid) => Boolean(bid.keywordId) === ofKeywords).map((bid) => bid.groupId ?? '');
    const [groups, keywords] = await Promise.all([
      this.searchGroups(campaignId, groupIdsOf(false), GROUPS),
      this.searchGroups(campaignId, groupIdsOf(true), KEYWORDS),
    ]);
    const live = new Map([
      ...groups.map(({ id, bid }) => [id, bid] as const),
      ...keywords.map(({ groupId, id, bid }) => [idWithin(groupId, id), bid] as const),
    ]);
    return bids.map(({ groupId, keywordId }) => live.get(idWithin(groupId, keywordId))?.ownMicros);
  }

  private callOf({ path, body }: Mutate, flags: object | undefined): Call {
    return { customer: this.account, path, body: { ...body, ...flags } };
  }
}
