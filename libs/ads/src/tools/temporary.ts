import { z } from 'zod';
import { type Recheck, withCautions, type WriteTool } from '#libs/gate';
import { type Clock, Refusal, toTimestamp } from '#libs/kernel';
import type { Plan } from '../proposals/plan.js';
import type { CampaignArgs } from './open-campaign.js';
import { accountInScope } from './scope.rules.js';
import { MAX_TEMPORARY_DAYS, spellTime, untilMsOf } from './until.rules.js';

const until = z
  .string()
  .max(100)
  .optional()
  .describe(
    'Makes it temporary: the server puts the old value back at this time, such as ' +
      `"2027-03-01T09:00:00+03:00", within ${MAX_TEMPORARY_DAYS} days. A person always decides, ` +
      'once, for both. Leave it out for a lasting change.',
  );

const notTemporary = (why: string): Refusal =>
  new Refusal(422, 'until_not_supported', `until: ${why}`);

function temporary<Args>(
  { reverse }: WriteTool<Args, Plan>,
  args: Args,
  proposal: Recheck<Plan>,
  atMs: number,
  timeZone: string,
): Recheck<Plan> | Refusal {
  const { plan, preview } = proposal;
  const { changes } = preview;
  const reversal = reverse?.({ args, plan, changes, missedTargets: new Set() });
  if (reversal instanceof Refusal) return notTemporary(reversal.message);
  if (reversal?.changes.length !== changes.length) {
    const row = changes.find(({ before }) => before === null)?.row;
    return notTemporary(`bids.${row} has no amount to go back to. Leave that row out.`);
  }
  return {
    ...proposal,
    allowable: false,
    preview: {
      ...withCautions(preview, reversal.warnings),
      summary: `${preview.summary}, until ${spellTime(atMs, timeZone)}`,
      revert: { at: toTimestamp(atMs), timeZone },
    },
  };
}

/** Adds `until` to a tool that has a reverse. The gate makes the revert that the preview promises. */
export function withUntil<Args extends CampaignArgs>(
  tool: WriteTool<Args, Plan>,
  clock: Clock,
): WriteTool<Args & { readonly until?: string }, Plan> {
  return {
    ...tool,
    input: tool.input.safeExtend({ until }) as WriteTool<Args & { until?: string }>['input'],
    async preview(args, context, approved) {
      // Just before sending, the time is the one that was approved, and the gate watches it.
      if (args.until === undefined || approved) return tool.preview(args, context, approved);
      const account = accountInScope(context, args.accountId);
      if (account instanceof Refusal) return account;
      const atMs = untilMsOf(args.until, account.timeZone, clock.nowMs());
      if (atMs instanceof Refusal) return atMs;
      const proposal = await tool.preview(args, context);
      if (proposal instanceof Refusal) return proposal;
      return temporary(tool, args, proposal, atMs, account.timeZone);
    },
  };
}
