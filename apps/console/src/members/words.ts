import { defineWords } from '../i18n/words';

export const useWords = defineWords({
  en: {
    title: 'Members',
    description: 'The people who can see this workspace, and decide what its agents propose.',
    you: 'You',
    role: 'Role',
    roles: {
      viewer: { label: 'Viewer', hint: 'Sees everything, and changes nothing.' },
      approver: {
        label: 'Approver',
        hint: 'Decides on changes, creates keys and can freeze agents.',
      },
      admin: {
        label: 'Admin',
        hint: 'Decides, and manages members, connections, policy and the balance.',
      },
      owner: { label: 'Owner', hint: 'May do everything, and cannot be removed.' },
    },
    invite: 'Invite',
    inviteTitle: 'Invite a member',
    inviteHint: 'You get a link to pass on yourself.',
    createLink: 'Create link',
    link: 'Invitation link',
    linkTerms: (role: string, at: string): string =>
      `Whoever opens it first joins with the role “${role}”. It works until ${at}, and is shown only this once.`,
    invitations: 'Open invitations',
    until: (at: string): string => `Works until ${at}`,
    withdraw: 'Withdraw',
    changeRole: 'Change access',
    limitedTo: (clients: string): string => `Limited to: ${clients}`,
    adminSeesAll: 'An admin sees every client.',
    keysNarrow: 'Their keys lose every other client for good.',
    losesKeys:
      'A viewer has no keys. Their keys are revoked for good, and changes that wait under them are cancelled.',
    ownRole: 'This is your own role. Only another admin or the owner can give it back.',
    remove: 'Remove',
    removeTitle: (email: string): string => `Remove ${email}?`,
    removeEffect:
      'They are signed out at once. Their keys, connected apps, share links, chat links and runs end, so their agents stop. Their past decisions stay in the log.',
    theirConnections: 'They authorised these ad connections',
    andMore: (count: number): string => ` and ${count} more`,
    reconnectTheirs:
      'These keep working for as long as their own access on the platform does. Reconnect them as someone who stays.',
    transfer: 'Make owner',
    transferTitle: (email: string): string => `Make ${email} the owner?`,
    transferEffect: 'You become an admin. Only the new owner can hand ownership back.',
    transferConfirm: 'Transfer ownership',
  },
  ru: {
    title: 'Участники',
    description: 'Люди, которые видят это пространство и принимают решения по запросам агентов.',
    you: 'Вы',
    role: 'Роль',
    roles: {
      viewer: { label: 'Наблюдатель', hint: 'Видит всё, но ничего не меняет.' },
      approver: {
        label: 'Согласующий',
        hint: 'Принимает решения, создаёт ключи и может заморозить агентов.',
      },
      admin: {
        label: 'Администратор',
        hint: 'Принимает решения, управляет участниками, подключениями, правилами и балансом.',
      },
      owner: { label: 'Владелец', hint: 'Может всё, и удалить его нельзя.' },
    },
    invite: 'Пригласить',
    inviteTitle: 'Пригласить участника',
    inviteHint: 'Вы получите ссылку и передадите её сами.',
    createLink: 'Создать ссылку',
    link: 'Ссылка-приглашение',
    linkTerms: (role, at) =>
      `Первый, кто её откроет, получит роль «${role}». Ссылка действует до ${at} и показывается только один раз.`,
    invitations: 'Открытые приглашения',
    until: (at) => `Действует до ${at}`,
    withdraw: 'Отозвать',
    changeRole: 'Изменить доступ',
    limitedTo: (clients) => `Только: ${clients}`,
    adminSeesAll: 'Администратор видит всех клиентов.',
    keysNarrow: 'Ключи участника навсегда потеряют остальных клиентов.',
    losesKeys:
      'У наблюдателя не бывает ключей. Ключи участника будут отозваны навсегда, а их ожидающие изменения отменятся.',
    ownRole: 'Это ваша роль. Вернуть её сможет только другой администратор или владелец.',
    remove: 'Удалить',
    removeTitle: (email) => `Удалить ${email}?`,
    removeEffect:
      'Участник сразу потеряет доступ. Его ключи, приложения, ссылки на дашборды, привязки чатов и запуски перестанут работать. Прошлые решения останутся в журнале.',
    theirConnections: 'Участник авторизовал эти подключения',
    andMore: (count) => ` и ещё ${count}`,
    reconnectTheirs:
      'Они работают, пока у него есть доступ на самой площадке. Переподключите их от имени того, кто остаётся.',
    transfer: 'Сделать владельцем',
    transferTitle: (email) => `Сделать ${email} владельцем?`,
    transferEffect: 'Вы станете администратором. Вернуть права сможет только новый владелец.',
    transferConfirm: 'Передать права',
  },
});
