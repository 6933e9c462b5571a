import { isDeepStrictEqual } from 'node:util';
import type { ApprovalView, Preview } from '#libs/gate';
import { visibleJson } from '#libs/kernel';
import { quoted } from '../plain-text.js';
import { shortId } from './approvals-api.js';
import { changeRows, changesInShort, valueText } from './changes.js';
import { outcomeText } from './outcome.js';
import { asApproval, itemStanding, netLines } from './plan.js';

/** A label of ours and its value. One with an empty value is left out. */
export type Fact = readonly [label: string, value: string | null | undefined | false];

export const subjectText = ({ kind, id, name }: Preview['subjects'][number]): string =>
  kind === 'platform' ? name : `${quoted(name)} (${id})`;

export const placeText = ({ preview }: ApprovalView): string =>
  preview.subjects.map(({ kind, name }) => (kind === 'platform' ? name : quoted(name))).join(' / ');

/** A plan's is a part of its net effect. */
export const exposureText = ({ items, preview: { exposure } }: ApprovalView): string | false =>
  !items && (exposure ? `${valueText(exposure)} of daily spend at stake` : 'not known');

export const riskFacts = ({ preview }: ApprovalView): Fact[] =>
  preview.risk.reasons.map(({ text }) => ['HIGH RISK', text]);

export function reversalFacts({ origin, preview, undo, revert }: ApprovalView): Fact[] {
  const { at, timeZone } = preview.revert ?? {};
  const there = at && new Date(at).toLocaleString('sv', { timeZone });
  const named = (id?: string): string => (id ? `, approval ${shortId({ id })}` : '');
  const changeId = origin?.approvalId && shortId({ id: origin.approvalId });
  return [
    ['Undoes', origin?.kind === 'undo' && changeId],
    ['Reverts', origin?.kind === 'revert' && changeId],
    ['Temporary', at && `goes back at ${at}, which is ${there} in ${timeZone}`],
    ['Revert', revert && `${revert.status}${named(revert.approvalId)}. ${revert.message ?? ''}`],
    ['Undo', undo && `${undo.status}${named(undo.approvalId)}`],
  ];
}

function timeLeft({ status, expiresAt }: ApprovalView, nowMs: number): string | undefined {
  if (status !== 'pending' && status !== 'approved') return undefined;
  const minutes = Math.floor((Date.parse(expiresAt) - nowMs) / 60_000);
  if (minutes < 1) return 'under a minute';
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Only its arguments say what a call to a tenant's own tool does, so none is ever left out. */
const argumentFacts = ({ args, preview }: ApprovalView): Fact[] => [
  ['Change', preview.summary],
  ...Object.entries(args).map(([name, value]): Fact => [
    'Argument',
    `${visibleJson(name)}: ${visibleJson(value)}`,
  ]),
];

function itemFacts(plan: ApprovalView, item: NonNullable<ApprovalView['items']>[number]): Fact[] {
  const alone = asApproval(plan, item);
  const { warnings, revert } = item.preview;
  const title: Fact = [`Item ${item.number}`, placeText(alone)];
  if (item.status === 'dropped') return [title, ['- Dropped', item.preview.summary]];
  const facts: Fact[] = [
    ...changeFacts(alone, Infinity),
    ['Temporary', revert && `goes back at ${revert.at}`],
    ...riskFacts(alone),
    ...warnings.map((warning): Fact => ['Warning', warning]),
    ['Its claim', item.reason && quoted(item.reason)],
    ['Outcome', plan.status !== 'pending' && itemStanding(item)],
    ['Approval', item.approvalId],
  ];
  return [title, ...facts.map(([label, value]): Fact => [`- ${label}`, value])];
}

function planFacts(plan: ApprovalView, isWhole: boolean): Fact[] {
  return [
    ['Plan', plan.preview.summary],
    ...netLines(plan).map((line): Fact => [plan.landedNet ? 'What landed' : 'Net effect', line]),
    ...(isWhole ? (plan.items ?? []).flatMap((item) => itemFacts(plan, item)) : []),
    ['Every row', !isWhole && `countersign approvals show ${shortId(plan)}`],
  ];
}

/** Each change, or past `most` of them a summary that says so. */
export function changeFacts(approval: ApprovalView, most: number): Fact[] {
  if (approval.items) return planFacts(approval, most === Infinity);
  if (approval.preview.subjects[0]?.kind === 'upstream') return argumentFacts(approval);
  const rows = changeRows(approval);
  if (rows.length === 0) return [['Change', approval.preview.summary]];
  if (rows.length <= most) return rows.map(({ label, text }) => [label, text]);
  const movesAmounts = rows.some(({ percent }) => percent !== 0);
  return [
    ['Changes', movesAmounts ? changesInShort(rows) : approval.preview.summary],
    ['Every row', `countersign approvals show ${shortId(approval)}`],
  ];
}

function originalText(name: string, original: unknown, current: unknown): string {
  if (!Array.isArray(original) || !Array.isArray(current)) {
    return `${name} ${typeof original === 'string' ? original : JSON.stringify(original)}`;
  }
  const kept = new Set(current.map((row) => JSON.stringify(row)));
  const touched = original.filter((row) => !kept.has(JSON.stringify(row)));
  return `${original.length} ${name}, ${touched.length} since changed or dropped`;
}

export function editFacts({ edits, args, originalArgs = {} }: ApprovalView): Fact[] {
  const originals = Object.entries(originalArgs)
    .filter(([name, original]) => !isDeepStrictEqual(original, args[name]))
    .map(([name, original]) => originalText(name, original, args[name]));
  return [
    ...edits.map(({ at, memberId, note }): Fact => [
      'Edited',
      `${at} by member ${shortId({ id: memberId })}${note ? `: ${quoted(note)}` : ''}`,
    ]),
    ['Agent asked', originals.join('; ')],
  ];
}

export function standingFacts(approval: ApprovalView, nowMs: number): Fact[] {
  const isPending = approval.status === 'pending';
  const { votes } = approval;
  const voters = votes?.memberIds.map((id) => `, by member ${shortId({ id })}`).join('');
  return [
    ['Approvals', votes && `${votes.given} of ${votes.needed}${voters}. ${votes.because}`],
    ['Time left', timeLeft(approval, nowMs)],
    ['Held up', isPending && approval.heldBecause],
    ['Outcome', !isPending && outcomeText(approval)],
  ];
}
