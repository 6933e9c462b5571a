import { googleAds } from './google-ads/google-ads.platform.js';
import type { Dialect } from './port/negatives.js';
import type { PlatformDefinition } from './port/platform.js';
import { vkAds } from './vk-ads/vk-ads.platform.js';
import { yandexDirect } from './yandex-direct/yandex-direct.platform.js';

/** A new platform is its folder and one line here. */
export const PLATFORMS: readonly PlatformDefinition[] = [googleAds, yandexDirect, vkAds];

export const PLATFORM_IDS = PLATFORMS.map(({ id }) => id);

export const titleOf = (platformId: string): string =>
  PLATFORMS.find(({ id }) => id === platformId)?.title ?? platformId;

export const dialectOf = (platformId: string): Dialect | undefined =>
  PLATFORMS.find(({ id }) => id === platformId)?.dialect;
