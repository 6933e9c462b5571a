import { Refusal } from '#libs/kernel';
import type { BudgetChange, Landed, StatusChange } from '../port/change.js';
import type { SendLimits, Sent } from '../port/platform.js';
import { readWhile, timeToReport } from '../transport/send-window.js';
import { type Posted, requestIdOf, type VkApi } from './api.js';
import { BUDGET_FIELDS } from './campaigns.rules.js';
import { listGroups } from './objects.js';
import { NO_KEYWORDS } from './rehearse.rules.js';
import { isId, toAmount, VK_STATUSES } from './wire.js';

export interface Target {
  readonly campaignId: string;
  readonly groupId?: string;
  readonly keywordId?: string;
  readonly adId?: string;
}

/** Sets fields of the narrowest object that the target names, and leaves its other fields alone. */
export async function edit(
  api: VkApi,
  { campaignId, groupId, keywordId, adId }: Target,
  fields: object,
  limits: SendLimits,
): Promise<Posted> {
  if (keywordId !== undefined) return { outcome: 'failed', message: NO_KEYWORDS };
  const id = adId ?? groupId ?? campaignId;
  if (!isId(id)) return { outcome: 'failed', message: 'VK Ads has no object with this id.' };
  const kind = adId ? 'banners' : groupId ? 'ad_groups' : 'ad_plans';
  return api.post(`v2/${kind}/${id}`, fields, limits);
}

const toSent = (posted: Posted, steps?: Landed['steps']): Sent =>
  posted.outcome === 'applied'
    ? {
        outcome: 'applied',
        landed: { requestId: requestIdOf(posted.answer), ...(steps && { steps }) },
      }
    : posted;

/** Stopping a plan should stop its groups, but VK does not promise it. */
async function checkGroupsStopped(
  api: VkApi,
  planId: string,
  hasTime: () => boolean,
): Promise<Landed['steps']> {
  const groups = await readWhile(hasTime, listGroups(api, planId));
  if (groups instanceof Refusal) return undefined;
  const ids = groups.filter(({ delivery }) => delivery === 'delivering').map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const message = `VK Ads still shows these groups as delivering: ${ids.join(', ')}. If that lasts, pause them too.`;
  return [
    { name: 'Stop the campaign', outcome: 'applied' },
    { name: 'Confirm that its groups stopped', outcome: 'unknown', message },
  ];
}

/** Only the one object is written, so that resuming a plan keeps its groups' own pauses. */
export async function sendStatus(
  api: VkApi,
  change: StatusChange,
  limits: SendLimits,
): Promise<Sent> {
  const hasTime = timeToReport(limits);
  const posted = await edit(api, change, { status: VK_STATUSES[change.status] }, limits);
  const stoppedPlan =
    posted.outcome === 'applied' && change.groupId === undefined && change.status !== 'active';
  return toSent(
    posted,
    stoppedPlan ? await checkGroupsStopped(api, change.campaignId, hasTime) : undefined,
  );
}

export async function sendBudget(
  api: VkApi,
  change: BudgetChange,
  limits: SendLimits,
): Promise<Sent> {
  if (change.period === 'weekly') {
    return { outcome: 'failed', message: 'VK Ads has no weekly budgets.' };
  }
  const fields = { [BUDGET_FIELDS[change.period]]: toAmount(change.micros) };
  return toSent(await edit(api, change, fields, limits));
}
