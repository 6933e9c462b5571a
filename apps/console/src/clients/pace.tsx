import { clsx } from 'clsx';
import type { ReactElement } from 'react';
import type { Got, Schemas } from '../api/client';
import { useFormat } from '../i18n/format';
import { Badge, type Tone } from '../ui/badge';
import { useWords } from './words';

export type PaceRow = Got<'/v1/pace'>['items'][number];
type Pace = Schemas['Pace'];

const LOOKS: Record<Pace['verdict'], [Tone, bar: string]> = {
  on_pace: ['success', 'bg-brand'],
  over_pace: ['warning', 'bg-warning'],
  under_pace: ['info', 'bg-info'],
  target_exceeded: ['danger', 'bg-danger'],
  no_target: ['neutral', ''],
  unknown: ['warning', 'bg-muted'],
};

export function Verdict({ pace }: { readonly pace: Pace }): ReactElement {
  return <Badge tone={LOOKS[pace.verdict][0]}>{useWords().verdicts[pace.verdict]}</Badge>;
}

/** One client's month in one currency. The bar is the spend, and its mark what is expected by today. */
export function PaceLine({ row }: { readonly row: PaceRow }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const { verdict, spent, target, expectedByToday, projected, spentWithoutTarget } = row.pace;
  const whole = (money: Schemas['Money']): string =>
    format.money(money, { maximumFractionDigits: 0 });
  const shareOf = (money?: Schemas['Money']): string =>
    `${Math.min(100, (100 * Number(money?.amount)) / Number(target?.amount))}%`;
  const details = [
    expectedByToday && words.expected(whole(expectedByToday)),
    projected && words.projected(whole(projected)),
    spentWithoutTarget && words.untargeted(whole(spentWithoutTarget)),
    row.sandbox && words.sandbox,
  ];
  return (
    <div className="flex flex-col gap-1.5 tabular-nums">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
        <p>
          {spent ? <span className="font-semibold">{whole(spent)}</span> : row.currency}{' '}
          <span className="text-muted">{target ? words.of(whole(target)) : words.thisMonth}</span>
        </p>
        <Verdict pace={row.pace} />
      </div>
      {target && (
        <div aria-hidden className="relative h-1.5 rounded-full bg-line">
          <div
            className={clsx('h-full rounded-full', LOOKS[verdict][1])}
            style={{ width: shareOf(spent) }}
          />
          <div
            className="absolute -inset-y-0.5 -ml-0.5 w-0.5 rounded-full bg-ink"
            style={{ left: shareOf(expectedByToday) }}
          />
        </div>
      )}
      <p className="text-xs text-muted">{details.filter(Boolean).join(' · ')}</p>
    </div>
  );
}
