import type { GoogleAdsOptions } from './google-ads/endpoints.js';

export abstract class AdsOptions {
  /** Where the emulators listen. Without it there are no sandbox accounts. */
  abstract readonly sandboxUrl?: string;
  abstract readonly allowRealConnections: boolean;
  abstract readonly google: GoogleAdsOptions;
}
