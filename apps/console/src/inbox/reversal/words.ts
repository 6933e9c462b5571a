import { defineWords } from '../../i18n/words';

export const useReversalWords = defineWords({
  en: {
    undo: 'Undo',
    undoThis: (summary: string): string => `Undo: ${summary}`,
    kinds: { undo: 'Undo', revert: 'Revert' },
    until: (time: string): string => `until ${time}`,
    backTo: 'Temporary: goes back to',
    allBack: 'Temporary: every value goes back',
    inAccount: 'in the account’s time zone',
    covers: 'One approval covers the change and its revert.',
    recent: 'Recent changes to this campaign',
  },
  ru: {
    undo: 'Отменить',
    undoThis: (summary) => `Отменить: ${summary}`,
    kinds: { undo: 'Отмена', revert: 'Возврат' },
    until: (time) => `до ${time}`,
    backTo: 'Временно, затем:',
    allBack: 'Временно: все значения вернутся к прежним',
    inAccount: 'по времени кабинета',
    covers: 'Одно одобрение действует и на изменение, и на возврат.',
    recent: 'Недавние изменения этой кампании',
  },
});
