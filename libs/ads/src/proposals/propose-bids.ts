import type { Proposal, Recheck } from '#libs/gate';
import { money, Refusal, type Sentence } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type { Campaign } from '../port/campaign.js';
import {
  type BidRequest,
  type LiveBids,
  requestedRows,
  type Row,
  type Rows,
  rowsStillAsApproved,
} from './bid-rows.js';
import { checkAction, checkCurrency, noChange, refusalIf, whyStatusForbids } from './checks.js';
import { bidsExposure, type Budgets, isLargeMultiple, worstCaseOfAll } from './exposure.js';
import { bidTargetName, type Plan } from './plan.js';
import { type Live, toProposal } from './proposal.js';
import { firstOf, MAX_ROWS_NAMED, namesOf, spell, subjectOf } from './wording.js';

interface BidsRequest {
  readonly bids: readonly BidRequest[];
  readonly currency: string;
}

function checkBidding(campaign: Campaign, bids: readonly BidRequest[]): Refusal | undefined {
  return bids.every(({ groupId }) => !groupId)
    ? refusalIf(whyStatusForbids('campaign', campaign.status, 'bids'))
    : checkAction(campaign, 'bids');
}

/** Where nothing is in force, the platform bids as it likes, and any amount holds it back. */
const addsCap = ({ bid, ids }: Row): boolean => bid.effectiveMicros === 0n && !ids.keywordId;

const inherits = ({ bid }: Row): boolean => bid.ownMicros === 0n && bid.effectiveMicros > 0n;

function inheritanceWarning(rows: readonly Row[], currency: string): Sentence | false {
  const heirs = rows.filter(inherits);
  const [heir] = heirs;
  if (!heir) return false;
  const names = namesOf(heirs);
  if (heirs.length > 1) return say('bids_inherited', { names });
  const { effectiveMicros, source } = heir.bid;
  const bid = money(effectiveMicros, currency);
  return say(source === 'strategy' ? 'bid_from_strategy' : 'bid_from_group', { names, bid });
}

function warningsFor(live: LiveBids, { rows, leftOut }: Rows): Sentence[] {
  const capped = rows.filter(addsCap);
  const groupIds = new Set(rows.flatMap(({ ids }) => (ids.keywordId ? [] : ids.groupId)));
  const unchanged = leftOut.filter(({ outcome }) => outcome === 'unchanged');
  const places = unchanged.map(({ index }) => `bids.${index}`);
  return [
    capped.length > 0 && say('adds_cap', { names: namesOf(capped) }),
    live.keywords.some(({ groupId, bid }) => groupIds.has(groupId) && bid.ownMicros > 0n) &&
      say('group_bid_partial'),
    inheritanceWarning(rows, live.account.currency),
    places.length > 0 &&
      say('rows_unchanged', { rows: firstOf(places, MAX_ROWS_NAMED).join(', ') }),
  ].filter((warning) => warning !== false);
}

function summarize({ account, campaign }: Live, rows: readonly Row[]): string {
  const [row] = rows;
  const { name } = subjectOf('campaign', campaign);
  if (!row || rows.length > 1) return `Change ${rows.length} bids in "${name}"`;
  const place = row.ids.groupId ? `on "${row.subject.name}" in "${name}"` : `of "${name}"`;
  const before = row.bid.effectiveMicros;
  const from = before === 0n ? 'none' : spell(before, account.currency);
  return `Change the ${row.field} ${place} from ${from} to ${spell(row.micros, account.currency)}`;
}

function budgetsUnder(rows: readonly Row[]): Budgets {
  if (rows.some(({ budgets }) => !budgets)) return null;
  const all = rows.flatMap(({ budgets }) => budgets ?? []);
  return [...new Map(all.map((budget) => [budget.id, budget])).values()];
}

function proposalFor(live: LiveBids, { rows, leftOut }: Rows): Proposal<Plan> {
  const { account, campaign } = live;
  const steps = rows.map(({ ids, bid, micros }) => ({
    target: bidTargetName(account.id, campaign.id, ids),
    beforeMicros: String(bid.ownMicros),
    afterMicros: String(micros),
  }));
  return toProposal(live, {
    plan: {
      change: {
        kind: 'bids',
        campaignId: campaign.id,
        bids: rows.map(({ ids, micros }) => ({ ...ids, micros: String(micros) })),
        strategyBidKind: campaign.strategyBid?.kind,
      },
      rows: rows.map((row) => ({
        index: row.index,
        before: row.before,
        ...(inherits(row) && { wasInherited: true }),
      })),
      leftOut,
    },
    summary: summarize(live, rows),
    changes: rows.map(({ field, subject, bid, micros, index }) => ({
      field,
      subject,
      row: index,
      before: bid.effectiveMicros === 0n ? null : money(bid.effectiveMicros, account.currency),
      after: money(micros, account.currency),
    })),
    targets: steps.map(({ target }) => target),
    budgets: budgetsUnder(rows),
    // A row with no bid of its own takes its group's, or the strategy's.
    reliesOn: rows
      .filter(({ bid }) => bid.ownMicros === 0n)
      .flatMap(({ ids: { groupId } }) => [{ groupId }, {}])
      .map((above) => bidTargetName(account.id, campaign.id, above)),
    exposureMicros: bidsExposure(
      rows.map(({ budgets, bid, micros }) => ({
        budgets,
        beforeMicros: bid.effectiveMicros,
        afterMicros: micros,
      })),
    ),
    worstCase: worstCaseOfAll(budgetsUnder(rows)),
    allowable: !rows.some(addsCap),
    isCut: rows.every(({ bid, micros }) => micros < bid.effectiveMicros),
    steps,
    warnings: warningsFor(live, { rows, leftOut }),
    risks: rows.some(({ bid, micros }) => isLargeMultiple(bid.effectiveMicros, micros))
      ? [say('large_multiple')]
      : [],
  });
}

export function proposeBids(
  live: LiveBids,
  { bids, currency }: BidsRequest,
  unitMicros: bigint,
): Proposal<Plan> | Refusal {
  const found =
    checkBidding(live.campaign, bids) ??
    checkCurrency(live.account, currency) ??
    requestedRows(live, bids, unitMicros);
  if (found instanceof Refusal) return found;
  if (found.rows.length > 0) return proposalFor(live, found);
  const which = bids.length > 1 ? 'bids: every row' : 'bids.0: it';
  return noChange(`${which} already has the amount asked for`);
}

/** Just before sending. A row that has gone stale skips only itself. */
export function recheckBids(
  live: LiveBids,
  { bids, currency }: BidsRequest,
  approved: Plan,
): Recheck<Plan> | Refusal {
  const refusal = checkBidding(live.campaign, bids) ?? checkCurrency(live.account, currency);
  if (refusal) return refusal;
  const found = rowsStillAsApproved(live, approved);
  const skipped = found.leftOut.find(({ outcome }) => outcome === 'skipped');
  if (found.rows.length > 0) return { ...proposalFor(live, found), isNarrowed: !!skipped };
  const message = `No row is still as the approver saw it. bids.${skipped?.index}: ${skipped?.reason}`;
  return new Refusal(409, 'live_state_changed', message);
}
