import type { Money } from '#libs/kernel';
import { inRussian } from '#libs/russian';
import type { Language } from '../channels/channel.events.js';
import type { Setting, Voice } from './message.js';
import { WORDS } from './words.js';

export function voiceOf(language: Language, setting: Setting): Voice {
  // Given text, Intl keeps every digit. A code, unlike "$", names one currency.
  const decimals = new Intl.NumberFormat(language, { maximumFractionDigits: 6 });
  const cents = new Intl.NumberFormat(language, {
    minimumFractionDigits: 2,
    maximumFractionDigits: 6,
  });
  const date = (at: string, options: Intl.DateTimeFormatOptions): string =>
    new Date(at).toLocaleString(language, { timeZone: 'UTC', ...options, hourCycle: 'h23' });
  const format = {
    money: ({ amount, currency }: Money): string =>
      `${(/\.\d*[1-9]/.test(amount) ? cents : decimals).format(amount as `${number}`)} ${currency}`,
    number: (value: number): string => decimals.format(value),
    day: (day: string): string => date(day, { dateStyle: 'medium' }),
  };
  return {
    ...setting,
    words: WORDS[language],
    money: format.money,
    time: (at, timeZone = 'UTC') =>
      `${date(at, { dateStyle: 'medium', timeStyle: 'short', timeZone })} ${timeZone}`,
    say: (english, code) => (language === 'ru' ? inRussian(english, code, format) : english),
  };
}
