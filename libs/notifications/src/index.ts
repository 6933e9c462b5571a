export { channelsSlice, type WithChannels } from './channels/channels.slice.js';
export { announcingSaga } from './notices/announce.saga.js';
export { NotificationsModule } from './notifications.module.js';
export { NotificationsOptions } from './notifications.options.js';
export { channelOfferSchema } from './channels/definition.js';
export { CHANNELS, notificationSettings } from './registry.js';
export { channelsSeenBy } from './channels/channel.rules.js';
