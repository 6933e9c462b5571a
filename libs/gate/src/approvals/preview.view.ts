import { z } from 'zod';
import { DAY_MS, money, type Money, moneySchema, todayIn, toMicros } from '#libs/kernel';
import { netOf, netSchema } from '../plans/net.rules.js';
import { isPlan, itemsOf } from '../plans/plan.rules.js';
import {
  type Preview,
  previewSchema,
  riskSchema,
  shownValueSchema,
  worstCaseSchema,
} from '../tools/preview.js';
import type { StoredProposal } from './approval.events.js';

export const previewViewSchema = previewSchema
  .extend({
    before: shownValueSchema.optional().describe('Repeats `changes`, when there is only one.'),
    after: shownValueSchema.optional(),
    worstCase: worstCaseSchema
      .extend({ restOfMonth: moneySchema })
      .nullable()
      .describe(
        'The most that can be billed after the change: in one day, in a whole month, and from ' +
          "today to the month's end in the account's time zone.",
      ),
    risk: riskSchema.describe('A high risk deserves a second look before it is approved.'),
    net: z.array(netSchema).optional().describe("A plan's net effect, for each currency."),
  })
  .meta({ id: 'Preview' });

export type PreviewView = z.infer<typeof previewViewSchema>;

function restOfMonth(
  { day, month }: NonNullable<Preview['worstCase']>,
  billing: StoredProposal['billing'],
  atMs: number,
): Money {
  if (!billing) return month;
  const today = todayIn(billing.timeZone, atMs);
  const date = new Date(today * DAY_MS);
  const lastDay = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0) / DAY_MS;
  const micros = toMicros(day.amount) + BigInt(billing.laterDayMicros) * BigInt(lastDay - today);
  return micros < toMicros(month.amount) ? money(micros, month.currency) : month;
}

/** Counted as it is read, since an approval can wait into the next month. */
export function previewView(proposal: StoredProposal, atMs: number): PreviewView {
  const { preview, billing } = proposal;
  const { changes, worstCase, risk = { level: 'normal', reasons: [] } } = preview;
  if (isPlan({ proposal })) {
    const net = netOf(itemsOf({ proposal }), (item) => previewView(item.proposal, atMs).worstCase);
    return { ...preview, worstCase: worstCase && (net[0]?.worstCase ?? null), risk, net };
  }
  const onlyChange = changes.length === 1 ? changes[0] : undefined;
  return {
    ...preview,
    before: onlyChange?.before,
    after: onlyChange?.after,
    worstCase: worstCase && { ...worstCase, restOfMonth: restOfMonth(worstCase, billing, atMs) },
    risk,
  };
}
