import type { ApprovalView } from '#libs/gate';
import { type ApprovalNoticeType, isCard } from '../notices/notice.js';
import { factsOf } from './card-facts.rules.js';
import { fitting, type Line, type Message, MOST_CHARACTERS, quote, type Voice } from './message.js';

// Telegram silently drops the formatting after the hundredth entity, and each quotation is one.
const MOST_QUOTATIONS = 90;
// For the title, the link and a closing line.
const RESERVED_CHARACTERS = 300;

const isWatchPause = ({ origin, args }: ApprovalView): boolean =>
  origin?.kind === 'watch' && args['action'] === 'pause';

function standingOf({ status, result, votes }: ApprovalView): ApprovalNoticeType {
  if (result?.code === 'partly_applied') return 'approval.partly_applied';
  if (status === 'pending') return votes?.given ? 'approval.second_needed' : 'approval.requested';
  return status === 'executing' ? 'approval.approved' : `approval.${status}`;
}

function outcomeOf(
  { result, revert }: ApprovalView,
  { words, say }: Voice,
  decidedBy?: string,
): Line[] {
  if (revert?.message) {
    const why = say(revert.message, { code: revert.code ?? '' });
    return [[`${words.revertTrouble}: `, quote(why, 500)]];
  }
  return [
    ...(decidedBy ? [[`${words.decidedBy}: `, quote(decidedBy, 100)]] : []),
    ...(result
      ? [[`${words.result}: `, quote(say(result.message, { code: result.code }), 500)]]
      : []),
  ];
}

interface Occasion {
  /** By default, the approval's status gives the title. */
  readonly type?: ApprovalNoticeType;
  readonly decidedBy?: string;
}

/** It has buttons only if a person who reads it has seen everything, and needs no second look. */
export function cardOf(approval: ApprovalView, voice: Voice, occasion: Occasion = {}): Message {
  const { words } = voice;
  const { status, version, url, preview, expiresAt } = approval;
  const all = [...outcomeOf(approval, voice, occasion.decidedBy), ...factsOf(approval, voice)];
  let quotations = 0;
  const shown = fitting(all, MOST_CHARACTERS - RESERVED_CHARACTERS).filter(
    (line) =>
      (quotations += line.filter((part) => typeof part !== 'string').length) <= MOST_QUOTATIONS,
  );
  const isWhole = shown.length === all.length;
  const isPending = status === 'pending';
  const type = occasion.type ?? standingOf(approval);
  const asksHere = isPending && voice.hasButtons && isCard({ type, approvalId: approval.id });
  const isRisky = preview.risk.level === 'high';
  const isAlarm = type === 'approval.requested' && isWatchPause(approval);
  const closing = [
    !isWhole && words.tooLong,
    asksHere && isRisky && words.riskyForChat,
    isPending && `${words.expires}: ${voice.time(expiresAt)}`,
  ];
  return {
    title: isAlarm ? words.watchAsks : words.titles[type],
    lines: [...shown, ...closing.filter((text) => text !== false).map((text) => [text])],
    link: { label: isPending ? words.review : words.open, url },
    ...(asksHere &&
      isWhole &&
      !isRisky && { buttons: { version, approve: words.approve, reject: words.reject } }),
  };
}
