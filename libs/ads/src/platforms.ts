import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { AdsOptions } from './ads.options.js';
import { googleAds } from './google-ads/google-ads.platform.js';
import type { AdPlatform, PlatformId } from './port/platform.js';

/** The adapters that this server has. A new platform is its folder and one line here. */
@Injectable()
export class Platforms implements OnApplicationShutdown {
  readonly all: readonly AdPlatform[];

  constructor({ google, sandboxUrl }: AdsOptions) {
    this.all = [googleAds(google, sandboxUrl)];
  }

  find(id: PlatformId): AdPlatform | undefined {
    return this.all.find((platform) => platform.id === id);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.all.map((platform) => platform.close()));
  }
}
