import type { ReactElement, ReactNode } from 'react';
import { api, NOT_LIVE } from '../../api/client';
import { useFormat } from '../../i18n/format';
import { type Approval, subjectOf } from '../approval';
import { useFactWords } from './words';

function Figure({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <div className="flex flex-col justify-between">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="mt-0.5 text-base font-semibold tabular-nums">{children}</dd>
    </div>
  );
}

/** It comes from the platform, so the card does not wait for it. */
function RecentResults(path: { accountId: string; campaignId: string }): ReactElement {
  const words = useFactWords();
  const format = useFormat();
  const { data, error } = api.useQuery(
    'get',
    '/v1/accounts/{accountId}/campaigns/{campaignId}/recent',
    { params: { path } },
    NOT_LIVE,
  );
  const absent = (text: string): ReactElement => (
    <span className="text-sm font-normal text-muted">{text}</span>
  );
  const waiting = absent(error ? words.unavailable : '…');
  return (
    <>
      <Figure label={words.recentSpend}>
        {data ? format.money(data.spend, { maximumFractionDigits: 2 }) : waiting}
      </Figure>
      <Figure label={words.recentConversions}>
        {!data && waiting}
        {data &&
          (data.conversions === null
            ? absent(words.notCounted)
            : format.number(data.conversions, { maximumFractionDigits: 1 }))}
      </Figure>
    </>
  );
}

/** What the change can cost, beside what the campaign has been doing. */
export function Figures({ approval }: { readonly approval: Approval }): ReactNode {
  const words = useFactWords();
  const format = useFormat();
  const { preview, status, revert } = approval;
  // A temporary change's worst case counted on its revert.
  const worstCase = revert?.status !== 'kept' && preview.worstCase;
  const account = subjectOf(preview, 'account');
  const campaign = subjectOf(preview, 'campaign');
  const recent = status === 'pending' && account && campaign && (
    <RecentResults accountId={account.id} campaignId={campaign.id} />
  );
  if (!worstCase && !recent) return null;
  // Rounded up, since it is a ceiling.
  const ceiling = { maximumFractionDigits: 2, roundingMode: 'ceil' } as const;
  return (
    <dl className="grid grid-cols-2 gap-x-3 gap-y-4 border-t p-4 sm:px-5 @xl:grid-cols-4">
      {worstCase && (
        <>
          <Figure label={words.worstDay}>{format.money(worstCase.day, ceiling)}</Figure>
          <Figure label={words.worstMonth}>{format.money(worstCase.restOfMonth, ceiling)}</Figure>
        </>
      )}
      {recent}
    </dl>
  );
}
