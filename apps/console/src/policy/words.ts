import { defineWords } from '../i18n/words';

export interface Limits {
  readonly threshold: string;
  readonly dailyCap: string;
  readonly step: string;
}

export const useWords = defineWords({
  en: {
    title: 'Policy',
    description: 'When an agent’s change waits for a person, and for how long.',
    readOnly: 'Only an admin can change this.',
    allowances: 'Changes that run without asking',
    none: 'There is no allowance, so even a small rise waits for a person.',
    some: 'Anything beyond these limits, or in another currency, waits for a person.',
    add: 'Add an allowance',
    accountsIn: (currency: string): string => `Accounts in ${currency}`,
    rule: ({ threshold, dailyCap, step }: Limits): string =>
      `A change runs without asking if it puts at most ${threshold} of daily spend at stake, and keeps each budget and bid within ${step} of where it was before such changes began. Together they may put ${dailyCap} at stake in any 24 hours.`,
    edit: 'Edit',
    remove: 'Remove',
    removeTitle: (currency: string): string => `Remove the allowance in ${currency}?`,
    removeEffect: 'Even a small rise in these accounts will wait for a person.',
    currency: 'Currency of the ad accounts',
    currencyHint: 'A three-letter code. Currencies are never converted.',
    currencyWrong: 'Write a code of three Latin letters, such as USD.',
    currencyTaken: 'This currency has an allowance already. Edit that one.',
    threshold: 'Most at stake in one change',
    dailyCap: 'Most at stake in 24 hours',
    step: 'Largest move of a budget or bid, %',
    stake:
      'At stake is daily spend: raising a daily budget from 100 to 110 puts 10 at stake, and pausing that campaign puts 100.',
    always: 'Changes that always ask',
    alwaysList: [
      'Resuming or archiving anything, creating an ad, and changing negative keywords.',
      'A plan, a temporary change, an undo and the night watch’s pause.',
      'Setting a first bid or a new cap, and any change whose effect on spend cannot be worked out.',
      'A change to something on which a person rejected or edited a change in the last 7 days.',
      'On Yandex Direct, a second unasked change of a weekly budget within 7 days.',
    ],
    waiting: 'Time to decide',
    waits: (time: string): string =>
      `A new change waits for ${time}. If nobody decides, it expires, and nothing is sent.`,
    change: 'Change',
    waitingHint: 'Up to 30 days. Changes that already wait keep their deadline.',
    count: 'Wait for',
    unit: 'Unit',
    units: { second: 'seconds', minute: 'minutes', hour: 'hours', day: 'days' },
  },
  ru: {
    title: 'Правила',
    description: 'Когда изменение от агента ждёт человека и как долго.',
    readOnly: 'Менять их может только администратор.',
    allowances: 'Что выполняется без согласования',
    none: 'Автоодобрения нет: даже небольшое повышение ждёт решения человека.',
    some: 'Всё, что выходит за эти пределы или идёт в другой валюте, ждёт решения человека.',
    add: 'Добавить автоодобрение',
    accountsIn: (currency) => `Кабинеты в ${currency}`,
    rule: ({ threshold, dailyCap, step }) =>
      `Изменение выполняется само, если ставит под риск не больше ${threshold} дневных расходов, а бюджеты и ставки отходят не дальше чем на ${step} от значений до первого такого изменения. Все вместе они могут поставить под риск ${dailyCap} за любые 24 часа.`,
    edit: 'Изменить',
    remove: 'Удалить',
    removeTitle: (currency) => `Удалить автоодобрение в ${currency}?`,
    removeEffect: 'Даже небольшое повышение в этих кабинетах будет ждать решения человека.',
    currency: 'Валюта кабинетов',
    currencyHint: 'Код из трёх букв. Валюты не пересчитываются.',
    currencyWrong: 'Напишите код из трёх латинских букв, например RUB.',
    currencyTaken: 'Для этой валюты автоодобрение уже есть. Измените его.',
    threshold: 'Под риском в одном изменении, не больше',
    dailyCap: 'Под риском за 24 часа, не больше',
    step: 'Наибольший сдвиг бюджета или ставки, %',
    stake:
      'Считаются дневные расходы: рост дневного бюджета со 100 до 110 ставит под риск 10, а остановка этой кампании — 100.',
    always: 'Что согласуется всегда',
    alwaysList: [
      'Возобновление, архивация, создание объявлений и изменение минус-фраз.',
      'План изменений, временное изменение, отмена и остановка от ночного дозора.',
      'Первая ставка, новое ограничение цены и любое изменение, влияние которого на расходы нельзя оценить.',
      'Изменение того, по чему человек за последние 7 дней отклонил или поправил запрос.',
      'В Яндекс Директе — второе за 7 дней изменение недельного бюджета без согласования.',
    ],
    waiting: 'Время на решение',
    waits: (time) =>
      `Срок ожидания нового запроса — ${time}. Если решения нет, он истекает, и ничего не отправляется.`,
    change: 'Изменить',
    waitingHint: 'До 30 дней. У запросов, которые уже ждут, срок не меняется.',
    count: 'Сколько ждать',
    unit: 'Единица',
    units: { second: 'секунды', minute: 'минуты', hour: 'часы', day: 'дни' },
  },
});
