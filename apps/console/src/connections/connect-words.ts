import { defineWords } from '../i18n/words';

export const useWords = defineWords({
  en: {
    title: 'Connect ad accounts',
    renewTitle: (platform: string): string => `Reconnect ${platform}`,
    renewal: 'Accounts that you connect again keep their goals, keys and waiting approvals.',
    platform: 'Platform',
    how: 'How to connect',
    ways: {
      consent: { label: 'Sign in at the platform', hint: 'Allow access there, and come back.' },
      ownConsent: {
        label: 'Sign in through your own app',
        hint: 'For an OAuth app that you registered at the platform.',
      },
      refreshToken: { label: 'Paste a refresh token', hint: 'With the app that it was issued to.' },
      accessToken: { label: 'Paste an access token', hint: 'It works until the platform ends it.' },
      keys: { label: 'Paste API keys', hint: 'The pair from the ad account’s settings.' },
      sandbox: { label: 'Use the sandbox', hint: 'Made-up campaigns. No ad money is spent.' },
    },
    secrets: {
      clientId: 'Client ID',
      clientSecret: 'Client secret',
      refreshToken: 'Refresh token',
      accessToken: 'Access token',
    },
    redirect: 'Register this redirect address in the app',
    encrypted: 'Secrets are stored encrypted, and no agent ever sees them.',
    demo: 'A demo takes sandbox accounts only.',
    connect: 'Connect',
    goTo: (platform: string): string => `Continue to ${platform}`,
    done: 'Done',
  },
  ru: {
    title: 'Подключить рекламные кабинеты',
    renewTitle: (platform) => `${platform}: переподключение`,
    renewal: 'Заново подключённые кабинеты сохранят цели, ключи и ожидающие запросы.',
    platform: 'Платформа',
    how: 'Способ подключения',
    ways: {
      consent: { label: 'Войти на платформе', hint: 'Разрешите там доступ и вернитесь сюда.' },
      ownConsent: {
        label: 'Войти через своё приложение',
        hint: 'Если вы зарегистрировали на платформе OAuth-приложение.',
      },
      refreshToken: {
        label: 'Вставить refresh-токен',
        hint: 'Вместе с приложением, которому он выдан.',
      },
      accessToken: { label: 'Вставить токен доступа', hint: 'Работает, пока не истечёт.' },
      keys: { label: 'Вставить ключи API', hint: 'Пара из настроек рекламного кабинета.' },
      sandbox: { label: 'Песочница', hint: 'Вымышленные кампании. Деньги на рекламу не тратятся.' },
    },
    secrets: {
      clientId: 'Client ID',
      clientSecret: 'Client secret',
      refreshToken: 'Refresh-токен',
      accessToken: 'Токен доступа',
    },
    redirect: 'Укажите в приложении этот адрес перенаправления',
    encrypted: 'Секреты хранятся зашифрованными, и агенты их не видят.',
    demo: 'В демо доступна только песочница.',
    connect: 'Подключить',
    goTo: (platform) => `Далее: ${platform}`,
    done: 'Готово',
  },
});
