import type { TrafficProfile } from './traffic.js';

/** How long ago the negative keywords that come with the sandbox were added. */
export const SEEDED_NEGATIVE_AGE_DAYS = 10;

/** A query around a product, its share of the group's clicks, and how well it converts beside them. */
type Shape = readonly [query: string, share: number, conversionFactor: number];

// The shares add up to less than one: platforms withhold rare queries. Each language has a wasted
// query and a converting one with a word in common, which a careless negative blocks together.
const SHAPES = {
  en: [
    ['buy *', 0.2, 1.7],
    ['* online', 0.12, 1.4],
    ['best * gift', 0.06, 1.5],
    ['* samples pack', 0.07, 1.8],
    ['* reviews', 0.05, 0.6],
    ['* diy', 0.08, 0],
    ['* wikipedia', 0.05, 0],
    ['* jobs', 0.04, 0],
    ['* samples giveaway', 0.04, 0],
    ['free *', 0.03, 0],
  ],
  ru: [
    ['купить *', 0.2, 1.7],
    ['* цена', 0.12, 1.4],
    ['* с бесплатной доставкой', 0.09, 1.8],
    ['* от производителя', 0.05, 1.5],
    ['* отзывы', 0.05, 0.6],
    ['* своими руками', 0.08, 0],
    ['* бу авито', 0.05, 0],
    ['* бесплатно', 0.04, 0],
    ['* фото', 0.04, 0],
    ['* реферат', 0.02, 0],
  ],
} as const satisfies Record<string, readonly Shape[]>;

export interface SearchTerm {
  readonly query: string;
  readonly traffic: TrafficProfile;
}

/** The queries behind the traffic of one product's keywords. */
export function searchTermsOf(
  product: string,
  served: readonly { readonly traffic?: TrafficProfile }[],
): SearchTerm[] {
  const profiles = served.flatMap(({ traffic }) => traffic ?? []);
  const [usual] = profiles;
  if (!usual) return [];
  const clicksPerDay = profiles.reduce((sum, profile) => sum + profile.clicksPerDay, 0);
  const shapes: readonly Shape[] = SHAPES[/[а-я]/i.test(product) ? 'ru' : 'en'];
  return shapes.map(([query, share, conversionFactor], at) => ({
    query: query.replace('*', () => product.toLowerCase()),
    traffic: {
      ...usual,
      seed: usual.seed ^ ((at + 1) << 24),
      clicksPerDay: clicksPerDay * share,
      conversionRate: usual.conversionRate * conversionFactor,
    },
  }));
}
