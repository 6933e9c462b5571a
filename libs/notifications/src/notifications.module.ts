import { Module, type Provider } from '@nestjs/common';
import { GateModule } from '#libs/gate';
import { Adapters } from './channels/adapters.js';
import { ChannelRows } from './channels/channel-rows.js';
import { ChannelsController } from './channels/channels.controller.js';
import { Channels } from './channels/channels.js';
import { Sweeper } from './channels/sweeper.js';
import { Cards } from './chat/cards.js';
import { ChatDesk } from './chat/chat-desk.js';
import { ChatLinksController } from './chat/chat-links.controller.js';
import { ChatLinks } from './chat/chat-links.js';
import { Courier } from './delivery/courier.js';
import { Deliveries } from './delivery/deliveries.js';
import { Rounds } from './delivery/rounds.js';
import { Sender } from './delivery/sender.js';
import { TestMessages } from './delivery/test-messages.js';
import { AnnounceHandler } from './notices/announce.saga.js';
import { CHANNELS } from './registry.js';

const adapters: Provider = {
  provide: Adapters,
  inject: CHANNELS.map(({ adapter }) => adapter),
  useFactory: (...running) =>
    new Adapters(new Map(CHANNELS.map(({ kind }, at) => [kind, running[at]]))),
};

@Module({
  imports: [GateModule],
  controllers: [
    ChannelsController,
    ChatLinksController,
    ...CHANNELS.flatMap(({ controllers = [] }) => controllers),
  ],
  providers: [
    Channels,
    ChannelRows,
    Sweeper,
    AnnounceHandler,
    Deliveries,
    Courier,
    Rounds,
    Sender,
    TestMessages,
    Cards,
    ChatLinks,
    ChatDesk,
    adapters,
    ...CHANNELS.flatMap(({ adapter, providers = [] }) => [adapter, ...providers]),
  ],
})
export class NotificationsModule {}
