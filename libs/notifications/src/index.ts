export { channelsSlice, type WithChannels } from './channels/channels.slice.js';
export { announcingSaga } from './notices/announce.saga.js';
export { NotificationsModule } from './notifications.module.js';
export { notificationSettings, NotificationsOptions } from './notifications.options.js';
export { channelsSeenBy } from './channels/channel.rules.js';
