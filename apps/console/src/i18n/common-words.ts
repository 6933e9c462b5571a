import { defineWords } from './words';

const PLATFORMS_EN: Record<string, string> = {
  google_ads: 'Google Ads',
  yandex_direct: 'Yandex Direct',
  vk_ads: 'VK Ads',
};
const PLATFORMS_RU: Record<string, string> = {
  google_ads: 'Google Реклама',
  yandex_direct: 'Яндекс Директ',
  vk_ads: 'VK Реклама',
};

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
    platform: (id: string): string => PLATFORMS_EN[id] ?? id,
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
    platform: (id) => PLATFORMS_RU[id] ?? id,
  },
});
