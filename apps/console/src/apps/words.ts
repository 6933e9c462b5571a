import { defineWords } from '../i18n/words';

export const useWords = defineWords({
  en: {
    title: 'Connected apps',
    description: 'Apps that a member has let in. Each works under a key, and none can approve.',
    connect: 'Connect Claude, ChatGPT or another app',
    connectHint:
      'Add a custom connector in the app, with this address. It will send you here to choose what it may do.',
    address: 'MCP address',
    notPublic:
      'Only apps that can reach this address can connect. Hosted Claude and ChatGPT need a public HTTPS one, which the operator sets as PUBLIC_URL.',
    empty: 'No clients yet',
    emptyHint: 'An app appears here once you let it in.',
    renewed: (at: string): string => `Last signed in ${at}`,
    idle: 'Not signed in',
    disconnect: 'Disconnect',
    through: (place: string): string => `Connected through ${place}`,
    thisComputer: 'a program on the member’s computer',

    signInFirst: 'An app asks to connect. Sign in to see which, and to choose what it may do.',
    consentTitle: 'Connect an app',
    signedInAs: (email: string, tenant: string): string => `To “${tenant}”, as ${email}`,
    switchLogin: 'Use another login',
    goesTo: 'Access goes to',
    local: 'A program on this computer',
    callsItself: 'Calls itself',
    noName: 'It gives no name',
    unchecked: 'Not checked: any app can take any name.',
    describedBy: (host: string): string => `Not checked. Its description comes from ${host}.`,
    caution: 'Allow it only if you began this yourself, just now, and know the address above.',
    neverApproves: 'It can never approve a change. You can disconnect it at any time.',
    allow: 'Allow',
    deny: 'Deny',
    viewer: 'Your role cannot connect apps. Ask an approver or an admin.',
    leaving: 'Returning to the app',
    leavingHint: 'If it has opened, you can close this page.',
    failed: 'The app could not connect',
    toConsole: 'Go to the console',
    errors: {
      expired: 'The request has expired, or began in another browser. Start again from the app.',
      invalid_client:
        'This server does not know the app, or could not read its description. Remove the connector in the app, and add it again.',
      invalid_redirect_uri: 'It asked to be sent back to an address that it has not registered.',
      invalid_target: 'It asked for another server’s address. Give it this one exactly:',
      too_many_attempts: 'Too many requests came from your network. Try again in 15 minutes.',
      server_error: 'The server failed. Try again; if it keeps failing, tell the operator.',
      other:
        'Its request is incomplete. It must ask for an authorization code, with PKCE (S256). The server’s log has the details.',
    },
  },
  ru: {
    title: 'Приложения',
    description:
      'Приложения, которым участники дали доступ. У каждого свой ключ, и ни одно не может одобрять.',
    connect: 'Подключите Claude, ChatGPT или другое приложение',
    connectHint:
      'Добавьте в приложении свой коннектор с этим адресом. Оно направит вас сюда, чтобы вы выбрали его права.',
    address: 'Адрес MCP',
    notPublic:
      'Подключатся только приложения, которым доступен этот адрес. Облачным Claude и ChatGPT нужен публичный адрес HTTPS: оператор задаёт его в PUBLIC_URL.',
    empty: 'Приложений пока нет',
    emptyHint: 'Приложение появится здесь, когда вы дадите ему доступ.',
    renewed: (at) => `Последний вход ${at}`,
    idle: 'Вход не выполнен',
    disconnect: 'Отключить',
    through: (place) => `Подключено через ${place}`,
    thisComputer: 'программу на компьютере участника',

    signInFirst: 'Приложение просит доступ. Войдите, чтобы увидеть какое и выбрать его права.',
    consentTitle: 'Подключение приложения',
    signedInAs: (email, tenant) => `К пространству «${tenant}» от имени ${email}`,
    switchLogin: 'Войти под другим логином',
    goesTo: 'Доступ получит',
    local: 'Программа на этом компьютере',
    callsItself: 'Называет себя',
    noName: 'Название не указано',
    unchecked: 'Не проверено: приложение может назваться как угодно.',
    describedBy: (host) => `Не проверено. Описание получено с ${host}.`,
    caution: 'Разрешайте, только если вы сами только что начали подключение и знаете адрес выше.',
    neverApproves: 'Одобрять изменения оно не сможет. Отключить его можно в любой момент.',
    allow: 'Разрешить',
    deny: 'Отказать',
    viewer: 'Ваша роль не может подключать приложения. Попросите согласующего или администратора.',
    leaving: 'Возвращаемся в приложение',
    leavingHint: 'Если оно открылось, эту страницу можно закрыть.',
    failed: 'Приложение не подключилось',
    toConsole: 'Перейти в консоль',
    errors: {
      expired: 'Запрос истёк или начат в другом браузере. Начните заново из приложения.',
      invalid_client:
        'Сервер не знает это приложение или не смог прочитать его описание. Удалите коннектор в приложении и добавьте снова.',
      invalid_redirect_uri: 'Оно просит вернуться на адрес, которого не регистрировало.',
      invalid_target: 'Оно запросило адрес другого сервера. Укажите в нём именно этот:',
      too_many_attempts: 'Из вашей сети пришло слишком много запросов. Повторите через 15 минут.',
      server_error:
        'На сервере произошла ошибка. Повторите, а если не поможет, сообщите оператору.',
      other:
        'Запрос неполон. Приложение должно запрашивать код авторизации с PKCE (S256). Подробности есть в журнале сервера.',
    },
  },
});
