import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import type { Plan } from '../proposals/plan.js';
import { proposeStatus } from '../proposals/propose-status.js';
import { reverseStatus } from '../proposals/reverse.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, platformIdField } from './fields.js';
import { type AccountOpener, groupsFor } from './open-campaign.js';

const input = z
  .strictObject({
    ...campaignFields,
    action: z
      .enum(['pause', 'resume', 'archive'])
      .describe('Only a whole campaign can be archived, and not on Google Ads: pause instead.'),
    groupId: platformIdField
      .optional()
      .describe('Acts on this group, or on its keyword or ad, and not on the whole campaign.'),
    keywordId: platformIdField.optional().describe('A keyword of that group.'),
    adId: platformIdField.optional().describe('An ad of that group.'),
  })
  .refine(({ groupId, keywordId, adId }) => groupId !== undefined || !(keywordId ?? adId), {
    path: ['groupId'],
    error: 'is required with a keywordId or an adId',
  })
  .refine(({ keywordId, adId }) => !(keywordId && adId), {
    path: ['adId'],
    error: 'cannot be given together with a keywordId. Make one call for each',
  });

export const manageCampaign = (opener: AccountOpener): WriteTool<z.infer<typeof input>, Plan> =>
  campaignWrite(opener, {
    name: 'manage_campaign',
    title: 'Pause, resume or archive',
    description:
      'Proposes to pause, resume or archive a campaign, or to pause or resume one of its groups, ' +
      'keywords or ads. get_campaign says what the campaign accepts, and gives the ids.',
    input,
    price: 'write',
    partArgs: ['groupId', 'keywordId', 'adId'],
    reverse: reverseStatus,
    async propose(open, args) {
      const { client, campaign } = open;
      const { groupId, keywordId, adId } = args;
      const [groups, keywords, ads] = await Promise.all([
        groupsFor(open, groupId !== undefined),
        groupId && keywordId ? client.listKeywords(campaign.id, [groupId]) : [],
        adId ? client.listAds(campaign.id) : [],
      ]);
      return proposeStatus({ ...open, groups, keywords, ads }, args);
    },
  });
