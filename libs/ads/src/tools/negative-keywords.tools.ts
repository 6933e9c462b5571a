import { z } from 'zod';
import type { Recheck, WriteTool } from '#libs/gate';
import { type Clock, orThrow, RefusalError, todayIn } from '#libs/kernel';
import { datesOf } from '../analytics/days.rules.js';
import { impactOf, LOOK_BACK_DAYS, type Reach } from '../negatives/impact.rules.js';
import { proposeNegatives, selectPhrases } from '../negatives/propose-negatives.js';
import { phrasesField } from '../negatives/typed-phrases.js';
import type { NegativesChange } from '../port/change.js';
import { hasNoSearchTerms, MATCH_TYPES } from '../port/negatives.js';
import { checkAction, findGroup } from '../proposals/checks.js';
import type { Plan } from '../proposals/plan.js';
import { reverseNegatives } from '../proposals/reverse.js';
import { dialectOf, titleOf } from '../registry.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, platformIdField } from './fields.js';
import type { AccountOpener, OpenCampaign } from './open-campaign.js';

const input = z.strictObject({
  ...campaignFields,
  groupId: platformIdField
    .optional()
    .describe("A group id from get_campaign. Without it, the campaign's own list changes."),
  phrases: phrasesField.describe(
    'One phrase in each. The platform\'s own marks work: "phrase" and [exact] on Google Ads; ' +
      '"only these words", [this order], !form and +stopword on Yandex Direct.',
  ),
  matchType: z
    .enum(MATCH_TYPES)
    .optional()
    .describe(
      'For phrases without quotes or brackets. broad, the default: a query with all the words. ' +
        'phrase: with them in a row. exact: with no other word.',
    ),
});

type Args = z.infer<typeof input>;

async function readReach(open: OpenCampaign, clock: Clock, groupId?: string): Promise<Reach> {
  const { account, campaign, client } = open;
  const today = todayIn(account.timeZone, clock.nowMs());
  const [{ rows }, keywords, groups] = await Promise.all([
    client.readMetrics({
      level: 'term',
      ...datesOf({ first: today - LOOK_BACK_DAYS + 1, last: today }),
      campaignIds: [campaign.id],
      goalIds: account.goalIds,
    }),
    client.listKeywords(campaign.id, groupId === undefined ? undefined : [groupId]),
    client.listGroups(campaign.id),
  ]);
  const running = new Set(groups.filter(({ status }) => status === 'active').map(({ id }) => id));
  return {
    terms: rows.filter((row) => groupId === undefined || row.groupId === groupId),
    activeKeywords: keywords.filter(
      (each) => each.status === 'active' && running.has(each.groupId),
    ),
    countsConversions: rows.some(({ conversions }) => conversions !== null),
  };
}

async function propose(
  open: OpenCampaign,
  action: NegativesChange['action'],
  args: Args,
  reachOf?: () => Promise<Reach>,
): Promise<Recheck<Plan>> {
  const { account, campaign, client } = open;
  const { groupId } = args;
  const dialect = dialectOf(account.platform);
  if (!dialect) throw new RefusalError(hasNoSearchTerms(titleOf(account.platform)));
  orThrow(checkAction(campaign, 'negatives'));
  const [groups, negatives] = await Promise.all([
    groupId === undefined ? [] : client.listGroups(campaign.id),
    client.listNegatives([campaign.id]),
  ]);
  const group = groupId === undefined ? undefined : orThrow(findGroup(groups, groupId));
  const listed = negatives.filter((each) => each.groupId === groupId).map(({ text }) => text);
  const selection = orThrow(selectPhrases(dialect, listed, action, args));
  const phrases = selection.rows.map(({ text }) => text);
  const impact = reachOf && impactOf(dialect, phrases, await reachOf(), account.currency);
  return proposeNegatives({ ...open, groups, group }, action, selection, impact);
}

export const addNegativeKeywords = (opener: AccountOpener, clock: Clock): WriteTool<Args, Plan> =>
  campaignWrite(opener, {
    name: 'add_negative_keywords',
    title: 'Add negative keywords',
    description:
      'Proposes up to 500 negative keywords for one Google Ads or Yandex Direct campaign or group, ' +
      'to stop wasted queries from get_search_terms. It always waits for a person. Phrases that are ' +
      'already there are left out. Yandex blocks every form of a word, and Google only the form ' +
      "given, so add plurals there. The preview's warnings name the converting queries and active " +
      'keywords that would be blocked: if there are any, cancel it and propose narrower phrases.',
    input,
    price: 'write',
    partArgs: ['groupId'],
    reverse: reverseNegatives,
    // Just before sending no report is read: it can take minutes, and only warnings rest on it.
    propose: (open, args, approved) =>
      propose(open, 'add', args, approved ? undefined : () => readReach(open, clock, args.groupId)),
  });

export const removeNegativeKeywords = (opener: AccountOpener): WriteTool<Args, Plan> =>
  campaignWrite(opener, {
    name: 'remove_negative_keywords',
    title: 'Remove negative keywords',
    description:
      'Proposes to take negative keywords off the list of one campaign or group, so that their ' +
      'queries can spend again. Write them as blockedBy in get_search_terms does. It always waits ' +
      'for a person.',
    input,
    price: 'write',
    partArgs: ['groupId'],
    reverse: reverseNegatives,
    propose: (open, args) => propose(open, 'remove', args),
  });
