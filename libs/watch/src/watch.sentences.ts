import { sayerOf } from '#libs/kernel';

/**
 * What the night watch tells a person.
 * @public A test finds this table by the name of its file.
 */
export const WATCH_SENTENCES = {
  watch_spike_today:
    'Spent {spent} by {time}, account time. A usual whole day on this weekday costs {usual}.',
  watch_spike_yesterday: 'Spent {spent} yesterday. A usual day on that weekday costs {usual}.',
  watch_funds_low:
    'The account has {funds} left and spends {daily} a day, so its ads stop in about {hours} h. Add funds on the platform.',
  watch_funds_out:
    'The account has {funds} left, and was spending {daily} a day. Add funds on the platform.',
  watch_pause_stretches:
    'This campaign spends the most. With it paused, the others can run for about {hours} h.',
  watch_unchecked: 'The account has not been checked for {hours} h, since it could not be read.',

  watch_asks: 'The night watch never pauses anything by itself.',
  watch_pause_waiting: 'A pause of this campaign is already waiting.',
  watch_cannot_pause: 'No pause could be prepared. If it should stop, pause it on the platform.',
} as const;

export const say = sayerOf(WATCH_SENTENCES);
