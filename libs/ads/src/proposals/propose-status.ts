import type { Proposal } from '#libs/gate';
import { Refusal } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type { Ad, Group, Keyword, Status } from '../port/campaign.js';
import { notSupported } from '../port/refusals.js';
import {
  checkAction,
  findGroup,
  missing,
  missingKeyword,
  noChange,
  refusalIf,
  whyStatusForbids,
} from './checks.js';
import {
  budgetsOfCampaign,
  budgetsOfGroup,
  dailyLimitsOf,
  dailyMicros,
  worstCaseOfAll,
} from './exposure.js';
import type { Plan } from './plan.js';
import { budgetFacts, idleWarnings, type Live, toProposal } from './proposal.js';
import { keywordSubject, type Subject, subjectOf } from './wording.js';

const EFFECTS = {
  pause: { verb: 'Pause', status: 'paused' },
  resume: { verb: 'Resume', status: 'active' },
  archive: { verb: 'Archive', status: 'archived' },
} as const;

interface StatusRequest {
  readonly action: keyof typeof EFFECTS;
  readonly groupId?: string;
  readonly keywordId?: string;
  readonly adId?: string;
}

interface LiveParts extends Live {
  readonly keywords: readonly Keyword[];
  readonly ads: readonly Ad[];
}

/** The campaign, or the group, keyword or ad, whose status is to change. */
interface Switch {
  readonly subject: Subject;
  readonly status: Status;
  readonly path: string;
  readonly group?: Group;
}

function findInGroup(
  { keywords, ads }: LiveParts,
  group: Group,
  { keywordId, adId }: StatusRequest,
): Switch | Refusal {
  const path = `groups/${group.id}`;
  if (keywordId) {
    const keyword = keywords.find(({ id, groupId }) => id === keywordId && groupId === group.id);
    if (!keyword) return missingKeyword('keywordId', keywords);
    const subject = keywordSubject(keyword, group);
    return { subject, status: keyword.status, path: `${path}/keywords/${keywordId}`, group };
  }
  if (!adId) return { subject: subjectOf('group', group), status: group.status, path, group };
  const ad = ads.find(({ id, groupId }) => id === adId && groupId === group.id);
  if (!ad) return missing('adId', 'ad', 'the group');
  const subject = subjectOf('ad', { id: adId, name: ad.headlines.join(' | ') || adId });
  return { subject, status: ad.status, path: `${path}/ads/${adId}`, group };
}

function findSwitch(live: LiveParts, request: StatusRequest): Switch | Refusal {
  const { campaign } = live;
  const { action, groupId } = request;
  if (groupId === undefined) {
    const subject = subjectOf('campaign', campaign);
    const path = `campaigns/${campaign.id}`;
    return checkAction(campaign, action) ?? { subject, status: campaign.status, path };
  }
  if (action === 'archive') {
    return notSupported('action: a group, keyword or ad cannot be archived. Pause it instead.');
  }
  const group = checkAction(campaign, action) ?? findGroup(live.groups, groupId);
  if (group instanceof Refusal) return group;
  const found = findInGroup(live, group, request);
  if (found instanceof Refusal) return found;
  return refusalIf(whyStatusForbids(found.subject.kind, found.status, action)) ?? found;
}

export function proposeStatus(live: LiveParts, request: StatusRequest): Proposal<Plan> | Refusal {
  const { account, campaign } = live;
  const { action, groupId, keywordId, adId } = request;
  const { verb, status } = EFFECTS[action];
  const found = findSwitch(live, request);
  if (found instanceof Refusal) return found;
  const { subject, group } = found;
  if (found.status === status) return noChange(`The ${subject.kind} is already ${status}`);

  // One keyword or ad can take the whole of the budget that it spends from.
  const budgets = group
    ? budgetsOfGroup(campaign, group)
    : budgetsOfCampaign(campaign, live.groups);
  const isInGroup = group !== undefined && subject.kind !== 'group';
  const ownsBudgets = !group || (!isInGroup && !campaign.budget);
  const place = group ? ` in "${subjectOf('campaign', campaign).name}"` : '';
  const resumes = action === 'resume';
  // Others go on spending a shared budget, and stopping what does not run saves nothing.
  const saves =
    campaign.sharesBudgetWith.length === 0 &&
    [campaign, found].every((each) => each.status === 'active');
  const switched = ownsBudgets && (resumes || saves) ? (budgets ?? []) : [];
  // A campaign's figures come from those of its groups that run.
  const groupsCounted = group || campaign.budget ? [] : live.groups;
  return toProposal(live, {
    plan: { change: { kind: 'status', campaignId: campaign.id, groupId, keywordId, adId, status } },
    summary: `${verb} the ${subject.kind} "${subject.name}"${place}`,
    within: group && (isInGroup ? [subjectOf('group', group), subject] : [subject]),
    changes: [{ field: 'status', subject, before: found.status, after: status }],
    targets: [`${account.id}/${found.path}/status`],
    restsOn: { status: found.status, budgets: budgetFacts(budgets) },
    budgets,
    reliesOn: groupsCounted.map(({ id }) => `${account.id}/groups/${id}/status`),
    dailyLimits: switched.flatMap((budget) =>
      dailyLimitsOf(account.id, budget, resumes ? 0n : budget.micros, resumes ? budget.micros : 0n),
    ),
    exposureMicros: dailyMicros(budgets),
    worstCase: ownsBudgets && !resumes ? null : worstCaseOfAll(budgets),
    allowable: action === 'pause',
    isCut: action === 'pause',
    warnings: group && resumes ? idleWarnings(live, isInGroup ? group : undefined) : [],
    risks: action === 'archive' ? [say('irreversible')] : [],
  });
}
