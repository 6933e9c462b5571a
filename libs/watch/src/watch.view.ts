import { z } from 'zod';
import { accountsOf } from '#libs/ads';
import { approvalSchema } from '#libs/gate';
import { clientsWithin, limitOf, narrowed, reaches, reachOf } from '#libs/identity';
import { type Actor, money, moneySchema, sentenceCodeSchema, toTimestamp } from '#libs/kernel';
import { minimumMicros } from './judging/minimum.rules.js';
import { CAUSES, FINDING_KINDS } from './watch.events.js';
import { watchedAccounts } from './watch.rules.js';
import { episodeKey, type Found, type WithWatch } from './watch.slice.js';

const namedSchema = z.object({ id: z.string(), name: z.string() });

const findingSchema = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  kind: z.enum(FINDING_KINDS),
  account: namedSchema,
  campaign: namedSchema.nullable(),
  facts: z.array(z.object({ ...sentenceCodeSchema.shape, text: z.string() })),
  pause: z.object({ id: z.string(), status: approvalSchema.shape.status }).nullable(),
  isOngoing: z.boolean().describe('While it is, it is not announced again.'),
});

export const watchSchema = z
  .object({
    enabled: z.boolean(),
    clientIds: z.array(z.string()).nullable(),
    spikeMultiple: z.number(),
    fundsDays: z.int(),
    minimums: z.array(moneySchema).describe("In force, for each of the accounts' currencies."),
    accountCount: z.int().describe('How many accounts are watched.'),
    lastCheckAt: z.iso.datetime().nullable(),
    nextCheckAt: z.iso.datetime().nullable(),
    isChecking: z.boolean(),
    unchecked: z.array(
      z.object({ account: namedSchema, cause: z.enum(CAUSES), since: z.iso.datetime() }),
    ),
    findings: z.array(findingSchema).describe('The last 100, newest first.'),
  })
  .meta({ id: 'Watch' });

export type WatchView = z.infer<typeof watchSchema>;

function findingView({ watch, approvals }: WithWatch, found: Found): z.infer<typeof findingSchema> {
  const { id, kind, campaignId, campaignName = '', pauseId } = found;
  const status = found.pauseEnding ?? approvals.open.get(pauseId ?? '')?.status;
  return {
    id,
    at: toTimestamp(found.atMs),
    kind,
    account: { id: found.accountId, name: found.accountName },
    campaign: campaignId ? { id: campaignId, name: campaignName } : null,
    facts: [...found.facts],
    pause: pauseId && status ? { id: pauseId, status } : null,
    isOngoing: watch.episodes.get(episodeKey(found))?.id === id,
  };
}

export function watchView(state: WithWatch, actor: Actor, nowMs: number): WatchView {
  const { settings, checkedAtMs, dueAtMs, unchecked, recent } = state.watch;
  const { enabled, clientIds, spikeMultiple, fundsDays } = settings;
  const reach = reachOf(state, actor);
  const isReached = ({ id }: { id: string }): boolean => reaches(reach, [id]);
  const watched = watchedAccounts(state).filter(isReached);
  const currencies = [
    ...new Set(
      accountsOf(state)
        .filter(isReached)
        .map(({ currency }) => currency),
    ),
  ].sort();
  return {
    enabled,
    clientIds:
      clientIds &&
      clientsWithin(state, narrowed(limitOf(state, actor), clientIds)).map(({ id }) => id),
    spikeMultiple,
    fundsDays,
    minimums: currencies.map((currency) => money(minimumMicros(settings, currency), currency)),
    accountCount: watched.length,
    lastCheckAt: checkedAtMs === null ? null : toTimestamp(checkedAtMs),
    nextCheckAt: enabled ? toTimestamp(dueAtMs) : null,
    isChecking: enabled && dueAtMs <= nowMs,
    unchecked: watched.flatMap(({ id, name }) => {
      const gap = unchecked.get(id);
      return gap
        ? { account: { id, name }, cause: gap.cause, since: toTimestamp(gap.sinceMs) }
        : [];
    }),
    findings: recent
      .filter(({ accountId }) => reaches(reach, [accountId]))
      .map((found) => findingView(state, found)),
  };
}
