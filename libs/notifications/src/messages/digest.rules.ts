import type { Notice } from '../notices/notice.js';
import { headlineOf } from './card-facts.rules.js';
import {
  type Facts,
  fitting,
  type Line,
  type Message,
  MOST_CHARACTERS,
  quote,
  type Voice,
} from './message.js';
import { bodyOf } from './news.rules.js';

export const MOST_LISTED = 10;

function gistOf(facts: Facts, voice: Voice): Line {
  const { notice, approval } = facts;
  const name = approval?.preview.subjects.at(-1)?.name;
  const gist = approval
    ? [...headlineOf(approval, voice), ...(name ? [', ', quote(name, 80)] : [])]
    : bodyOf(facts, voice)[1]
        .slice(0, 3)
        .flatMap((line, at) => (at > 0 ? [' ', ...line] : line));
  return [`• ${voice.words.titles[notice.type]} — `, ...gist];
}

/** Counts every kind of news, and lists the first few. It has no buttons. */
export function digestOf(all: readonly Notice[], listed: readonly Facts[], voice: Voice): Message {
  const { words, consoleUrl, workspace } = voice;
  const counts = [...new Set(all.map(({ type }) => type))].map(
    (type) => `${words.titles[type]}: ${all.filter((each) => each.type === type).length}`,
  );
  const shown = fitting(
    listed.map((facts) => gistOf(facts, voice)),
    MOST_CHARACTERS - 1_000,
  );
  return {
    title: counts.length > 1 ? words.digest(all.length) : counts.join(),
    lines: [
      [`${words.workspace}: `, quote(workspace, 100)],
      ...(counts.length > 1 ? counts.map((count) => [count]) : []),
      ...shown,
      ...(shown.length < all.length ? [[words.more(all.length - shown.length)]] : []),
    ],
    link: { label: words.open, url: consoleUrl },
  };
}
