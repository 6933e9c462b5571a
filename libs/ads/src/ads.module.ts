import { type DynamicModule, Module } from '@nestjs/common';
import { ExecutedWrites } from '#libs/gate';
import { AdsOptions } from './ads.options.js';
import { ConnectionsController } from './connections/connections.controller.js';
import { Connections } from './connections/connections.js';
import { CredentialStore } from './connections/credential-store.js';
import { TokenStore } from './connections/token-store.js';
import { Platforms } from './platforms.js';
import { AdTools } from './tools/ad-tools.js';

@Module({
  controllers: [ConnectionsController],
  providers: [ExecutedWrites, Platforms, CredentialStore, TokenStore, Connections, AdTools],
  exports: [Connections, AdTools],
})
export class AdsModule {
  static register(options: AdsOptions): DynamicModule {
    return { module: AdsModule, providers: [{ provide: AdsOptions, useValue: options }] };
  }
}
