import type { ReactNode } from 'react';
import { api, type Got } from '../../api/client';
import { useFormat } from '../../i18n/format';
import { Badge, type Tone } from '../../ui/badge';

export const useCounts = (clientId?: string): Got<'/v1/approvals/counts'> =>
  api.useQuery('get', '/v1/approvals/counts', { params: { query: { clientId } } }).data ?? {
    pending: 0,
    unknown: 0,
  };

export function Count({ count, tone }: { count: number; tone: Tone }): ReactNode {
  const format = useFormat();
  return count > 0 && <Badge tone={tone}>{format.number(count)}</Badge>;
}

/** How many requests need a person, for the menu. */
export function InboxCount(): ReactNode {
  const { pending, unknown } = useCounts();
  return <Count count={pending + unknown} tone={unknown > 0 ? 'danger' : 'success'} />;
}
