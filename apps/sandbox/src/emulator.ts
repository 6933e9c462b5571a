import type { FastifyPluginCallback } from 'fastify';
import type { Faults } from './control/faults.js';
import type { Memory } from './memory.js';
import type { VkAdsLimits } from './vk-ads/throttle.js';
import type { YandexDirectOptions } from './yandex-direct/options.js';

export interface EmulatorContext {
  readonly faults: Faults;
  readonly memory: Memory;
  /** Shrinks the platforms' pages, so that a small account exercises paging. */
  readonly pageRows?: number;
  /** Plain active campaigns added to each world's first account, for trials at scale. */
  readonly extraCampaigns?: number;
  /** Stricter rate limits than the defaults, which no ordinary use reaches. */
  readonly vkAdsLimits?: VkAdsLimits;
  readonly yandexDirect?: YandexDirectOptions;
}

export interface Emulator {
  readonly platform: string;
  /** Served under `/{platform}`. */
  readonly routes: FastifyPluginCallback;
  /** Changes a budget as a person on the platform would. False if there is no such campaign. */
  editBudget(campaignId: string, amountMicros: bigint): boolean;
  /** Makes today's spend `times` a usual day's. False if there is no such campaign with traffic. */
  plantSpike(campaignId: string, times: number): boolean;
  /** False if there is no such account. */
  setFunds(accountId: string, micros: bigint): boolean;
  /** Renames a campaign as a person on the platform would. */
  rename?(campaignId: string, name: string): boolean;
}
