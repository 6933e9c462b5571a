import type { ReactElement } from 'react';
import { useIsLimited } from '../api/me';
import { Page } from '../ui/page';
import { ExportCard } from './export-card';
import { PastStateCard } from './past-state-card';
import { VerifyCard } from './verify-card';
import { useWords } from './words';

export default function AuditPage(): ReactElement {
  const words = useWords();
  const isLimited = useIsLimited();
  return (
    <Page title={words.title} description={words.description}>
      <ExportCard />
      {!isLimited && <VerifyCard />}
      {!isLimited && <PastStateCard />}
    </Page>
  );
}
