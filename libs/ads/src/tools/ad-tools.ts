import { Inject, Injectable } from '@nestjs/common';
import { ExecutedWrites, type Tool } from '#libs/gate';
import { Clock } from '#libs/kernel';
import { SharedRedis } from '#libs/redis';
import { analyticsTools } from '../analytics/analytics-tools.js';
import { ReportFiles } from '../analytics/report/report-files.js';
import { Surveyor } from '../analytics/surveyor.js';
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
import { addNegativeKeywords, removeNegativeKeywords } from './negative-keywords.tools.js';
import type { AccountOpener } from './open-campaign.js';
import { withUntil } from './temporary.js';

@Injectable()
export class AdTools {
  readonly tools: readonly Tool[];
  /** Whatever else reads metrics shares its cache. */
  readonly surveyor: Surveyor;

  constructor(
    @Inject(Connections) opener: AccountOpener,
    executed: ExecutedWrites,
    reports: ReportFiles,
    clock: Clock,
    redis: SharedRedis,
  ) {
    this.surveyor = new Surveyor(opener, clock, undefined, redis);
    this.tools = [
      listAccounts,
      listCampaigns(opener),
      getCampaign(opener),
      getAccountBalance(opener),
      ...analyticsTools(this.surveyor, reports),
      listChanges(executed),
      withUntil(manageCampaign(opener), clock),
      withUntil(adjustBudget(opener), clock),
      withUntil(adjustBid(opener), clock),
      createAd(opener),
      addNegativeKeywords(opener, clock),
      removeNegativeKeywords(opener),
    ];
  }
}
