import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import type { Plan } from '../proposals/proposal.js';
import { proposeStatus } from '../proposals/propose-status.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields } from './fields.js';
import type { AccountOpener } from './open-campaign.js';

const input = z.strictObject({
  ...campaignFields,
  action: z
    .enum(['pause', 'resume', 'archive'])
    .describe('Google Ads has no archive: pause there instead.'),
});

export const manageCampaign = (opener: AccountOpener): WriteTool<z.infer<typeof input>, Plan> =>
  campaignWrite(opener, {
    name: 'manage_campaign',
    title: 'Pause, resume or archive a campaign',
    description:
      'Proposes to pause, resume or archive a campaign. get_campaign says which of these it accepts.',
    input,
    propose: (live, { action }) => Promise.resolve(proposeStatus(live, action)),
  });
