import { defineWords, enCount, ruCount } from '../i18n/words';

export const useLimitWords = defineWords({
  en: {
    client: 'Client',
    clients: 'Clients',
    all: 'All clients',
    chosen: 'Chosen clients',
    none: 'No clients',
    count: (count: number): string => enCount(count, 'client', 'clients'),
    chooseOne: 'Choose at least one client.',
    find: 'Find a client',
    hints: {
      member: 'They have access only to what concerns these clients, and cannot freeze.',
      channel: 'It hears only of these clients’ accounts, and nothing about the balance or policy.',
    },
  },
  ru: {
    client: 'Клиент',
    clients: 'Клиенты',
    all: 'Все клиенты',
    chosen: 'Выбранные',
    none: 'Нет клиентов',
    count: (count) => ruCount(count, 'клиент', 'клиента', 'клиентов'),
    chooseOne: 'Выберите хотя бы одного клиента.',
    find: 'Найти клиента',
    hints: {
      member: 'Доступно только то, что касается этих клиентов. Заморозка недоступна.',
      channel: 'Только новости о кабинетах этих клиентов, ничего о балансе и правилах.',
    },
  },
});
