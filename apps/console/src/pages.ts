import {
  AppWindow,
  Bot,
  BellRing,
  BriefcaseBusiness,
  CircleUser,
  Cpu,
  History,
  Inbox,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  MoonStar,
  Plug,
  Rocket,
  Scale,
  ScrollText,
  Server,
  Users,
  Wallet,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Me, Permission } from './api/me';
import type { Language } from './i18n/language';
import { InboxPage } from './inbox/inbox-page';
import { InboxCount } from './inbox/queue/counts';

interface MenuEntry {
  readonly group: 'work' | 'settings';
  readonly href: string;
  readonly icon: LucideIcon;
  readonly label: Record<Language, string>;
  readonly needs?: Permission;
  readonly Count?: ComponentType;
}

interface ConsolePage {
  readonly path: string;
  readonly Component: ComponentType;
  readonly menu?: MenuEntry;
  /** It makes no request that a member who is limited to clients is refused. */
  readonly admitsLimited?: boolean;
}

// Only the inbox is in the first download: every other page is `lazy`.

/** Behind the sign-in, inside the shell. The menu keeps this order. */
const MEMBER_PAGES: readonly ConsolePage[] = [
  {
    path: '/approvals/:id?',
    admitsLimited: true,
    Component: InboxPage,
    menu: {
      group: 'work',
      href: '/approvals',
      icon: Inbox,
      label: { en: 'Inbox', ru: 'Входящие' },
      Count: InboxCount,
    },
  },
  {
    path: '/activity',
    admitsLimited: true,
    Component: lazy(() => import('./activity/activity-page')),
    menu: {
      group: 'work',
      href: '/activity',
      icon: History,
      label: { en: 'Activity', ru: 'Журнал' },
    },
  },
  {
    path: '/watch',
    admitsLimited: true,
    Component: lazy(() => import('./watch/watch-page')),
    menu: {
      group: 'work',
      href: '/watch',
      icon: MoonStar,
      label: { en: 'Night watch', ru: 'Ночной дозор' },
    },
  },
  {
    path: '/runs',
    admitsLimited: true,
    Component: lazy(() => import('./runs/runs-page')),
    menu: { group: 'work', href: '/runs', icon: Bot, label: { en: 'Runs', ru: 'Запуски' } },
  },
  { path: '/runs/:id', admitsLimited: true, Component: lazy(() => import('./runs/run-page')) },
  {
    path: '/dashboards',
    admitsLimited: true,
    Component: lazy(() => import('./dashboards/dashboards-page')),
    menu: {
      group: 'work',
      href: '/dashboards',
      icon: LayoutDashboard,
      label: { en: 'Dashboards', ru: 'Дашборды' },
    },
  },
  {
    path: '/dashboards/:id',
    admitsLimited: true,
    Component: lazy(() => import('./dashboards/dashboard-page')),
  },
  {
    path: '/clients',
    admitsLimited: true,
    Component: lazy(() => import('./clients/clients-page')),
    menu: {
      group: 'work',
      href: '/clients',
      icon: BriefcaseBusiness,
      label: { en: 'Clients', ru: 'Клиенты' },
    },
  },
  {
    path: '/balance',
    admitsLimited: true,
    Component: lazy(() => import('./balance/balance-page')),
    menu: { group: 'work', href: '/balance', icon: Wallet, label: { en: 'Balance', ru: 'Баланс' } },
  },
  {
    path: '/approvals/:id/receipt',
    admitsLimited: true,
    Component: lazy(() => import('./audit/receipt-page')),
  },
  {
    path: '/audit',
    admitsLimited: true,
    Component: lazy(() => import('./audit/audit-page')),
    menu: { group: 'work', href: '/audit', icon: ScrollText, label: { en: 'Audit', ru: 'Аудит' } },
  },
  {
    path: '/connections',
    admitsLimited: true,
    Component: lazy(() => import('./connections/connections-page')),
    menu: {
      group: 'settings',
      href: '/connections',
      icon: Plug,
      label: { en: 'Connections', ru: 'Подключения' },
    },
  },
  {
    path: '/models',
    Component: lazy(() => import('./runs/models-page')),
    menu: { group: 'settings', href: '/models', icon: Cpu, label: { en: 'Models', ru: 'Модели' } },
  },
  {
    path: '/upstreams',
    Component: lazy(() => import('./upstreams/upstreams-page')),
    menu: {
      group: 'settings',
      href: '/upstreams',
      icon: Server,
      label: { en: 'Upstreams', ru: 'Серверы MCP' },
    },
  },
  {
    path: '/keys',
    admitsLimited: true,
    Component: lazy(() => import('./keys/keys-page')),
    menu: {
      group: 'settings',
      href: '/keys',
      icon: KeyRound,
      label: { en: 'API keys', ru: 'Ключи API' },
    },
  },
  {
    path: '/apps',
    admitsLimited: true,
    Component: lazy(() => import('./apps/apps-page')),
    menu: {
      group: 'settings',
      href: '/apps',
      icon: AppWindow,
      label: { en: 'Connected apps', ru: 'Приложения' },
    },
  },
  {
    path: '/channels',
    admitsLimited: true,
    Component: lazy(() => import('./channels/channels-page')),
    menu: {
      group: 'settings',
      href: '/channels',
      icon: BellRing,
      label: { en: 'Channels', ru: 'Каналы' },
    },
  },
  {
    path: '/policy',
    Component: lazy(() => import('./policy/policy-page')),
    menu: {
      group: 'settings',
      href: '/policy',
      icon: Scale,
      label: { en: 'Policy', ru: 'Правила' },
    },
  },
  {
    path: '/members',
    admitsLimited: true,
    Component: lazy(() => import('./members/members-page')),
    menu: {
      group: 'settings',
      href: '/members',
      icon: Users,
      label: { en: 'Members', ru: 'Участники' },
    },
  },
  {
    path: '/account',
    admitsLimited: true,
    Component: lazy(() => import('./account/account-page')),
    menu: {
      group: 'settings',
      href: '/account',
      icon: CircleUser,
      label: { en: 'Your account', ru: 'Ваш профиль' },
    },
  },
  {
    path: '/start',
    Component: lazy(() => import('./start/start-page')),
    menu: {
      group: 'settings',
      href: '/start',
      icon: Rocket,
      label: { en: 'Get started', ru: 'Начало работы' },
      needs: 'own_keys',
    },
  },
  { path: '/restore', Component: lazy(() => import('./restore/restore-page')) },
];

export const pagesOf = ({ clientIds }: Me): readonly ConsolePage[] =>
  MEMBER_PAGES.filter(({ admitsLimited }) => !clientIds || admitsLimited);

/** Open to anyone. Each draws its own frame. */
export const PUBLIC_PAGES: readonly ConsolePage[] = [
  { path: '/setup', Component: lazy(() => import('./sign-in/setup-page')) },
  { path: '/join', Component: lazy(() => import('./sign-in/join-page')) },
  { path: '/forgot', Component: lazy(() => import('./sign-in/forgot-page')) },
  { path: '/reset', Component: lazy(() => import('./sign-in/reset-page')) },
  { path: '/connected/:platform', Component: lazy(() => import('./connections/consent-page')) },
  { path: '/authorize', Component: lazy(() => import('./apps/refused-page')) },
  { path: '/authorize/:id', Component: lazy(() => import('./apps/authorize-page')) },
  { path: '/shared', Component: lazy(() => import('./dashboards/shared-page')) },
];
