import { defineWords } from '../../i18n/words';

export const useAftermathWords = defineWords({
  en: {
    origins: {
      undo: 'This undoes an earlier change',
      revert: 'This reverts a temporary change whose time is up',
    },
    rejectToKeep: 'Rejecting it leaves the value as it is now, for good.',
    undos: { open: 'An undo is waiting', done: 'This change was undone' },
    reverts: {
      scheduled: 'The server will revert it by itself',
      pending: 'Its time is up, and its revert waits for a decision',
      executing: 'It is being reverted',
      reverted: 'It was reverted',
      kept: 'A person cancelled the revert, so the change stays',
      unneeded: 'Someone had already put the old value back',
      failed: 'It was not reverted, and may still be in force',
    },
    late: 'The revert is late. The server keeps trying',
    open: { change: 'Open that change', undo: 'Open the undo', revert: 'Open the revert' },
    keep: 'Keep the change',
    keepTitle: 'Keep this change for good?',
    keepMeans: 'Its revert is cancelled. You can still undo the change later.',
    notUndone: 'No undo was proposed',
    noneRecent: 'No other change has been made to it from here lately.',
    undone: 'Taken back',
  },
  ru: {
    origins: {
      undo: 'Это отмена прежнего изменения',
      revert: 'Это возврат временного изменения: его срок вышел',
    },
    rejectToKeep: 'Если его отклонить, насовсем останется нынешнее значение.',
    undos: { open: 'Отмена ждёт решения', done: 'Это изменение отменено' },
    reverts: {
      scheduled: 'Сервер сам вернёт прежнее значение',
      pending: 'Срок вышел, возврат ждёт решения',
      executing: 'Возврат выполняется',
      reverted: 'Прежнее значение возвращено',
      kept: 'Человек отменил возврат, изменение остаётся',
      unneeded: 'Прежнее значение уже кто-то вернул',
      failed: 'Возврат не выполнен, изменение может быть ещё в силе',
    },
    late: 'Возврат задерживается. Сервер повторяет попытки',
    open: { change: 'Открыть изменение', undo: 'Открыть отмену', revert: 'Открыть возврат' },
    keep: 'Оставить изменение',
    keepTitle: 'Оставить изменение насовсем?',
    keepMeans: 'Возврат не состоится. Само изменение можно будет отменить и позже.',
    notUndone: 'Отмена не создана',
    noneRecent: 'Других изменений отсюда в последнее время не было.',
    undone: 'Отменено',
  },
});
