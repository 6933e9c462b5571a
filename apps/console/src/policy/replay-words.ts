import { defineWords, enCount, ruCount } from '../i18n/words';

export const useReplayWords = defineWords({
  en: {
    title: 'The last 30 days under this policy',
    partial: (since: string): string =>
      `There were too many changes to replay. These are the ones since ${since}.`,
    nothing: 'There were no changes to try it on.',
    fewer: (count: number): string => `${enCount(count, 'request', 'requests')} fewer`,
    more: (count: number): string => `${enCount(count, 'request', 'requests')} more`,
    same: 'As many requests as there were',
    asked: (would: string, did: string): string =>
      `People would have been asked ${would} instead of ${did}.`,
    times: (count: number): string => enCount(count, 'time', 'times'),
    objected: (count: number): string =>
      `${enCount(count, 'change', 'changes')} that a person rejected or edited would have run unasked`,
    unasked: 'Would have run unasked',
    twoApprovers: 'Would have needed two approvers',
    newest: (count: number): string => `These are the newest ${count}.`,
    inFact: {
      rejected: 'Rejected',
      edited: 'Edited',
      approved: 'Approved',
      unasked: 'Ran unasked',
      undecided: 'Undecided',
    },
  },
  ru: {
    title: 'Последние 30 дней по этим правилам',
    partial: (since) => `Изменений слишком много. Учтены те, что были с ${since}`,
    nothing: 'Изменений не было, проверить не на чем.',
    fewer: (count) => `На ${ruCount(count, 'запрос', 'запроса', 'запросов')} меньше`,
    more: (count) => `На ${ruCount(count, 'запрос', 'запроса', 'запросов')} больше`,
    same: 'Запросов было бы столько же',
    asked: (would, did) => `Людей спросили бы ${would} вместо ${did}.`,
    times: (count) => ruCount(count, 'раз', 'раза', 'раз'),
    objected: (count) =>
      `Прошло бы без согласования то, что человек отклонил или исправил: ${count}`,
    unasked: 'Прошло бы без согласования',
    twoApprovers: 'Потребовало бы двух одобрений',
    newest: (count) => `Показаны последние ${count}.`,
    inFact: {
      rejected: 'Отклонено',
      edited: 'Исправлено',
      approved: 'Одобрено',
      unasked: 'Автоодобрено',
      undecided: 'Без решения',
    },
  },
});
