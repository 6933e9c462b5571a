import type { Proposal } from '#libs/gate';
import { digestOf, Refusal } from '#libs/kernel';
import type { Ad } from '../port/campaign.js';
import { type AdChange, normalUrl } from '../port/change.js';
import { checkAction, findGroup, refusalIf, whyStatusForbids } from './checks.js';
import { budgetsOfGroup, dailyMicros, worstCaseOfAll } from './exposure.js';
import { checkDomain } from './landing-page.js';
import type { Plan } from './plan.js';
import { budgetFacts, idleWarnings, type Live, toProposal } from './proposal.js';
import { subjectOf } from './wording.js';

type AdRequest = Omit<AdChange, 'kind' | 'campaignId'>;

interface LiveAds extends Live {
  readonly ads: readonly Ad[];
  /** Of the whole account. Not read again before sending, since only a warning and the risk rest on them. */
  readonly landingUrls?: readonly string[];
}

/** Platforms tidy spaces and may reorder texts, so neither tells two ads apart. */
const textsOf = ({ headlines, descriptions }: Pick<Ad, 'headlines' | 'descriptions'>): string =>
  digestOf(
    [headlines, descriptions].map((texts) =>
      texts.map((text) => text.normalize().trim().replace(/\s+/g, ' ')).sort(),
    ),
  );

/** After a lost reply, finding the ad proves that it landed only if no twin was there before. */
function checkNoTwin(ads: readonly Ad[], request: AdRequest): Refusal | undefined {
  const [texts, url] = [textsOf(request), normalUrl(request.url)];
  const twin = ads.find(
    (ad) =>
      ad.groupId === request.groupId &&
      ad.urls.map(normalUrl).includes(url) &&
      textsOf(ad) === texts,
  );
  if (!twin) return undefined;
  const message = `The group already has an ad with these texts and this URL (adId ${twin.id}, ${twin.status}). Use that one, or change the text.`;
  return new Refusal(409, 'duplicate_ad', message);
}

export function proposeAd(live: LiveAds, request: AdRequest): Proposal<Plan> | Refusal {
  const { account, campaign, landingUrls } = live;
  const { groupId, headlines, descriptions, url } = request;
  const group = checkAction(campaign, 'create_ad') ?? findGroup(live.groups, groupId);
  if (group instanceof Refusal) return group;
  const refusal =
    refusalIf(whyStatusForbids('group', group.status, 'create_ad')) ??
    checkNoTwin(live.ads, request);
  if (refusal) return refusal;

  const subject = subjectOf('group', group);
  const budgets = budgetsOfGroup(campaign, group);
  const newDomain = landingUrls && checkDomain(url, landingUrls);
  const content = { headline: headlines, description: descriptions, url: [url] };
  return toProposal(live, {
    plan: {
      change: { kind: 'ad', campaignId: campaign.id, groupId, headlines, descriptions, url },
    },
    summary: `Create an ad in "${subject.name}" of "${subjectOf('campaign', campaign).name}", leading to ${new URL(url).hostname}`,
    within: [subject],
    changes: Object.entries(content).flatMap(([field, texts]) =>
      texts.map((after) => ({ field, subject, before: null, after })),
    ),
    // Not the ad's content, which an edit may change.
    targets: [`${account.id}/groups/${groupId}/ads`],
    restsOn: { budgets: budgetFacts(budgets) },
    budgets,
    exposureMicros: dailyMicros(budgets),
    worstCase: worstCaseOfAll(budgets),
    allowable: false,
    warnings: [...(newDomain?.warnings ?? []), ...idleWarnings(live, group)],
    risks: newDomain?.risks,
  });
}
