import type { z } from 'zod';
import type { SendContext, SendOutcome } from '#libs/gate';
import type { JsonObject } from '#libs/kernel';
import type { Ad, Campaign, CampaignDetail, Group, Keyword } from './campaign.js';
import type { Change } from './change.js';

export const PLATFORM_IDS = ['google_ads', 'yandex_direct', 'vk_ads'] as const;

export type PlatformId = (typeof PLATFORM_IDS)[number];

export type PlatformAccount = {
  readonly externalId: string;
  readonly name: string;
  readonly currency: string;
  readonly timeZone: string;
  /** The manager or agency account through which this one is reached. */
  readonly managerId?: string;
};

/** A tenant's way in. In the sandbox the adapter derives its credentials from the tenant's id. */
export type Grant =
  | { readonly sandbox: true; readonly tenantId: string }
  | { readonly sandbox: false; readonly credentials: JsonObject };

export interface Discovery {
  readonly accounts: readonly PlatformAccount[];
  /** Accounts that the grant names but cannot use. */
  readonly skipped: readonly { readonly externalId: string; readonly reason: string }[];
}

export type SendLimits = Pick<SendContext, 'maySend' | 'timeoutMs'>;

/**
 * One ad account, for the length of one tool call. Every read is live, and all share one deadline.
 * Whatever goes wrong, except in `send`, is thrown as a `RefusalError`.
 */
export interface AccountClient {
  listCampaigns(options: { readonly includeRemoved: boolean }): Promise<Campaign[]>;
  findCampaign(campaignId: string): Promise<CampaignDetail | undefined>;
  listGroups(campaignId: string): Promise<Group[]>;
  listKeywords(campaignId: string, groupIds?: readonly string[]): Promise<Keyword[]>;
  listAds(campaignId: string): Promise<Ad[]>;
  /** Budgets and bids must be multiples of these. */
  amountUnits(): Promise<{ readonly budgetMicros: bigint; readonly bidMicros: bigint }>;
  /** Changes nothing, and throws if the platform would refuse the change. */
  rehearse(change: Change): Promise<void>;
  /** Transmits at most one request that changes anything. `details.rows` has each row's outcome. */
  send(change: Change, limits: SendLimits): Promise<SendOutcome>;
  /** Whether live state shows every new value. */
  shows(change: Change): Promise<boolean>;
}

export interface AdPlatform {
  readonly id: PlatformId;
  readonly credentialsSchema: z.ZodType<JsonObject>;
  discover(grant: Grant): Promise<Discovery>;
  open(grant: Grant, account: PlatformAccount): AccountClient;
  close(): Promise<void>;
}
