import { defineWords, enCount, ruCount } from '../i18n/words';

export const useOptionWords = defineWords({
  en: {
    off: 'Off.',
    turnOn: 'Turn on',
    turnOff: 'Turn off',
    edit: 'Edit',
    cuts: 'Pauses and cuts without asking',
    cutsOff: 'A pause or a cut waits for a person, unless an allowance covers it.',
    cutsRule: (count: number): string =>
      `An agent may pause something, or lower a budget or bids, ${enCount(count, 'time', 'times')} in any 24 hours without asking. For a week afterwards, any rise in that campaign asks.`,
    cutsHint:
      'An agent may pause, or lower a budget or bids by any amount. Temporary changes, plans, shared budgets, weekly budgets on Yandex Direct and whatever needs two approvers still ask.',
    perDay: 'Most pauses and cuts in 24 hours',
    perDayHint: 'Over all agents. A hijacked one could stop this many campaigns a day.',
    two: 'Two approvers',
    twoOff: 'One person can approve a change of any size.',
    twoRule: (limits: string[]): string =>
      `Two different people must approve a change that puts more than ${limits.join(' or ')} of daily spend at stake, is in another currency, or has no known amount.`,
    twoHint:
      'When more daily spend than this is at stake, two people must approve, even for a member’s own pause. An unknown amount, as with your own tools, always takes two. Saving cancels larger changes that have one approval and are not sent yet.',
    above: (currency: string): string => `Two approvers above, ${currency}`,
    alwaysTwo: 'Left empty, every change takes two.',
  },
  ru: {
    off: 'Выключено.',
    turnOn: 'Включить',
    turnOff: 'Выключить',
    edit: 'Изменить',
    cuts: 'Остановки и снижения без согласования',
    cutsOff: 'Остановка или снижение ждёт человека, если не подходит под автоодобрение.',
    cutsRule: (count) =>
      `Агент может сам остановить показы, снизить бюджет или ставки ${ruCount(count, 'раз', 'раза', 'раз')} за любые 24 часа. Неделю после этого любое повышение в той же кампании решает человек.`,
    cutsHint:
      'Агент сможет останавливать показы и снижать бюджет или ставки на любую сумму. Временные изменения, планы, общие бюджеты, недельные бюджеты Яндекс Директа и всё, что требует двух одобрений, по-прежнему ждут человека.',
    perDay: 'Остановок и снижений за 24 часа, не больше',
    perDayHint: 'На всех агентов. Взломанный агент сможет остановить столько кампаний в день.',
    two: 'Два одобрения',
    twoOff: 'Один человек может одобрить изменение на любую сумму.',
    twoRule: (limits) =>
      `Нужны одобрения двух разных людей, если изменение ставит под риск больше ${limits.join(' или ')} дневных расходов, идёт в другой валюте или его сумма неизвестна.`,
    twoHint:
      'Если под риском больше этих дневных расходов, нужны одобрения двух разных людей — даже для паузы, которую ставит участник. То же, если сумма неизвестна, как у ваших собственных инструментов. Более крупное изменение с одним одобрением, которое ещё не отправлено, отменится.',
    above: (currency) => `Два одобрения свыше, ${currency}`,
    alwaysTwo: 'Если пусто, двое нужны всегда.',
  },
});
