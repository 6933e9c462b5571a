import { googleAds } from './google-ads/google-ads.platform.js';
import type { Dialect } from './port/negatives.js';
import type { PlatformOffer } from './port/offer.js';
import type { PlatformDefinition } from './port/platform.js';
import { vkAds } from './vk-ads/vk-ads.platform.js';
import { yandexDirect } from './yandex-direct/yandex-direct.platform.js';

/** A new platform is its folder and its place here: see docs/extending.md. */
export const PLATFORMS: readonly PlatformDefinition[] = [googleAds, yandexDirect, vkAds];

export const PLATFORM_IDS = PLATFORMS.map(({ id }) => id);

export const PLATFORM_OFFERS: PlatformOffer[] = PLATFORMS.map((platform) => ({
  id: platform.id,
  title: { en: platform.title, ru: platform.russianTitle ?? platform.title },
  ...platform.connecting,
  hasGoals: platform.maxGoals > 0,
  hasSandbox: platform.sandboxCredentials !== undefined,
}));

export const titleOf = (platformId: string): string =>
  PLATFORMS.find(({ id }) => id === platformId)?.title ?? platformId;

export const dialectOf = (platformId: string): Dialect | undefined =>
  PLATFORMS.find(({ id }) => id === platformId)?.dialect;
