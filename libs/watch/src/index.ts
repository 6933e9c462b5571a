export { Watcher, watchSaga } from './checking/watch.saga.js';
export { WatchModule } from './watch.module.js';
export { watchSlice, type WithWatch } from './watch.slice.js';
export { watchView } from './watch.view.js';
