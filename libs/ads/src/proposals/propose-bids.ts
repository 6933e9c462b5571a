import type { Preview, Proposal } from '#libs/gate';
import { money, Refusal, toMicros } from '#libs/kernel';
import type { Bid, Group, Keyword } from '../port/campaign.js';
import type { BidTarget } from '../port/change.js';
import { checkAction, checkCurrency, checkUnit, noChange, notSupported, spell } from './checks.js';
import { bidsExposure } from './exposure.js';
import { type Live, type Plan, toProposal } from './proposal.js';

type BidRequest = BidTarget & { readonly amount: string };

interface LiveBids extends Live {
  readonly groups: readonly Group[];
  readonly keywords: readonly Keyword[];
}

interface Holder {
  readonly subject: Preview['subjects'][number];
  readonly bid: Bid;
}

interface Row extends Holder, BidTarget {
  readonly target: string;
  readonly micros: bigint;
}

const missing = (field: string, thing: string, where: string): Refusal =>
  new Refusal(
    404,
    `${thing}_not_found`,
    `${field}: ${where} has no such ${thing}. Call get_campaign for the ids.`,
  );

function findHolder(
  live: LiveBids,
  { groupId, keywordId }: BidTarget,
  field: string,
): Holder | Refusal {
  const group = live.groups.find(({ id }) => id === groupId);
  if (!group) return missing(`${field}.groupId`, 'group', 'the campaign');
  if (keywordId === undefined) {
    if (!group.bid) return notSupported(`${field}: this group takes no bid. Name a keywordId.`);
    return { subject: { kind: 'group', id: groupId, name: group.name }, bid: group.bid };
  }
  const keyword = live.keywords.find((each) => each.id === keywordId && each.groupId === groupId);
  if (!keyword) return missing(`${field}.keywordId`, 'keyword', 'the group');
  const name = `${keyword.text} (${keyword.matchType}, in ${group.name})`;
  return { subject: { kind: 'keyword', id: keywordId, name }, bid: keyword.bid };
}

function toRow(
  live: LiveBids,
  request: BidRequest,
  field: string,
  unitMicros: bigint,
): Row | Refusal {
  const { id: accountId, currency } = live.account;
  const { groupId, keywordId } = request;
  const holder = findHolder(live, request, field);
  if (holder instanceof Refusal) return holder;
  const micros = toMicros(request.amount);
  const refusal = checkUnit(`${field}.amount`, micros, unitMicros, currency);
  if (refusal) return refusal;
  if (micros === holder.bid.ownMicros) {
    return noChange(`${field}: the bid is already ${spell(micros, currency)}`);
  }
  const target = `${accountId}/groups/${groupId}${keywordId ? `/keywords/${keywordId}` : ''}/bid`;
  return { ...holder, groupId, keywordId, target, micros };
}

function warningsFor(rows: readonly Row[], currency: string): string[] {
  const inherited = rows
    .filter(({ keywordId, bid }) => keywordId && bid.ownMicros === 0n)
    .map(
      ({ subject, bid }) =>
        `"${subject.name}" has no bid of its own, and takes ${spell(bid.effectiveMicros, currency)} from its ${bid.source}.`,
    );
  return rows.every(({ keywordId }) => keywordId)
    ? inherited
    : ["A group's bid moves only the keywords that have no bid of their own.", ...inherited];
}

function summarize({ account, campaign }: Live, rows: readonly Row[]): string {
  const [row] = rows;
  if (!row || rows.length > 1) return `Change ${rows.length} bids in "${campaign.name}"`;
  return (
    `Change the bid on "${row.subject.name}" in "${campaign.name}" ` +
    `from ${spell(row.bid.effectiveMicros, account.currency)} to ${spell(row.micros, account.currency)}`
  );
}

export function proposeBids(
  live: LiveBids,
  { bids, currency }: { readonly bids: readonly BidRequest[]; readonly currency: string },
  unitMicros: bigint,
): Proposal<Plan> | Refusal {
  const { account, campaign } = live;
  const refusal = checkAction(campaign, 'bids') ?? checkCurrency(account, currency);
  if (refusal) return refusal;
  const rows: Row[] = [];
  for (const [index, request] of bids.entries()) {
    const row = toRow(live, request, `bids.${index}`, unitMicros);
    if (row instanceof Refusal) return row;
    const earlier = rows.findIndex(({ target }) => target === row.target);
    if (earlier >= 0) {
      const message = `bids.${index}: names the same ${row.subject.kind} as bids.${earlier}. Give each one once.`;
      return new Refusal(422, 'duplicate_bid', message);
    }
    rows.push(row);
  }

  return toProposal(live, {
    change: {
      kind: 'bids',
      campaignId: campaign.id,
      bids: rows.map(({ groupId, keywordId, micros }) => ({
        groupId,
        keywordId,
        micros: String(micros),
      })),
    },
    summary: summarize(live, rows),
    changes: rows.map(({ subject, bid, micros }) => ({
      field: 'bid',
      subject,
      before: bid.effectiveMicros === 0n ? null : money(bid.effectiveMicros, currency),
      after: money(micros, currency),
    })),
    targets: rows.map(({ target }) => target),
    before: {
      bids: rows.map(({ bid }) => ({
        own: String(bid.ownMicros),
        effective: String(bid.effectiveMicros),
      })),
    },
    exposureMicros: bidsExposure(
      campaign.budget,
      rows.map(({ bid, micros }) => ({ beforeMicros: bid.effectiveMicros, afterMicros: micros })),
    ),
    allowable: true,
    steps: rows.map(({ target, bid, micros }) => ({
      target,
      beforeMicros: String(bid.ownMicros),
      afterMicros: String(micros),
    })),
    warnings: warningsFor(rows, currency),
  });
}
