import { DAY_MS, HOUR_MS, isRecord, SECOND_MS } from '#libs/kernel';
import type { Answer } from '../transport/http-transport.js';
import { msUntilNext } from './wire.js';

// Longest first, since that is the one to wait for.
const WINDOWS = [
  { name: 'daily', lengthMs: DAY_MS },
  { name: 'hourly', lengthMs: HOUR_MS },
  { name: 'rps', lengthMs: SECOND_MS },
];

/** A window's figure, from its header or from a body that keys it by the window's seconds. */
function figureOf(
  { headers, body }: Answer,
  { name, lengthMs }: (typeof WINDOWS)[number],
  kind: 'limit' | 'remaining',
): number | undefined {
  const inBody = isRecord(body) && body[kind === 'limit' ? 'limits' : kind];
  const figure =
    headers[`x-ratelimit-${name}-${kind}`] ??
    (isRecord(inBody) ? inBody[lengthMs / SECOND_MS] : undefined);
  return figure === undefined || figure === null ? undefined : Number(figure);
}

/** VK answers 429, with every limit 0, for a method that the account may not use at all. */
export function hasNoAccess(answer: Answer): boolean {
  const inBody = isRecord(answer.body) && answer.body['limits'];
  const limits = [
    ...WINDOWS.map((window) => figureOf(answer, window, 'limit')),
    ...(isRecord(inBody) ? Object.values(inBody) : []),
  ].filter((limit) => limit !== undefined && limit !== null);
  return limits.length > 0 && limits.every((limit) => Number(limit) === 0);
}

/** How long until the method may be called again. Zero while no window is used up. */
export function restMs(answer: Answer): number {
  const usedUp = WINDOWS.find(
    (window) =>
      figureOf(answer, window, 'remaining') === 0 && figureOf(answer, window, 'limit') !== 0,
  );
  return usedUp ? msUntilNext(usedUp.lengthMs, Date.now()) : 0;
}

/** How many calls may go at once: half of what the tightest window has left, or one if VK does not say. */
export function roomAfter(answer: Answer): number {
  const left = WINDOWS.flatMap((window) => figureOf(answer, window, 'remaining') ?? []);
  const half = Math.floor(Math.min(...left) / 2);
  return Number.isFinite(half) && half > 1 ? half : 1;
}

/** For a 429. One that names no window is taken to mean the shortest. */
export const waitMs = (answer: Answer): number =>
  Math.max(Number(answer.headers['retry-after']) * SECOND_MS || 0, restMs(answer)) ||
  msUntilNext(SECOND_MS, Date.now());
