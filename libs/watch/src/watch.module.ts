import { type DynamicModule, Module } from '@nestjs/common';
import { ExecutedWrites, GateModule } from '#libs/gate';
import { Inspector } from './checking/inspector.js';
import { Readings } from './checking/readings.js';
import { Watcher } from './checking/watch.saga.js';
import { WatchController } from './watch.controller.js';

@Module({
  imports: [GateModule],
  controllers: [WatchController],
  providers: [ExecutedWrites, Readings, Inspector, Watcher],
})
export class WatchModule {
  /** `ads` is the registered AdsModule, whose accounts are watched. */
  static register(ads: DynamicModule): DynamicModule {
    return { module: WatchModule, imports: [ads] };
  }
}
