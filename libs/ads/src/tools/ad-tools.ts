import { Inject, Injectable } from '@nestjs/common';
import { ExecutedWrites, type Tool } from '#libs/gate';
import { Connections } from '../connections/connections.js';
import { adjustBid } from './adjust-bid.tool.js';
import { adjustBudget } from './adjust-budget.tool.js';
import { createAd } from './create-ad.tool.js';
import { getAccountBalance } from './get-account-balance.tool.js';
import { getCampaign } from './get-campaign.tool.js';
import { listAccounts } from './list-accounts.tool.js';
import { listCampaigns } from './list-campaigns.tool.js';
import { listChanges } from './list-changes.tool.js';
import { manageCampaign } from './manage-campaign.tool.js';
import type { AccountOpener } from './open-campaign.js';

@Injectable()
export class AdTools {
  readonly tools: readonly Tool[];

  constructor(@Inject(Connections) opener: AccountOpener, executed: ExecutedWrites) {
    this.tools = [
      listAccounts,
      listCampaigns(opener),
      getCampaign(opener),
      getAccountBalance(opener),
      listChanges(executed),
      manageCampaign(opener),
      adjustBudget(opener),
      adjustBid(opener),
      createAd(opener),
    ];
  }
}
