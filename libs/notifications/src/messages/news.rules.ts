import type { ApprovalNoticeType, Loosening } from '../notices/notice.js';
import { label } from './card-facts.rules.js';
import { cardOf } from './card.rules.js';
import {
  type Facts,
  fitting,
  type Line,
  type Message,
  MOST_CHARACTERS,
  quote,
  type Voice,
} from './message.js';

const MOST_LINES = 20;

function lineOf(change: Loosening, { words, money }: Voice): Line {
  switch (change.code) {
    case 'allowance_added':
    case 'allowance_raised':
      return [
        words.allowance(money(change.threshold), money(change.dailyCap), change.maxStepPercent),
      ];
    case 'one_approver_up_to':
      return [words.oneApproverUpTo(money(change.limit))];
    case 'two_approvers_ended':
      return [words.twoApproversEnded];
    case 'cuts_unasked':
      return [words.cutsUnasked(change.maxPerDay)];
    case 'waiting_longer':
      return [words.waitingLonger(String(Number((change.seconds / 3600).toFixed(2))))];
    case 'tool_loosened': {
      const isRead = change.tier === 'read';
      const ways = change.loosens.map(
        (way) => words.toolLoosened[way === 'tier' && isRead ? 'read' : way],
      );
      return [`${words.tool} `, quote(change.tool), `: ${ways.join('; ')}.`];
    }
    case 'watch_turned_off':
      return [words.watchTurnedOff];
    case 'freeze_lifted':
      return [words.freezeLifted];
    case 'second_factor_optional':
      return [words.secondFactorOptional];
    case 'decision_token_created':
      return [`${words.tokenCreated}: `, quote(change.name)];
  }
}

/** What to say of a notice that is about no approval, and the console's page for it. */
export function bodyOf({ notice, accounts = [] }: Facts, voice: Voice): [page: string, Line[]] {
  const { words, money } = voice;
  switch (notice.type) {
    case 'watch.spike':
    case 'watch.low_funds':
    case 'watch.unchecked': {
      const { accountName: account, campaignName: campaign, facts } = notice;
      const places = Object.entries({ account, campaign }).flatMap(([kind, name]) =>
        name ? [[label(kind, voice), ': ', quote(name, 100)]] : [],
      );
      return ['watch', [...places, ...facts.map((fact) => [voice.say(fact.text, fact)])]];
    }
    case 'balance.low':
      return ['balance', [[words.balance(money(notice.available), money(notice.threshold))]]];
    case 'connection.needs_renewal':
      return ['connections', [[words.renew], ...accounts.map(({ name }) => [quote(name, 100)])]];
    case 'policy.loosened':
      return ['policy', notice.changes.map((change) => lineOf(change, voice))];
    case 'workspace.restored':
      return ['channels', [[words.restored]]];
    default:
      return ['channels', [[words.test]]];
  }
}

export function messageOf(facts: Facts, voice: Voice): Message {
  const { notice, approval } = facts;
  if (approval) return cardOf(approval, voice, { type: notice.type as ApprovalNoticeType });
  const { words, consoleUrl, workspace } = voice;
  const [page, all] = bodyOf(facts, voice);
  const shown = fitting(all.slice(0, MOST_LINES), MOST_CHARACTERS - 500);
  return {
    title: words.titles[notice.type],
    lines: [
      [`${words.workspace}: `, quote(workspace, 100)],
      ...shown,
      ...(shown.length < all.length ? [[words.more(all.length - shown.length)]] : []),
    ],
    link: { label: words.open, url: `${consoleUrl}/${page}` },
  };
}
