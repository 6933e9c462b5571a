import { z } from 'zod';
import { inBatches } from '#libs/kernel';
import type { Query, VkApi } from './api.js';
import { ANY_STATUS, idSchema, isId, limitSchema } from './wire.js';

// Keeps a request's URL short.
const IDS_PER_FILTER = 200;

const optionalText = z.string().nullish();

const planSchema = z.object({
  id: idSchema,
  name: z.string(),
  status: z.string(),
  autobidding_mode: optionalText,
  budget_limit: limitSchema,
  budget_limit_day: limitSchema,
  max_price: limitSchema,
  date_end: optionalText,
  // Undocumented, so it is only ever shown, and may change shape without harm.
  vkads_status: z
    .object({ codes: z.array(z.string()) })
    .optional()
    .catch(undefined),
});

const groupSchema = planSchema.omit({ vkads_status: true }).extend({
  ad_plan_id: idSchema.nullish(),
  delivery: optionalText,
  package_priced_event_type: z.number().nullish(),
});

const byRole = <Value>(schema: z.ZodType<Value>): z.ZodType<Record<string, Value>> =>
  z
    .record(z.string(), schema)
    .nullish()
    .transform((roles) => roles ?? {});

const bannerSchema = z.object({
  id: idSchema,
  ad_group_id: idSchema,
  status: z.string(),
  moderation_status: z.string(),
  textblocks: byRole(z.object({ text: z.string() })),
  content: byRole(z.object({ id: idSchema })),
  urls: byRole(z.object({ id: idSchema, url: z.string() })),
});

export type VkPlan = z.infer<typeof planSchema>;
export type VkGroup = z.infer<typeof groupSchema>;
export type VkBanner = z.infer<typeof bannerSchema>;

type Fields<Item> = z.ZodType<Item> & { readonly shape: z.ZodRawShape };

/**
 * Asks for exactly the schema's fields, since even `status` is not sent by default, and always names
 * the statuses, since VK does not say which it lists otherwise.
 */
export function listObjects<Item extends { readonly id: string }>(
  api: VkApi,
  kind: 'ad_plans' | 'ad_groups' | 'banners',
  schema: Fields<Item>,
  filter: Query = {},
): Promise<Item[]> {
  const query = {
    fields: Object.keys(schema.shape).join(','),
    _status__in: ANY_STATUS,
    // Banners have no documented sorting.
    ...(kind !== 'banners' && { sorting: 'id' }),
    ...filter,
  };
  return api.list(`v2/${kind}`, query, schema).then((items) => {
    // One that is created between two pages can push another onto both.
    const unique = new Map(items.map((item) => [item.id, item]));
    return [...unique.values()].sort((left, right) => Number(left.id) - Number(right.id));
  });
}

/** Runs a list for each batch of the ids. Without any, there is nothing to ask. */
export async function listByIds<Item>(
  ids: readonly string[],
  list: (joinedIds: string) => Promise<Item[]>,
): Promise<Item[]> {
  const items: Item[][] = [];
  for (const batch of inBatches([...new Set(ids)].filter(isId), IDS_PER_FILTER)) {
    items.push(await list(batch.join(',')));
  }
  return items.flat();
}

export const listPlans = (api: VkApi): Promise<VkPlan[]> =>
  listObjects(api, 'ad_plans', planSchema);

export async function findPlan(api: VkApi, planId: string): Promise<VkPlan | undefined> {
  const plans = await listByIds([planId], (_id) =>
    listObjects(api, 'ad_plans', planSchema, { _id }),
  );
  return plans.find(({ id }) => id === planId);
}

/** The filter is undocumented, so its work is checked. */
export async function listGroups(api: VkApi, planId: string): Promise<VkGroup[]> {
  const groups = await listByIds([planId], (_ad_plan_id) =>
    listObjects(api, 'ad_groups', groupSchema, { _ad_plan_id }),
  );
  return groups.filter((group) => group.ad_plan_id === planId);
}

export const listBanners = (api: VkApi, groupIds: readonly string[]): Promise<VkBanner[]> =>
  listByIds(groupIds, (_ad_group_id__in) =>
    listObjects(api, 'banners', bannerSchema, { _ad_group_id__in }),
  );

export async function listLandingUrls(api: VkApi): Promise<string[]> {
  const banners = await listObjects(api, 'banners', bannerSchema.pick({ id: true, urls: true }), {
    _status__in: 'active,blocked',
  });
  return [...new Set(banners.flatMap(({ urls }) => Object.values(urls).map(({ url }) => url)))];
}
