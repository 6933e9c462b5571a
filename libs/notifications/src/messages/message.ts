import type { ApprovalView } from '#libs/gate';
import { type Money, plainText, type SentenceCode } from '#libs/kernel';
import type { Notice } from '../notices/notice.js';
import type { Words } from './words.js';

/** Text that is not ours. A channel sets it apart, so that it cannot pass for the server's facts. */
export interface Quoted {
  readonly quoted: string;
}

export type Line = readonly (string | Quoted)[];

/** Holds no markup: each adapter sends it in a form that its service does not parse. */
export interface Message {
  /** Our own words alone, so it is safe in a subject or a push notification. */
  readonly title: string;
  readonly lines: readonly Line[];
  readonly link: { readonly label: string; readonly url: string };
  readonly buttons?: {
    readonly version: number;
    readonly approve: string;
    readonly reject: string;
  };
}

/** A notice, with what it names as that stands now. */
export interface Facts {
  readonly notice: Notice;
  readonly approval?: ApprovalView;
  readonly accounts?: readonly { id: string; name: string; platform: string }[];
}

export interface Setting {
  readonly consoleUrl: string;
  readonly workspace: string;
  readonly hasButtons: boolean;
}

export interface Voice extends Setting {
  readonly words: Words;
  readonly money: (money: Money) => string;
  readonly time: (timestamp: string, timeZone?: string) => string;
  /** One of the server's sentences. */
  readonly say: (english: string, code?: SentenceCode) => string;
}

/** With room to spare in Telegram's 4,096 characters. */
export const MOST_CHARACTERS = 3_500;

const DOT_IN_A_NAME = /(?<=\S)[.。．｡](?=[\p{L}\p{M}\p{So}]{2})/gu;
const IP_ADDRESS = /\d{1,3}(\.\d{1,3}){3}/g;
const SCHEME = /:(?=\/\/)|(?<=\b(mailto|tel|sms)):/gi;

/** Chat and mail programs make links of whatever looks like an address, whatever the markup says. */
const unlinkable = (text: string): string =>
  text
    .replace(DOT_IN_A_NAME, '[.]')
    .replace(IP_ADDRESS, (address) => address.replaceAll('.', '[.]'))
    .replace(SCHEME, '[:]')
    .replace(/@(?=\S)/g, '[@]');

/** One line, in which nothing is a link or a mention. */
export function quote(text: string, mostCharacters = Infinity): Quoted {
  const whole = unlinkable(plainText(text)) || '—';
  const isCut = whole.length > mostCharacters;
  return { quoted: isCut ? `${whole.slice(0, mostCharacters).toWellFormed()}…` : whole };
}

export const lengthOf = (line: Line): number =>
  line.reduce((sum, part) => sum + (typeof part === 'string' ? part : part.quoted).length, 1);

/** As many of the first lines as fit. */
export function fitting(lines: readonly Line[], room: number): Line[] {
  let left = room;
  return lines.filter((line) => (left -= lengthOf(line)) >= 0);
}
