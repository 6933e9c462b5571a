import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactElement, Suspense, useEffect } from 'react';
import { Redirect, Route, Router, Switch } from 'wouter';
import { CONSOLE_PATH } from './api/address';
import { queryClient } from './api/client';
import { useMe } from './api/me';
import { useLanguage } from './i18n/language';
import { pagesOf, PUBLIC_PAGES } from './pages';
import { CrashBoundary, NotFound } from './shell/dead-ends';
import { Shell } from './shell/shell';
import { SignedIn } from './shell/signed-in';
import { useTheme } from './shell/theme';

const routesOf = (pages: typeof PUBLIC_PAGES): ReactElement[] =>
  pages.map(({ path, Component }) => (
    <Route key={path} path={path}>
      <Component />
    </Route>
  ));

function MemberPages(): ReactElement {
  return (
    <Switch>
      {routesOf(pagesOf(useMe()))}
      <Route path="/">
        <Redirect to="/approvals" replace />
      </Route>
      <Route component={NotFound} />
    </Switch>
  );
}

function MemberArea(): ReactElement {
  return (
    <SignedIn>
      <Shell>
        <MemberPages />
      </Shell>
    </SignedIn>
  );
}

export function App(): ReactElement {
  const language = useLanguage();
  const theme = useTheme();
  useEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme;
  }, [language, theme]);

  return (
    <QueryClientProvider client={queryClient}>
      <Router base={CONSOLE_PATH}>
        <CrashBoundary>
          <Suspense>
            <Switch>
              {routesOf(PUBLIC_PAGES)}
              <Route component={MemberArea} />
            </Switch>
          </Suspense>
        </CrashBoundary>
      </Router>
    </QueryClientProvider>
  );
}
