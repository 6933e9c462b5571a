import { defineWords } from './words';

export const useCommonWords = defineWords({
  en: {
    cancel: 'Cancel',
    close: 'Close',
    save: 'Save',
    done: 'Done',
    back: 'Back',
    copy: 'Copy',
    copied: 'Copied',
    loading: 'Loading',
    retry: 'Try again',
    showMore: 'Show more',
    couldNotLoad: 'This could not be loaded',
  },
  ru: {
    cancel: 'Отмена',
    close: 'Закрыть',
    save: 'Сохранить',
    done: 'Готово',
    back: 'Назад',
    copy: 'Копировать',
    copied: 'Скопировано',
    loading: 'Загрузка',
    retry: 'Повторить',
    showMore: 'Показать ещё',
    couldNotLoad: 'Не удалось загрузить',
  },
});
