import { type Approval, isUpstreamCall, shareOf, subjectOf } from '../approval';
import { type Place, usePlace } from './place';
import { useFactWords } from './words';

interface Headline extends Place {
  /** "Raise the budget" */
  readonly action: string;
  /** The campaign, if there is one. */
  readonly name: string | undefined;
  /** What in it changes, such as an ad group. */
  readonly part: string;
}

/** What a request is about, from the server's facts alone. */
export function useHeadline({
  tool,
  args,
  preview,
}: Pick<Approval, 'tool' | 'args' | 'preview'>): Headline {
  const words = useFactWords();
  const place = usePlace(preview.subjects);
  if (preview.net || isUpstreamCall({ preview })) {
    const action = preview.net ? words.plan((args.items as unknown[]).length) : tool;
    return { ...place, action, name: undefined, part: '' };
  }
  const [change] = preview.changes;
  const actions: Record<string, string | undefined> = {
    adjust_budget: change && (shareOf(change) ?? 1) > 0 ? words.raiseBudget : words.cutBudget,
    adjust_bid: words.changeBids(preview.changes.length),
    manage_campaign: words.actions[args.action as string],
    create_ad: words.createAd,
    add_negative_keywords: words.addNegatives(preview.changes.length),
    remove_negative_keywords: words.removeNegatives(preview.changes.length),
  };
  const campaign = subjectOf(preview, 'campaign');
  const names = preview.subjects.map(({ name }) => name);
  const at = campaign ? preview.subjects.indexOf(campaign) : names.length;
  return {
    action: actions[tool] ?? preview.summary,
    name: campaign?.name,
    ...place,
    part: names.slice(at + 1).join(' · '),
  };
}
