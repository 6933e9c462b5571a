import { defineWords, enCount, ruCount } from '../i18n/words';

export const usePauseWords = defineWords({
  en: {
    title: 'Pause campaigns',
    description:
      'A freeze does not stop your ads. Pausing does, and it is free whatever your balance.',
    find: 'Find a campaign or an account',
    all: 'Select all',
    none: 'No campaign is running',
    noMatch: 'Nothing matches.',
    unread: (account: string) => `${account} could not be read, and its ads may be running`,
    cannotPause: 'Only on the platform',
    pause: (count: number) =>
      count ? `Pause ${enCount(count, 'campaign', 'campaigns')}` : 'Pause',
    tally: (paused: number, asked: number) => `Paused ${paused} of ${asked}`,
    periods: { daily: 'a day', weekly: 'a week', lifetime: 'in all' },
    outcomes: {
      pausing: 'Pausing',
      waiting: 'Needs a second',
      paused: 'Paused',
      failed: 'Not paused',
      unknown: 'Unknown',
    },
    lookOnPlatform: 'No confirmation came. Check on the platform.',
  },
  ru: {
    title: 'Остановить кампании',
    description:
      'Заморозка не останавливает рекламу, а пауза останавливает. Это бесплатно при любом балансе.',
    find: 'Найти кампанию или кабинет',
    all: 'Выбрать все',
    none: 'Активных кампаний нет',
    noMatch: 'Ничего не найдено.',
    unread: (account) => `Не удалось прочитать кабинет «${account}»: реклама в нём может идти`,
    cannotPause: 'Только на площадке',
    pause: (count) =>
      count ? `Остановить ${ruCount(count, 'кампанию', 'кампании', 'кампаний')}` : 'Остановить',
    tally: (paused, asked) => `Остановлено ${paused} из ${asked}`,
    periods: { daily: 'в день', weekly: 'в неделю', lifetime: 'всего' },
    outcomes: {
      pausing: 'В процессе',
      waiting: 'Нужен второй',
      paused: 'На паузе',
      failed: 'Не удалось',
      unknown: 'Неизвестно',
    },
    lookOnPlatform: 'Подтверждение не пришло. Проверьте на площадке.',
  },
});
