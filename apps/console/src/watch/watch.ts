import type { Schemas } from '../api/client';

export type Watch = Schemas['Watch'];
type Settings = Pick<Watch, 'enabled' | 'clientIds' | 'spikeMultiple' | 'fundsDays' | 'minimums'>;

/** The server replaces the settings whole. A list whose clients are all deleted cannot be sent back. */
export function settingsOf(watch: Watch, change: Partial<Settings>): { body: Settings } {
  const { enabled, spikeMultiple, fundsDays, minimums } = watch;
  const clientIds = watch.clientIds?.length ? watch.clientIds : null;
  return { body: { enabled, clientIds, spikeMultiple, fundsDays, minimums, ...change } };
}
