import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Refusal, RefusalError } from '#libs/kernel';
import { AdsOptions, settingName } from './ads.options.js';
import type { AdPlatform, PlatformDefinition } from './port/platform.js';
import { PLATFORM_IDS, PLATFORMS } from './registry.js';

export interface Platform {
  readonly definition: PlatformDefinition;
  readonly adapter: AdPlatform;
}

const NO_SANDBOX = new Refusal(
  409,
  'sandbox_unavailable',
  'This server has no sandbox. Ask its operator to set one up.',
);

/** The running adapters, and where their requests go. */
@Injectable()
export class Platforms implements OnApplicationShutdown {
  private readonly all: readonly Platform[];

  constructor(private readonly options: AdsOptions) {
    this.all = PLATFORMS.map((definition) => ({
      definition,
      adapter: definition.create(options.settings),
    }));
  }

  get(id: string): Platform {
    const platform = this.all.find(({ definition }) => definition.id === id);
    if (platform) return platform;
    const message = `platform: this server connects ${PLATFORM_IDS.join(', ')}, not ${id}.`;
    throw new RefusalError(new Refusal(422, 'platform_not_supported', message));
  }

  /** Undefined means the platform's own hosts. */
  baseUrl(id: string, isSandbox: boolean): string | undefined {
    const { sandboxUrl, settings } = this.options;
    if (!isSandbox) return settings[settingName(id, 'BASE_URL')] as string | undefined;
    if (!sandboxUrl) throw new RefusalError(NO_SANDBOX);
    return `${sandboxUrl}/${id}`;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.all.map(({ adapter }) => adapter.close()));
  }
}
