import { z } from 'zod';
import { type Call, Failure, flagField, longField, type Method, parseParams } from './protocol.js';
import { adView, campaignView, clientView, groupView, keywordView, type View } from './views.js';
import { groupsIn, LIMITS, listed, partsIn } from './world.js';

const MAX_PAGE = 10_000n;

interface Criterion {
  /** The field of the view that it narrows. */
  readonly field: string;
  readonly schema: z.ZodType<readonly unknown[]>;
  readonly most?: number;
}

interface Listing {
  readonly resultKey: string;
  readonly points: Method['points'];
  /** The names that each list of fields may hold. `TextAd` is for `TextAdFieldNames`, and '' for `FieldNames`. */
  readonly fields: Readonly<Record<string, string>>;
  readonly criteria: Readonly<Record<string, Criterion>>;
  readonly needsIds?: boolean;
  views(call: Call, request: { readonly byIds: boolean; readonly asks: readonly string[] }): View[];
}

const ids = (field: string, most: number): Criterion => ({
  field,
  most,
  schema: z.array(longField),
});
const among = (field: string, values: string): Criterion => ({
  field,
  schema: z.array(z.enum(values.split(' '))),
});

const pick = (view: View, names: readonly string[]): View =>
  Object.fromEntries(names.map((name) => [name, view[name]]));

const shapeOf = <Value, Schema>(
  record: Readonly<Record<string, Value>>,
  toEntry: (name: string, value: Value) => [string, Schema],
): Record<string, Schema> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => toEntry(name, value)));

const commonSchema = z.looseObject({
  SelectionCriteria: z.unknown().optional(),
  Page: z.strictObject({ Limit: longField.optional(), Offset: longField.optional() }).optional(),
});

function get(listing: Listing): Method {
  const selectionSchema = z.strictObject(
    shapeOf(listing.criteria, (name, { schema }) => [name, schema.optional()]),
  );
  const listsSchema = z.strictObject(
    shapeOf(listing.fields, (part, names) => {
      const list = z.array(z.enum(names.split(' '))).min(1);
      return [`${part}FieldNames`, part ? list.optional() : list];
    }),
  );
  return {
    points: listing.points,
    effect: 'read',
    run(call) {
      const { SelectionCriteria = {}, Page, ...lists } = parseParams(commonSchema, call.params);
      const { FieldNames = [], ...partLists } = parseParams(listsSchema, lists);
      const selection = parseParams(selectionSchema, SelectionCriteria);
      if (listing.needsIds && !Object.keys(selection).some((name) => name.endsWith('Ids'))) {
        throw new Failure(4001, 'Ids, or the ids of campaigns or groups, must be given.');
      }
      let views = listing.views(call, { byIds: 'Ids' in selection, asks: Object.keys(partLists) });
      for (const [name, { field, most = Infinity }] of Object.entries(listing.criteria)) {
        const values = selection[name];
        if (!values) continue;
        if (values.length === 0 || values.length > most) {
          throw new Failure(4001, `${name} must hold 1 to ${most} values.`);
        }
        const wanted = new Set(values);
        views = views.filter((view) => wanted.has(view[field]));
      }

      const { Limit = MAX_PAGE, Offset = 0n } = Page ?? {};
      if (Limit < 1n || Limit > MAX_PAGE || Offset < 0n) {
        throw new Failure(4002, `Limit must be 1 to ${MAX_PAGE}, and Offset at least 0.`);
      }
      const end = Number(Offset) + Math.min(Number(Limit), call.pageRows ?? Infinity);
      const items = views.slice(Number(Offset), end).map((view) => ({
        ...pick(view, FieldNames),
        ...shapeOf(partLists, (list, names = []) => {
          const part = list.replace('FieldNames', '');
          return [part, view[part] && pick(view[part] as View, names)];
        }),
      }));
      if (items.length === 0) return {};
      return { [listing.resultKey]: items, LimitedBy: end < views.length ? end : undefined };
    },
  };
}

const STRATEGY_FIELDS = 'BiddingStrategy PackageBiddingStrategy';
const CLIENT_FIELDS = { '': 'ClientId Login ClientInfo Currency Type VatRate Archived Grants' };
const IN_CAMPAIGN = { Ids: ids('Id', 10_000), CampaignIds: ids('CampaignId', 10) };
const IN_GROUP = { ...IN_CAMPAIGN, AdGroupIds: ids('AdGroupId', 1_000) };

export const LISTINGS: Readonly<Record<string, Method>> = {
  'campaigns.get': get({
    resultKey: 'Campaigns',
    points: [10, 1],
    fields: {
      '': 'Id Name Type State Status StatusPayment StatusClarification Currency TimeZone Funds NegativeKeywords',
      UnifiedCampaign: STRATEGY_FIELDS,
      TextCampaign: STRATEGY_FIELDS,
    },
    criteria: {
      Ids: ids('Id', 1_000),
      Types: among('Type', 'UNIFIED_CAMPAIGN TEXT_CAMPAIGN CPM_BANNER_CAMPAIGN'),
      States: among('State', 'ON OFF SUSPENDED ENDED ARCHIVED CONVERTED'),
      Statuses: among('Status', 'DRAFT MODERATION ACCEPTED REJECTED'),
    },
    // By its id, an agency gets a campaign of any of its clients, whichever `Client-Login` names.
    views: ({ world, client, version }, { byIds }) =>
      listed(byIds && !world.own ? world.clients : [client]).map((each) =>
        campaignView(each, version),
      ),
  }),
  'adgroups.get': get({
    resultKey: 'AdGroups',
    points: [15, 1],
    fields: { '': 'Id CampaignId Name Type Status ServingStatus RegionIds NegativeKeywords' },
    criteria: IN_CAMPAIGN,
    needsIds: true,
    views: ({ client }) => groupsIn(listed([client])).map(groupView),
  }),
  'keywords.get': get({
    resultKey: 'Keywords',
    points: [15, 0],
    fields: {
      '': 'Id Keyword AdGroupId CampaignId State Status Bid ContextBid AutotargetingSearchBidIsAuto',
    },
    criteria: IN_GROUP,
    needsIds: true,
    views: ({ client }) => partsIn(listed([client]), ({ keywords }) => keywords).map(keywordView),
  }),
  'ads.get': get({
    resultKey: 'Ads',
    points: [15, 1],
    fields: {
      '': 'Id AdGroupId CampaignId Type State Status StatusClarification',
      ResponsiveAd: 'Titles Texts Href',
      TextAd: 'Title Title2 Text Href',
    },
    criteria: IN_GROUP,
    needsIds: true,
    views: ({ client }, { asks }) =>
      partsIn(listed([client]), ({ ads }) => ads).map((ad) =>
        adView(ad, asks.includes('ResponsiveAdFieldNames')),
      ),
  }),
  'clients.get': get({
    resultKey: 'Clients',
    points: [10, 0],
    fields: CLIENT_FIELDS,
    criteria: {},
    views: ({ world, client }) => [clientView(client, !world.own)],
  }),
  'agencyclients.get': get({
    resultKey: 'Clients',
    points: [10, 1],
    fields: CLIENT_FIELDS,
    criteria: {
      Logins: { field: 'Login', schema: z.array(z.string()) },
      Archived: { field: 'Archived', schema: flagField.transform((flag) => [flag]) },
    },
    views: ({ world }) => world.clients.map((client) => clientView(client, true)),
  }),
  'dictionaries.get': {
    points: [1, 0],
    effect: 'read',
    run({ params }) {
      parseParams(z.strictObject({ DictionaryNames: z.tuple([z.literal('Currencies')]) }), params);
      const Properties = Object.entries({ FullName: 'Russian rubles', ...LIMITS }).map(
        ([Name, value]) => ({ Name, Value: String(value) }),
      );
      return { Currencies: [{ Currency: 'RUB', Properties }] };
    },
  },
};
