import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import { landingUrlSchema } from '../proposals/landing-page.js';
import type { Plan } from '../proposals/plan.js';
import { proposeAd } from '../proposals/propose-ad.js';
import { reverseAd } from '../proposals/reverse.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, platformIdField } from './fields.js';
import type { AccountOpener } from './open-campaign.js';

// The approver must see the text as it will run. Emoji and some scripts need the two joiners.
const HIDDEN_CHARACTER = /(?!\u200C|\u200D)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

/** These bounds hold everywhere. Each platform's own are narrower, and are checked at preview. */
const texts = (maxCount: number, maxLength: number): z.ZodType<string[]> =>
  z
    .array(
      z
        .string()
        .trim()
        .min(1)
        .max(maxLength)
        .refine(
          (text) => !HIDDEN_CHARACTER.test(text),
          'must be one line, with no control or invisible characters',
        ),
    )
    .min(1)
    .max(maxCount);

const input = z.strictObject({
  ...campaignFields,
  groupId: platformIdField.describe('The group that gets the ad, from get_campaign.'),
  headlines: texts(15, 200).describe(
    'Google Ads: 3 to 15, of up to 30 characters. Yandex Direct: 1 to 7, of up to 56. ' +
      "VK Ads: one, of up to 40 or as the group's ads allow.",
  ),
  descriptions: texts(4, 2_000).describe(
    'Google Ads: 2 to 4, of up to 90 characters. Yandex Direct: 1 to 3, of up to 81. ' +
      "VK Ads: one, of up to 90 or as the group's ads allow.",
  ),
  url: landingUrlSchema.describe('The landing page, starting with https:// or http://.'),
});

export const createAd = (opener: AccountOpener): WriteTool<z.infer<typeof input>, Plan> =>
  campaignWrite(opener, {
    name: 'create_ad',
    title: 'Create an ad',
    description:
      'Proposes a text ad in an existing group. It starts to serve once the platform has reviewed ' +
      'it. A person always decides, and an ad that the group already has is refused.',
    input,
    price: 'create',
    partArgs: ['groupId'],
    reverse: reverseAd,
    async propose(open, args, approved) {
      const { client, campaign } = open;
      const [groups, ads, landingUrls] = await Promise.all([
        client.listGroups(campaign.id),
        client.listAds(campaign.id),
        approved ? undefined : client.listLandingUrls(),
      ]);
      return proposeAd({ ...open, groups, ads, landingUrls }, args);
    },
  });
