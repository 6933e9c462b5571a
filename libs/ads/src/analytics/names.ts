import { groupBy, Refusal } from '#libs/kernel';
import type { AccountSource } from './account-source.js';
import type { Ids, Level } from './breakdown.rules.js';
import { eachInTime } from './in-time.js';

interface Nameless {
  readonly source: AccountSource;
  readonly ids: Ids;
}

type Labels = (ids: Ids) => object;

const label = (name: string | undefined, thing?: { status: string }): object => ({
  name: name ?? null,
  status: thing?.status ?? null,
});

async function readLabels({ source, ids }: Nameless, level: Level): Promise<Labels> {
  const { campaignId } = ids;
  if (campaignId === undefined) return () => ({ name: source.account.name });
  const campaign = (await source.campaigns()).get(campaignId);
  if (level === 'campaign') return () => label(campaign?.name, campaign);
  const campaignName = campaign?.name ?? null;
  if (level === 'group') {
    const groups = await source.groups(campaignId);
    return ({ groupId }) => {
      const group = groups.find(({ id }) => id === groupId);
      return { ...label(group?.name, group), campaignName };
    };
  }
  const keywords = await source.keywords(campaignId);
  return ({ groupId, keywordId }) => {
    const keyword = keywords.find((each) => each.id === keywordId && each.groupId === groupId);
    return { ...label(keyword?.text, keyword), campaignName };
  };
}

export const namesNote = (failure?: Refusal): string | false =>
  failure !== undefined && `Some names could not be read. ${failure.message}`;

const campaignOf = ({ source, ids }: Nameless): string => `${source.account.id} ${ids.campaignId}`;

/**
 * Looks up the names and statuses of one page, since groups and keywords cost a request for each
 * campaign. The figures stand without them, so a failure leaves them null.
 */
export async function namesFor(
  page: readonly Nameless[],
  level: Level,
  timeUp: AbortSignal,
): Promise<{ of(entry: Nameless): object; failure?: Refusal }> {
  const campaigns = [...groupBy(page, campaignOf).values()].map(([first]) => first);
  const outcomes = await eachInTime(campaigns, timeUp, (entry) => readLabels(entry, level));
  const found = new Map(outcomes.map(({ item, outcome }) => [campaignOf(item), outcome]));
  return {
    of(entry) {
      const labels = found.get(campaignOf(entry));
      return typeof labels === 'function' ? labels(entry.ids) : label(undefined);
    },
    failure: [...found.values()].find((outcome) => outcome instanceof Refusal),
  };
}
