import type { ReactElement } from 'react';
import type { Schemas } from '../../api/client';
import { useFormat } from '../../i18n/format';
import { useFactWords } from '../facts/words';
import { usePlanWords } from './words';

const CENTS = { maximumFractionDigits: 2 } as const;
const CEILING = { ...CENTS, roundingMode: 'ceil' } as const;

function Figure({ label, children }: { label: string; children: string }): ReactElement {
  return (
    <div className="flex items-baseline justify-between gap-3">
      <dt className="text-muted">{label}</dt>
      <dd className="font-medium whitespace-nowrap tabular-nums">{children}</dd>
    </div>
  );
}

/** What the whole plan comes to in one currency. */
export function Net({ net }: { readonly net: Schemas['NetEffect'] }): ReactElement {
  const words = usePlanWords();
  const facts = useFactWords();
  const format = useFormat();
  const { currency, cuts, rises, perDay, exposure, worstCase } = net;
  return (
    <div className="grid gap-x-6 gap-y-3 p-4 sm:p-5 @xl:grid-cols-[1fr_19rem]">
      <div>
        <p className="text-muted">{words.net(currency)}</p>
        <p className="mt-1 flex flex-wrap items-baseline gap-x-1.5 text-2xl font-semibold tracking-tight tabular-nums">
          {format.money(perDay, { ...CENTS, signDisplay: 'exceptZero' })}{' '}
          <span className="text-sm font-normal tracking-normal whitespace-nowrap text-muted">
            {facts.periods.daily}
          </span>
        </p>
        <p className="mt-0.5 flex flex-wrap gap-x-3 text-xs text-muted tabular-nums">
          <span>
            {words.cuts} {format.money(cuts, CENTS)}
          </span>
          <span>
            {words.rises} {format.money(rises, CENTS)}
          </span>
        </p>
      </div>
      <dl className="flex flex-col gap-1 self-center">
        <Figure label={words.atStake}>{format.money(exposure, CEILING)}</Figure>
        {worstCase && (
          <>
            <Figure label={facts.worstDay}>{format.money(worstCase.day, CEILING)}</Figure>
            <Figure label={facts.worstMonth}>{format.money(worstCase.restOfMonth, CEILING)}</Figure>
          </>
        )}
      </dl>
    </div>
  );
}
