import { accountsOf } from '#libs/ads';
import {
  type ApprovalEvent,
  type ApprovalRequest,
  askedAt,
  cancelUnsent,
  NO_KEY,
  type StoredProposal,
  whyBlocked,
  withCautions,
} from '#libs/gate';
import { accept, dateOf, type Decision, HOUR_MS, todayIn } from '#libs/kernel';
import type { Cause, Finding, Subject, WatchEvent } from '../watch.events.js';
import { isWatched, watchedAccounts } from '../watch.rules.js';
import { say } from '../watch.sentences.js';
import { episodeKey, type WithWatch } from '../watch.slice.js';

const UNCHECKED_IS_NEWS_AFTER_MS = 3 * HOUR_MS;
// More might not fit in one append. The rest wait for the next check.
const MAX_OF_A_KIND_AT_ONCE = 200;

const NO_LONGER_RUNNING = {
  code: 'no_longer_running',
  message: 'The campaign has stopped since, so no pause is needed.',
};

export interface Pause extends Pick<ApprovalRequest, 'tool' | 'args' | 'proposal'> {
  readonly approvalId: string;
}

type Recordable = WatchEvent | ApprovalEvent;
type Recording = Decision<Recordable>;

/** Only its own counts. An agent's can be withdrawn, held by a freeze, or bundled with rises. */
const isPauseWaiting = ({ approvals }: WithWatch, { targets }: StoredProposal): boolean =>
  approvals.open.some(
    ({ origin, proposal }) =>
      origin?.kind === 'watch' && proposal.targets.some((target) => targets.includes(target)),
  );

/** The figures go first among the server's own warnings, so that every view of the card has them. */
function requested(
  state: WithWatch,
  { facts }: Finding,
  pause: Pause,
  nowMs: number,
): ApprovalEvent {
  const preview = withCautions(pause.proposal.preview, facts);
  return {
    type: 'ApprovalRequested',
    data: {
      ...pause,
      ...NO_KEY,
      origin: { kind: 'watch' },
      reason: `Night watch: ${facts.map(({ text }) => text).join(' ')}`,
      proposal: { ...pause.proposal, allowable: false, preview },
      ...askedAt(state, nowMs, say('watch_asks')),
    },
  };
}

/** A finding and its pause are one append, and an open episode admits no second. */
export function recordFinding(
  state: WithWatch,
  finding: Finding,
  pause: Pause | undefined,
  nowMs: number,
): Recording {
  const isKnown = state.watch.episodes.has(episodeKey(finding));
  if (isKnown || !isWatched(state, finding.accountId)) return accept();
  const found = (more: Partial<Finding>): WatchEvent => ({
    type: 'WatchFound',
    data: { ...finding, ...more },
  });
  if (!finding.campaignId) return accept(found({}));
  if (pause && isPauseWaiting(state, pause.proposal)) {
    return accept(found({ facts: [...finding.facts, say('watch_pause_waiting')] }));
  }
  if (!pause || whyBlocked(state, pause.proposal)) {
    return accept(found({ facts: [...finding.facts, say('watch_cannot_pause')] }));
  }
  return accept<Recordable>(
    found({ pauseId: pause.approvalId }),
    requested(state, finding, pause, nowMs),
  );
}

const episodeEnded = ({ kind, accountId, campaignId }: Subject): WatchEvent => ({
  type: 'WatchEpisodeEnded',
  data: { kind, accountId, campaignId },
});

interface PendingPause {
  readonly id: string;
  readonly accountId: string;
  readonly campaignId: string;
}

export const pendingPauses = ({ approvals }: WithWatch): PendingPause[] =>
  [...approvals.open.values()]
    .filter(({ origin, status }) => origin?.kind === 'watch' && status === 'pending')
    .map(({ id, args }) => ({
      id,
      accountId: args['accountId'] as string,
      campaignId: args['campaignId'] as string,
    }));

/** One that came without a pause relies on that of another finding about its campaign. */
const reliesOn = ({ pauseId, accountId, campaignId }: Finding, pause: PendingPause): boolean =>
  pauseId ? pauseId === pause.id : accountId === pause.accountId && campaignId === pause.campaignId;

const OVER = { code: 'episode_over', message: 'What the night watch found has passed.' };

/** Ends episodes that are over, and withdraws the pauses that nobody need decide any more. */
export function recordCalm(
  state: WithWatch,
  over: readonly { readonly id: string }[],
  stoppedPauseIds: readonly string[],
): Recording {
  const episodes = [...state.watch.episodes.values()];
  const ended = episodes.filter(({ id }) => over.some((each) => each.id === id));
  const hasPassed = (pause: PendingPause): boolean => {
    const needing = episodes.filter((episode) => reliesOn(episode, pause));
    return needing.length > 0 && needing.every((episode) => ended.includes(episode));
  };
  return accept<Recordable>(
    ...ended.map(episodeEnded),
    ...pendingPauses(state).flatMap((pause) => {
      const isStopped = stoppedPauseIds.includes(pause.id);
      if (!isStopped && !hasPassed(pause)) return [];
      return cancelUnsent(state, [pause.id], isStopped ? NO_LONGER_RUNNING : OVER);
    }),
  );
}

/** Silence must not pass for calm. A dead connection has a notice of its own. */
function longUnchecked(
  state: WithWatch,
  gaps: ReadonlyMap<string, Cause>,
  nowMs: number,
): Finding[] {
  return watchedAccounts(state).flatMap(({ id: accountId, name: accountName, timeZone }) => {
    const forMs = nowMs - (state.watch.unchecked.get(accountId)?.sinceMs ?? nowMs);
    const cause = gaps.get(accountId);
    const subject = { kind: 'unchecked', accountId } as const;
    if (!cause || cause === 'reconnect' || forMs < UNCHECKED_IS_NEWS_AFTER_MS) return [];
    if (state.watch.episodes.has(episodeKey(subject))) return [];
    const facts = [say('watch_unchecked', { hours: Math.floor(forMs / HOUR_MS) })];
    return [{ ...subject, accountName, date: dateOf(todayIn(timeZone, nowMs)), facts }];
  });
}

export interface Check {
  readonly round: number;
  readonly checked: number;
  readonly gaps: ReadonlyMap<string, Cause>;
}

/** A check that finds nothing appends this one small event, which sets the next deadline. */
export function recordCheck(state: WithWatch, check: Check, nowMs: number): Recording {
  const { round, checked, gaps } = check;
  const { unchecked: before, episodes } = state.watch;
  if (round !== state.watch.round) return accept();
  const isSame =
    before.size === gaps.size && before.every(({ cause }, id) => gaps.get(id) === cause);
  const unchecked: Partial<Record<Cause, string[]>> = {};
  for (const [id, cause] of gaps) (unchecked[cause] ??= []).push(id);
  const connected = new Set(accountsOf(state).map(({ id }) => id));
  const over = [...episodes.values()].filter(
    ({ kind, accountId }) =>
      !connected.has(accountId) || (kind === 'unchecked' && !gaps.has(accountId)),
  );
  return accept<Recordable>(
    ...over.slice(0, MAX_OF_A_KIND_AT_ONCE).map(episodeEnded),
    ...longUnchecked(state, gaps, nowMs)
      .slice(0, MAX_OF_A_KIND_AT_ONCE)
      .map((data): WatchEvent => ({ type: 'WatchFound', data })),
    { type: 'WatchChecked', data: isSame ? { checked } : { checked, unchecked } },
  );
}
