import { z } from 'zod';
import { negativesField, replaceNegatives } from './negatives.js';
import {
  type Code,
  eachItem,
  Failure,
  finder,
  longField,
  type Method,
  noteWrite,
  notice,
  parseParams,
  requireUnarchived,
  selectedIds,
} from './protocol.js';
import {
  checkAmount,
  budgetOf,
  editStrategy,
  strategyEditShape,
  touchesBudget,
} from './strategies.js';
import { typeOf, WRAPPERS } from './views.js';
import {
  type Ad,
  type Campaign,
  type Group,
  groupsIn,
  type Keyword,
  LIMITS,
  listed,
  partsIn,
  type Placed,
} from './world.js';

const MAX_IDS = 1_000;
const VERBS = {
  suspend: { resultKey: 'SuspendResults', operation: 'pause', already: 10020 },
  resume: { resultKey: 'ResumeResults', operation: 'resume', already: 10021 },
  archive: { resultKey: 'ArchiveResults', operation: 'archive', already: 10022 },
  unarchive: { resultKey: 'UnarchiveResults', operation: 'unarchive', already: 10023 },
} as const satisfies Record<string, { resultKey: string; operation: string; already: Code }>;

type Verb = keyof typeof VERBS;

/** `change` gives false where the object was in that state already. */
function changeState<Found>(
  service: string,
  verb: Verb,
  find: (campaigns: Campaign[]) => (id: bigint) => Found,
  change: (found: Found) => boolean,
): [string, Method] {
  const { resultKey, operation, already } = VERBS[verb];
  const method: Method = {
    points: service === 'campaigns' ? [10, 5] : [15, 0],
    effect: 'write',
    run(call) {
      const byId = find(listed([call.client]));
      const results = eachItem(selectedIds(call.params), MAX_IDS, (Id) => {
        const hasChanged = change(byId(Id));
        // A repeat is listed too, or the list could not show that a write was sent twice.
        noteWrite(call, service, operation, Id);
        return { Id, Warnings: hasChanged ? undefined : [notice(already)] };
      });
      return { [resultKey]: results };
    },
  };
  return [`${service}.${verb}`, method];
}

function stopAfter(campaign: Campaign, verb: Verb): Campaign['stop'] {
  const { stop, review, funds } = campaign;
  if (verb === 'unarchive') return stop && 'SUSPENDED';
  if (verb === 'archive') {
    if (review === 'DRAFT') throw new Failure(8303, 'The campaign is a draft.');
    if (!stop) throw new Failure(8303, 'The campaign must be stopped first.');
    if (funds) throw new Failure(8303, 'The campaign has funds.');
    return 'ARCHIVED';
  }
  requireUnarchived(campaign);
  if (review === 'DRAFT') throw new Failure(8300, 'The campaign is a draft.');
  return verb === 'suspend' ? 'SUSPENDED' : undefined;
}

const findCampaign = (campaigns: Campaign[]): ((id: bigint) => Campaign) =>
  finder(campaigns, ({ id }) => id);

const campaignStates = (Object.keys(VERBS) as Verb[]).map((verb) =>
  changeState('campaigns', verb, findCampaign, (campaign) => {
    const before = campaign.stop;
    campaign.stop = stopAfter(campaign, verb);
    return campaign.stop !== before;
  }),
);

const partStates = (['keywords', 'ads'] as const).flatMap((service) =>
  (['suspend', 'resume'] as const).map((verb) =>
    changeState(
      service,
      verb,
      (campaigns) =>
        finder(
          partsIn<Keyword | Ad>(campaigns, (group: Group) => group[service]),
          ({ item }) => item.id,
        ),
      ({ campaign, item }) => {
        requireUnarchived(campaign);
        if ('review' in item && item.review === 'DRAFT')
          throw new Failure(8300, 'The ad is a draft.');
        const before = item.isSuspended;
        item.isSuspended = verb === 'suspend';
        return item.isSuspended !== before;
      },
    ),
  ),
);

const updateSchema = z.strictObject({
  Campaigns: z
    .array(
      z.strictObject({
        Id: longField,
        NegativeKeywords: negativesField.optional(),
        ...strategyEditShape,
      }),
    )
    .min(1),
});

const updateCampaigns: Method = {
  points: [10, 3],
  effect: 'write',
  run(call) {
    const find = findCampaign(listed([call.client]));
    const UpdateResults = eachItem(
      parseParams(updateSchema, call.params).Campaigns,
      10,
      ({ Id, NegativeKeywords, ...wrappers }) => {
        const campaign = find(Id);
        requireUnarchived(campaign);
        if (NegativeKeywords !== undefined) {
          campaign.negatives = replaceNegatives(campaign.negatives, NegativeKeywords, 20_000);
          noteWrite(call, 'campaigns', 'set_negatives', Id);
          if (Object.keys(wrappers).length === 0) return { Id };
        }
        const [[wrapper, edit] = [], ...others] = Object.entries(wrappers);
        if (!edit || others.length > 0 || wrapper !== WRAPPERS[typeOf(campaign, call.version)]) {
          throw new Failure(4000, "The parameters do not fit the campaign's type.");
        }
        if (campaign.portfolioId)
          throw new Failure(6000, 'The campaign follows a portfolio strategy.');
        campaign.strategy = editStrategy(campaign.strategy, edit.BiddingStrategy);
        if (touchesBudget(edit.BiddingStrategy)) {
          noteWrite(call, 'campaigns', 'set_budget', Id, budgetOf(campaign.strategy));
        } else noteWrite(call, 'campaigns', 'set_bid', Id);
        return { Id };
      },
    );
    return { UpdateResults };
  },
};

const groupUpdateSchema = z.strictObject({
  AdGroups: z.array(z.strictObject({ Id: longField, NegativeKeywords: negativesField })).min(1),
});

const updateGroups: Method = {
  points: [20, 20],
  effect: 'write',
  run(call) {
    const find = finder(groupsIn(listed([call.client])), ({ group }) => group.id);
    const { AdGroups } = parseParams(groupUpdateSchema, call.params);
    const UpdateResults = eachItem(AdGroups, MAX_IDS, ({ Id, NegativeKeywords }) => {
      const { campaign, group } = find(Id);
      requireUnarchived(campaign);
      group.negatives = replaceNegatives(group.negatives, NegativeKeywords, 4_096);
      noteWrite(call, 'adgroups', 'set_negatives', Id);
      return { Id };
    });
    return { UpdateResults };
  },
};

const bidSchema = z
  .strictObject({
    KeywordId: longField,
    AdGroupId: longField,
    CampaignId: longField,
    SearchBid: longField,
    NetworkBid: longField,
  })
  .partial();

const BID_OWNERS = {
  KeywordId: ({ item }: Placed<Keyword>) => item.id,
  AdGroupId: ({ group }: Placed<Keyword>) => group.id,
  CampaignId: ({ campaign }: Placed<Keyword>) => campaign.id,
};

/** Gives whether a bid was left out, since its side is off or automatic. */
function setBid(
  { campaign, item }: Placed<Keyword>,
  { SearchBid, NetworkBid }: z.infer<typeof bidSchema>,
): boolean {
  requireUnarchived(campaign);
  for (const micros of [SearchBid, NetworkBid])
    checkAmount('A bid', micros, LIMITS.MinimumBid, LIMITS.MaximumBid);
  const search = campaign.strategy.Search.type === 'HIGHEST_POSITION' ? SearchBid : undefined;
  const network = campaign.strategy.Network.type === 'MAXIMUM_COVERAGE' ? NetworkBid : undefined;
  if (!search && !network) throw new Failure(9601, "The campaign's strategy takes no such bid.");
  item.searchBid = search ?? item.searchBid;
  item.networkBid = network ?? item.networkBid;
  if (search) item.bidIsAuto &&= false;
  return search !== SearchBid || network !== NetworkBid;
}

const setBids: Method = {
  points: [25, 0],
  effect: 'write',
  run(call) {
    const { KeywordBids } = parseParams(
      z.strictObject({ KeywordBids: z.array(bidSchema).min(1) }),
      call.params,
    );
    const [key, ...others] = (Object.keys(BID_OWNERS) as (keyof typeof BID_OWNERS)[]).filter(
      (name) => KeywordBids.some((bid) => name in bid),
    );
    if (!key || others.length > 0)
      throw new Failure(4005, 'Name keywords, groups or campaigns, and only one kind.');
    const keywords = partsIn(listed([call.client]), (group) => group.keywords);
    const SetResults = eachItem(KeywordBids, 10_000, (bid) => {
      const beneath = keywords.filter((keyword) => BID_OWNERS[key](keyword) === bid[key]);
      if (beneath.length === 0) throw new Failure(8800, `There is no object ${bid[key]}.`);
      const leftOut = beneath.map((keyword) => setBid(keyword, bid)).includes(true);
      for (const { item } of beneath) noteWrite(call, 'keywords', 'set_bid', item.id);
      return { [key]: bid[key], Warnings: leftOut ? [notice(10160)] : undefined };
    });
    return { SetResults };
  },
};

export const EDITS: Readonly<Record<string, Method>> = {
  ...Object.fromEntries([...campaignStates, ...partStates]),
  'campaigns.update': updateCampaigns,
  'adgroups.update': updateGroups,
  'keywordbids.set': setBids,
};
