import type { Proposal } from '#libs/gate';
import type { Refusal } from '#libs/kernel';
import { checkAction, noChange } from './checks.js';
import { dailyMicros } from './exposure.js';
import { campaignSubject, type Live, type Plan, toProposal } from './proposal.js';

const EFFECTS = {
  pause: { verb: 'Pause', status: 'paused' },
  resume: { verb: 'Resume', status: 'active' },
  archive: { verb: 'Archive', status: 'archived' },
} as const;

export function proposeStatus(live: Live, action: keyof typeof EFFECTS): Proposal<Plan> | Refusal {
  const { account, campaign } = live;
  const { verb, status } = EFFECTS[action];
  const refusal = checkAction(campaign, action);
  if (refusal) return refusal;
  if (campaign.status === status) return noChange(`The campaign is already ${status}`);

  return toProposal(live, {
    change: { kind: 'status', campaignId: campaign.id, status },
    summary: `${verb} the campaign "${campaign.name}"`,
    changes: [
      {
        field: 'status',
        subject: campaignSubject(campaign),
        before: campaign.status,
        after: status,
      },
    ],
    targets: [`${account.id}/campaigns/${campaign.id}/status`],
    before: { status: campaign.status },
    exposureMicros: dailyMicros(campaign.budget),
    budgetAfterMicros: action === 'resume' ? undefined : null,
    allowable: action === 'pause',
  });
}
