import { digestOf, Refusal, toMicros } from '#libs/kernel';
import type { Bid, Group, Keyword } from '../port/campaign.js';
import type { BidsChange, BidTarget } from '../port/change.js';
import { notSupported } from '../port/refusals.js';
import { checkUnit, missing, missingKeyword, whyStatusForbids } from './checks.js';
import { type Budgets, budgetsOfCampaign, budgetsOfGroup } from './exposure.js';
import type { Plan, PlannedRow, RowOutcome } from './plan.js';
import { budgetFacts, type Live } from './proposal.js';
import { keywordSubject, spell, STRATEGY_BID_NAMES, type Subject, subjectOf } from './wording.js';

const BEFORE_DIGEST_LENGTH = 24;

export type BidRequest = BidTarget & { readonly amount: string };

export interface LiveBids extends Live {
  readonly keywords: readonly Keyword[];
}

interface Holder {
  readonly subject: Subject;
  /** "bid", or the name of what steers the strategy. */
  readonly field: string;
  readonly bid: Bid;
  readonly budgets: Budgets;
}

export interface Row extends Holder, PlannedRow {
  readonly ids: BidTarget;
  readonly micros: bigint;
}

export interface Rows {
  readonly rows: readonly Row[];
  readonly leftOut: readonly RowOutcome[];
}

const keyOf = ({ groupId = '', keywordId = '' }: BidTarget): string => `${groupId}/${keywordId}`;

/** A group's own budget counts here and not in the basis, so that it spoils only its own rows. */
const beforeOf = ({ field, bid, budgets }: Holder): string =>
  digestOf([field, String(bid.ownMicros), String(bid.effectiveMicros), budgetFacts(budgets)]).slice(
    0,
    BEFORE_DIGEST_LENGTH,
  );

function strategyHolder({ campaign, groups }: Live, place: string): Holder | Refusal {
  if (!campaign.strategyBid) {
    const instead = campaign.restrictions.bids ?? 'Name a groupId, or a groupId and a keywordId.';
    return notSupported(
      `${place}: the strategy ${campaign.strategy} has no target CPA or cap that can be changed. ${instead}`,
    );
  }
  const { kind, micros } = campaign.strategyBid;
  return {
    subject: subjectOf('campaign', campaign),
    field: STRATEGY_BID_NAMES[kind],
    bid: { ownMicros: micros, effectiveMicros: micros, source: 'strategy' },
    budgets: budgetsOfCampaign(campaign, groups),
  };
}

function holderFinder(live: LiveBids): (ids: BidTarget, place: string) => Holder | Refusal {
  const groups = new Map(live.groups.map((group): [string, Group] => [group.id, group]));
  const keywords = new Map(
    live.keywords.map((each) => [keyOf({ groupId: each.groupId, keywordId: each.id }), each]),
  );
  return (ids, place) => {
    if (ids.groupId === undefined) return strategyHolder(live, place);
    const group = groups.get(ids.groupId);
    if (!group) return missing(`${place}.groupId`, 'group', 'the campaign');
    const keyword = keywords.get(keyOf(ids));
    if (ids.keywordId && !keyword) return missingKeyword(`${place}.keywordId`, live.keywords);
    const { bid, status } = keyword ?? group;
    if (!bid) {
      const instead = keywords.size > 0 ? 'Name a keywordId.' : 'Change its budget instead.';
      return notSupported(`${place}: this group takes no bid. ${instead}`);
    }
    const subject = keyword ? keywordSubject(keyword, group) : subjectOf('group', group);
    const forbidden = whyStatusForbids(subject.kind, status, 'bids');
    if (forbidden) return notSupported(`${place}: ${forbidden}`);
    return { subject, field: 'bid', bid, budgets: budgetsOfGroup(live.campaign, group) };
  };
}

/** The rows that an agent or an editor asks for. One that is wrong refuses them all. */
export function requestedRows(
  live: LiveBids,
  requests: readonly BidRequest[],
  unitMicros: bigint,
): Rows | Refusal {
  const findHolder = holderFinder(live);
  const indexByKey = new Map<string, number>();
  const rows: Row[] = [];
  const leftOut: RowOutcome[] = [];
  for (const [index, { amount, ...ids }] of requests.entries()) {
    const place = `bids.${index}`;
    const holder = findHolder(ids, place);
    if (holder instanceof Refusal) return holder;
    const earlier = indexByKey.get(keyOf(ids));
    if (earlier !== undefined) {
      const message = `${place}: names the same ${holder.subject.kind} as bids.${earlier}. Give each one once.`;
      return new Refusal(422, 'duplicate_bid', message);
    }
    indexByKey.set(keyOf(ids), index);
    const micros = toMicros(amount);
    if (micros === holder.bid.ownMicros) {
      leftOut.push({ index, ...ids, outcome: 'unchanged' });
      continue;
    }
    const refusal = checkUnit(`${place}.amount`, micros, unitMicros, live.account.currency);
    if (refusal) return refusal;
    rows.push({ ...holder, ids, index, micros, before: beforeOf(holder) });
  }
  return { rows, leftOut };
}

function whyStale(holder: Holder | Refusal, currency: string): string {
  if (holder instanceof Refusal) return 'It is gone, or no longer takes a bid.';
  const { effectiveMicros } = holder.bid;
  const now = effectiveMicros === 0n ? 'not set' : spell(effectiveMicros, currency);
  return `Its ${holder.field} or its budget has changed since the preview. The ${holder.field} is now ${now}.`;
}

/** Only approved rows count: one that was left out as unchanged was never shown to the approver. */
export function rowsStillAsApproved(live: LiveBids, approved: Plan): Rows {
  const findHolder = holderFinder(live);
  const { bids } = approved.change as BidsChange;
  const planned = approved.rows ?? [];
  const rows: Row[] = [];
  const leftOut = [...(approved.leftOut ?? [])];
  for (const [place, { micros, ...ids }] of bids.entries()) {
    const { index, before } = planned[place] as PlannedRow;
    const holder = findHolder(ids, `bids.${index}`);
    if (holder instanceof Refusal || beforeOf(holder) !== before) {
      const reason = whyStale(holder, live.account.currency);
      leftOut.push({ index, ...ids, outcome: 'skipped', reason });
    } else {
      rows.push({ ...holder, ids, index, micros: BigInt(micros), before });
    }
  }
  return { rows, leftOut };
}
