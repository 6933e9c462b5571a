import { z } from 'zod';
import {
  eachItem,
  Failure,
  finder,
  flagField,
  longField,
  type Method,
  noteWrite,
  notice,
  parseParams,
  requireUnarchived,
  selectedIds,
} from './protocol.js';
import { type Ad, type Group, groupsIn, listed, partsIn } from './world.js';

const MAX_TITLE = 56;

const itemSchema = z.strictObject({
  AdGroupId: longField,
  ResponsiveAd: z
    .strictObject({
      Titles: z.array(z.string()).min(1),
      Texts: z.array(z.string()).min(1),
      Href: z.string().optional(),
    })
    .optional(),
  TextAd: z
    .strictObject({
      Title: z.string(),
      Title2: z.string().optional(),
      Text: z.string(),
      Href: z.string().optional(),
      Mobile: flagField,
    })
    .optional(),
});

type Content = Pick<Ad, 'type' | 'titles' | 'texts'> & { readonly href?: string };

function checkText(text: string, most: number, longestWord: number, freeMarks: number): void {
  const marks = freeMarks && text.length - text.replaceAll(/[!,.;:"]/g, '').length;
  if (marks > freeMarks || text.length - marks > most)
    throw new Failure(5001, `A text may have ${most} characters.`);
  if (/[\p{Cc}\p{Emoji_Presentation}]/u.test(text))
    throw new Failure(5002, 'A text has a forbidden character.');
  if (new RegExp(` ,|[\\p{L}\\d]{${longestWord + 1}}`, 'u').test(text)) {
    throw new Failure(5006, 'A word is too long, or a space comes before a comma.');
  }
}

/** In a unified campaign a text ad becomes a responsive one, and its titles are joined if they fit. */
function contentOf(
  { ResponsiveAd, TextAd }: z.infer<typeof itemSchema>,
  isUnified: boolean,
): Content {
  if (ResponsiveAd && !TextAd && isUnified) {
    const { Titles: titles, Texts: texts, Href: href } = ResponsiveAd;
    if (titles.length > 7 || texts.length > 3)
      throw new Failure(7001, 'An ad has at most 7 titles and 3 texts.');
    for (const title of titles) checkText(title, MAX_TITLE, 22, 0);
    return { type: 'RESPONSIVE_AD', titles, texts, href };
  }
  if (!TextAd || ResponsiveAd) throw new Failure(6000, "The ad's type does not fit the group.");
  const { Title, Title2, Text, Href: href } = TextAd;
  checkText(Title, MAX_TITLE, 22, 0);
  checkText(Title2 ?? '', 30, 22, 15);
  const titles = Title2 ? [Title, Title2] : [Title];
  if (!isUnified) return { type: 'TEXT_AD', titles, texts: [Text], href };
  const joined = titles.join('. ');
  return {
    type: 'RESPONSIVE_AD',
    titles: [joined.length <= MAX_TITLE ? joined : Title],
    texts: [Text],
    href,
  };
}

function checkRoom({ ads }: Group, type: Ad['type']): void {
  const alike = ads.filter((ad) => ad.type === type);
  if (ads.length >= 50 || (type === 'RESPONSIVE_AD' && alike.length >= 3)) {
    throw new Failure(7001, 'The group holds as many ads as it may.');
  }
}

const add: Method = {
  points: [20, 20],
  effect: 'write',
  run(call) {
    const { Ads } = parseParams(z.strictObject({ Ads: z.array(itemSchema).min(1) }), call.params);
    const find = finder(groupsIn(listed([call.client])), ({ group }) => group.id);
    const AddResults = eachItem(Ads, 1_000, (item) => {
      const { campaign, group } = find(item.AdGroupId);
      requireUnarchived(campaign);
      const { href, ...content } = contentOf(item, campaign.type === 'UNIFIED_CAMPAIGN');
      for (const text of content.texts) checkText(text, 81, 23, 15);
      if (href === undefined) throw new Failure(6000, 'The ad needs a link.');
      if (href.length > 1_024) throw new Failure(5001, 'A link may have 1024 characters.');
      if (!/^https?:\/\/[^/]+\./.test(href))
        throw new Failure(5005, 'A link needs a scheme and a domain.');
      checkRoom(group, content.type);
      const Id = ++call.world.lastAdId;
      group.ads.push({ id: Id, href, ...content, isSuspended: false, review: 'DRAFT' });
      noteWrite(call, 'ads', 'create_ad', Id);
      const isConverted = item.TextAd && content.type === 'RESPONSIVE_AD';
      return {
        Id,
        Warnings: isConverted ? [notice(10165, 'A responsive ad was made instead.')] : undefined,
      };
    });
    return { AddResults };
  },
};

const moderate: Method = {
  points: [15, 0],
  effect: 'submit',
  run({ client, params }) {
    const find = finder(
      partsIn(listed([client]), ({ ads }) => ads),
      ({ item }) => item.id,
    );
    const ModerateResults = eachItem(selectedIds(params), 10_000, (Id) => {
      const { campaign, item } = find(Id);
      requireUnarchived(campaign);
      if (item.review !== 'DRAFT') throw new Failure(8300, 'The ad is not a draft.');
      item.review = 'MODERATION';
      return { Id };
    });
    return { ModerateResults };
  },
};

export const NEW_ADS: Readonly<Record<string, Method>> = {
  'ads.add': add,
  'ads.moderate': moderate,
};
