import { clsx } from 'clsx';
import { LogOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { Link, useLocation } from 'wouter';
import { useMe } from '../api/me';
import { signOut } from '../api/session';
import { useLanguage } from '../i18n/language';
import { pagesOf } from '../pages';
import { Button } from '../ui/button';
import { LanguageChoice, ThemeChoice } from './preferences';
import { useWords } from './words';

const MENUS = ['work', 'settings'] as const;

/** The sidebar's content, which a phone shows in a sheet. */
export function Navigation({ onLeave }: { readonly onLeave?: () => void }): ReactElement {
  const words = useWords();
  const language = useLanguage();
  const me = useMe();
  const [location] = useLocation();
  const entries = pagesOf(me)
    .flatMap(({ menu }) => menu ?? [])
    .filter(({ needs }) => !needs || me.permissions.includes(needs));

  return (
    <div className="flex flex-1 flex-col justify-between gap-5">
      <nav aria-label={words.navigation} className="flex flex-col gap-4">
        {MENUS.map((group) => (
          <ul key={group} className="grid grid-cols-2 gap-0.5 empty:hidden lg:grid-cols-1">
            {entries
              .filter((entry) => entry.group === group)
              .map(({ href, icon: Icon, label, Count }) => (
                <li key={href}>
                  <Link
                    href={href}
                    onClick={onLeave}
                    aria-current={location.startsWith(href) ? 'page' : undefined}
                    className={clsx(
                      'flex min-h-10 items-center gap-2.5 rounded-lg px-2.5 font-medium text-muted hover:bg-sunken hover:text-ink lg:min-h-8',
                      'aria-[current]:bg-line/70 aria-[current]:text-ink',
                    )}
                  >
                    <Icon className="size-4 shrink-0" />
                    <span className="flex-1 truncate">{label[language]}</span>
                    {Count && <Count />}
                  </Link>
                </li>
              ))}
          </ul>
        ))}
      </nav>
      <div className="flex flex-col gap-2">
        <ThemeChoice />
        <LanguageChoice />
        <div className="flex items-center gap-1 pl-2.5">
          <span className="flex-1 truncate text-[0.8125rem] text-muted">{me.email}</span>
          <Button
            look="quiet"
            size="small"
            icon={LogOut}
            aria-label={words.signOut}
            title={words.signOut}
            onClick={() => void signOut()}
          />
        </div>
      </div>
    </div>
  );
}
