import type { PlatformAccount, PlatformId } from './platform.js';

/** A platform's account, as one tenant has connected it. */
export type AdAccount = PlatformAccount & {
  /** What agents and people call it. Unique across platforms, and the same after reconnecting. */
  readonly id: string;
  readonly platform: PlatformId;
  readonly connectionId: string;
  readonly sandbox: boolean;
};

export const PLATFORM_TITLES: Readonly<Record<PlatformId, string>> = {
  google_ads: 'Google Ads',
  yandex_direct: 'Yandex Direct',
  vk_ads: 'VK Ads',
};
