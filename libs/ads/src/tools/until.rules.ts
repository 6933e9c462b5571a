import { tzOffset } from '@date-fns/tz';
import { z } from 'zod';
import { DAY_MS, MINUTE_MS, Refusal, SECOND_MS } from '#libs/kernel';

export const MAX_TEMPORARY_DAYS = 90;

const DAY_AND_TIME =
  /^(?<day>\d{4}-\d\d-\d\d)(?:(?:T|,? +)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d+)?)?\s*(?<zone>.*))?$/i;
// A name after an offset, as in "+03:00[Europe/Moscow]", adds nothing to it.
const OFFSET =
  /^(?:Z|UTC|GMT|(?:UTC|GMT)? ?(?<sign>[-+−])(?<hours>0?\d|1[0-4])(?::?(?<minutes>[0-5]\d))?)\s*(?:\[.+\]|\(.+\))?$/i;
const ZONE_NAME = /^[[(]?(?<name>[a-z]+\/[a-z_/-]+)[\])]?$/i;

const unclear = (why: string): Refusal => new Refusal(400, 'until_unclear', `until: ${why}`);

const offsetMsAt = (timeZone: string, atMs: number): number =>
  tzOffset(timeZone, new Date(atMs)) * MINUTE_MS;

/** RFC 3339, with the zone's offset at that time. */
function inZone(atMs: number, timeZone: string): string {
  const offsetMs = offsetMsAt(timeZone, atMs);
  const offset = new Date(Math.abs(offsetMs)).toISOString().slice(11, 16);
  return `${new Date(atMs + offsetMs).toISOString().slice(0, 19)}${offsetMs < 0 ? '-' : '+'}${offset}`;
}

export const spellTime = (atMs: number, timeZone: string): string =>
  `${inZone(atMs, timeZone).slice(0, 16).replace('T', ' ')} (${timeZone})`;

/** The moments at which a zone's clocks read so: none or two on the nights when they are moved. */
const momentsOf = (wallMs: number, timeZone: string): number[] =>
  [...new Set([-DAY_MS, DAY_MS].map((ms) => offsetMsAt(timeZone, wallMs + ms)))]
    .filter((offsetMs) => offsetMsAt(timeZone, wallMs - offsetMs) === offsetMs)
    .map((offsetMs) => wallMs - offsetMs);

const suggestion = (wallMs: number, timeZone: string): string =>
  `"${inZone(momentsOf(wallMs, timeZone)[0] ?? wallMs - offsetMsAt(timeZone, wallMs - DAY_MS), timeZone)}"`;

function placed(wallMs: number, zone: string, timeZone: string): number | Refusal {
  const offset = OFFSET.exec(zone);
  if (offset) {
    const { sign, hours = 0, minutes = 0 } = offset.groups ?? {};
    return wallMs - (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  }
  const name = ZONE_NAME.exec(zone)?.groups?.name;
  if (!name || Number.isNaN(offsetMsAt(name, wallMs))) {
    const lack = zone ? `"${zone}" does not name one time zone` : 'it has no time zone';
    return unclear(
      `${lack}. For that time in the account's (${timeZone}), send ${suggestion(wallMs, timeZone)}.`,
    );
  }
  const [only, another] = momentsOf(wallMs, name);
  if (only !== undefined && another === undefined) return only;
  const often = only === undefined ? 'never comes' : 'comes twice';
  return unclear(
    `the clocks in ${name} are moved that night, so that time ${often}. Give an offset.`,
  );
}

function momentOf(text: string, timeZone: string, nowMs: number): number | Refusal {
  if (/^\d{10}(\d{3})?$/.test(text)) return Number(text) * (text.length === 10 ? SECOND_MS : 1);
  const parts: Partial<Record<string, string>> = DAY_AND_TIME.exec(text)?.groups ?? {};
  const { day = '', hour, minute = '00', second = '00', fraction = '', zone = '' } = parts;
  const time = `${(hour ?? '').padStart(2, '0')}:${minute}:${second}${fraction}`;
  const wallMs = z.iso.date().safeParse(day).success ? Date.parse(`${day}T${time}Z`) : NaN;
  if (Number.isNaN(wallMs)) {
    return unclear(
      `must be a real date and time with its offset, not a duration or a weekday. In the account's ` +
        `time zone (${timeZone}) it is now "${inZone(nowMs, timeZone)}". Leave it out for a lasting change.`,
    );
  }
  if (hour !== undefined) return placed(wallMs, zone, timeZone);
  return unclear(
    `a day alone could mean its start or its end. In the account's time zone (${timeZone}), send ` +
      `${suggestion(wallMs, timeZone)} for the start or ${suggestion(wallMs + DAY_MS, timeZone)} for the end.`,
  );
}

/** The moment that the text names. `timeZone` is the account's, and is only ever suggested. */
export function untilMsOf(text: string, timeZone: string, nowMs: number): number | Refusal {
  const atMs = momentOf(text.trim(), timeZone, nowMs);
  if (atMs instanceof Refusal) return atMs;
  if (atMs > nowMs && atMs <= nowMs + MAX_TEMPORARY_DAYS * DAY_MS) return atMs;
  const now = `It is now "${inZone(nowMs, timeZone)}".`;
  return atMs > nowMs
    ? new Refusal(
        400,
        'until_too_far',
        `until: may be ${MAX_TEMPORARY_DAYS} days away at most. ${now}`,
      )
    : new Refusal(400, 'until_passed', `until: that time has passed. ${now}`);
}
