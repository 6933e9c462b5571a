import { type Approval, shareOf, subjectOf } from '../approval';
import { useFactWords } from './words';

const MAX_PLACES_NAMED = 3;

interface Headline {
  /** "Raise the budget" */
  readonly action: string;
  /** The campaign, if there is one. */
  readonly name: string | undefined;
  /** What holds it, outermost first: the platform and the account. */
  readonly place: string;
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
  if (preview.net) {
    const places = preview.subjects.filter(({ kind }) => kind === 'account' || kind === 'upstream');
    const names = places.slice(0, MAX_PLACES_NAMED).map(({ name }) => name);
    const more = places.length > names.length ? [`+${places.length - names.length}`] : [];
    const action = words.plan((args.items as unknown[]).length);
    return { action, name: undefined, place: [...names, ...more].join(' · '), part: '' };
  }
  const upstream = subjectOf(preview, 'upstream');
  if (upstream) return { action: tool, name: undefined, place: upstream.name, part: '' };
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
    place: names.slice(0, at).join(' · '),
    part: names.slice(at + 1).join(' · '),
  };
}
