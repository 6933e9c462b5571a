import type { ReactElement } from 'react';
import type { Schemas } from '../../api/client';
import { useFormat } from '../../i18n/format';
import { Figure } from '../facts/figures';
import { useFactWords } from '../facts/words';
import { usePlanWords } from './words';

const CENTS = { maximumFractionDigits: 2 } as const;
const CEILING = { ...CENTS, roundingMode: 'ceil' } as const;

/** What the whole plan comes to in one currency. */
export function Net({ net }: { readonly net: Schemas['NetEffect'] }): ReactElement {
  const words = usePlanWords();
  const facts = useFactWords();
  const format = useFormat();
  const { currency, cuts, rises, perDay, exposure, worstCase } = net;
  return (
    <div className="grid gap-x-8 gap-y-4 p-4 sm:p-5 @xl:grid-cols-[2fr_3fr]">
      <div>
        <p className="text-muted">{words.net(currency)}</p>
        <p className="mt-1 text-2xl font-semibold tracking-tight tabular-nums">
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
      <dl className="grid grid-cols-2 gap-3 self-center @md:grid-cols-3">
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
