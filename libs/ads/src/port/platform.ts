import type { z } from 'zod';
import type { SendContext, SendOutcome } from '#libs/gate';
import { codeOf, Refusal, type Sentence, type SentenceCode } from '#libs/kernel';
import type { Pauses } from '../transport/pauses.js';
import type { Ad, Campaign, CampaignDetail, Group, Keyword } from './campaign.js';
import type { Change, Landed } from './change.js';
import type { Consent, Credentials, Grant } from './grant.js';
import type { Funds, Metrics, MetricsQuery } from './metrics.js';
import type { Dialect, Negative } from './negatives.js';
import type { PlatformOffer } from './offer.js';

export type PlatformAccount = {
  /** The platform's own id, and never a login or an e-mail address that names a person. */
  readonly externalId: string;
  readonly name: string;
  readonly currency: string;
  /** An IANA name. The platform's report days are days in this zone. */
  readonly timeZone: string;
  /** The manager or agency account through which this one is reached. */
  readonly managerId?: string;
  /** What requests must call the account, where that is not its id. */
  readonly handle?: string;
};

export interface Skipped {
  readonly externalId: string;
  readonly reason: string;
  readonly reasonCode: SentenceCode;
}

export const skip = (externalId: string, why: Sentence | Refusal): Skipped =>
  why instanceof Refusal
    ? { externalId, reason: why.message, reasonCode: { code: why.code } }
    : { externalId, reason: why.text, reasonCode: codeOf(why) };

export interface Discovery {
  readonly accounts: readonly PlatformAccount[];
  /** Accounts that the grant names but cannot use. */
  readonly skipped: readonly Skipped[];
}

export type SendLimits = Pick<SendContext, 'maySend' | 'timeoutMs'>;

/** `applied` as soon as one row or the deciding step has landed, and `failed` if none did. */
export type Sent =
  | { readonly outcome: 'applied'; readonly landed: Landed }
  | Exclude<SendOutcome, { outcome: 'applied' }>;

/**
 * One ad account, for the length of one tool call. Every read is live, and all share one deadline.
 * Whatever goes wrong, except in `send`, is thrown as a `RefusalError`. Lists come in a stable order.
 */
export interface AccountClient {
  listCampaigns(options: { readonly includeRemoved: boolean }): Promise<Campaign[]>;
  findCampaign(campaignId: string): Promise<CampaignDetail | undefined>;
  listGroups(campaignId: string): Promise<Group[]>;
  /** Empty on a platform without keywords. */
  listKeywords(campaignId: string, groupIds?: readonly string[]): Promise<Keyword[]>;
  /** Of these campaigns and their groups, or of all. Empty on a platform without them. */
  listNegatives(campaignIds?: readonly string[]): Promise<Negative[]>;
  listAds(campaignId: string): Promise<Ad[]>;
  /** The landing pages of the whole account's ads. */
  listLandingUrls(): Promise<string[]>;
  readMetrics(query: MetricsQuery): Promise<Metrics>;
  readFunds(): Promise<Funds>;
  /** Budgets and bids must be multiples of these. */
  amountUnits(): Promise<{ readonly budgetMicros: bigint; readonly bidMicros: bigint }>;
  /** Changes nothing. Throws if the platform would refuse it, and else gives the approver's warnings. */
  rehearse(change: Change): Promise<Sentence[]>;
  /** Live facts that the platform adds to the change. If they differ just before sending, it is stale. */
  restsOn?(change: Change): Promise<string[]>;
  /** Repeats only a request that is proven not applied, and asks `maySend` before each. */
  send(change: Change, limits: SendLimits): Promise<Sent>;
  /** What live state proves to have landed. Undefined where it shows none of the new values. */
  shows(change: Change): Promise<Landed | undefined>;
}

export interface AdPlatform {
  readonly consent: Consent;
  discover(grant: Grant): Promise<Discovery>;
  open(grant: Grant, account: PlatformAccount): AccountClient;
  close(): Promise<void>;
}

export interface PlatformDefinition<Settings = unknown> {
  /** Upper-cased, it begins the names of the platform's settings. */
  readonly id: string;
  readonly title: string;
  readonly russianTitle?: string;
  /** How the console connects it. What each way sends must fit `credentialsSchema`. */
  readonly connecting: Pick<PlatformOffer, 'needs' | 'ways' | 'listField'>;
  /** The environment variables that only this platform has, each with a default. */
  readonly settingsSchema: z.ZodType<Settings> & z.ZodObject;
  /** For connecting without the consent flow. */
  readonly credentialsSchema: z.ZodType<Credentials>;
  /** How many conversion goals an account may choose. Zero where the platform offers no choice. */
  readonly maxGoals: number;
  /** Absent on a platform without search terms and negative keywords. */
  readonly dialect?: Dialect;
  /** What its emulator accepts, if it has one, for accounts that only this tenant reaches. */
  sandboxCredentials?(tenantId: string): Credentials;
  create(settings: Settings, pauses?: Pauses): AdPlatform;
}
