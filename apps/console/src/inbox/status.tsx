import { Clock, Users } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { defineWords } from '../i18n/words';
import { Badge, type Tone } from '../ui/badge';
import { useNow } from '../ui/time';
import type { Approval } from './approval';

const HOUR_MS = 3_600_000;

type Standing = Approval['status'] | 'partly';

export const STANDING_TONES: Record<Standing, Tone> = {
  pending: 'warning',
  approved: 'info',
  executing: 'info',
  succeeded: 'success',
  partly: 'warning',
  failed: 'danger',
  stale: 'warning',
  unknown: 'danger',
  rejected: 'neutral',
  expired: 'neutral',
  cancelled: 'neutral',
};

const useWords = defineWords({
  en: {
    left: (time: string): string => `${time} left`,
    votes: (given: number, needed: number): string => `${given} of ${needed}`,
    approved: 'Approved',
    executing: 'Sending',
    succeeded: 'Done',
    partly: 'Partly done',
    failed: 'Failed',
    stale: 'Out of date',
    unknown: 'Outcome unknown',
    rejected: 'Rejected',
    expired: 'Expired',
    cancelled: 'Cancelled',
  },
  ru: {
    left: (time) => `ещё ${time}`,
    votes: (given, needed) => `${given} из ${needed}`,
    approved: 'Одобрено',
    executing: 'Отправляется',
    succeeded: 'Выполнено',
    partly: 'Выполнено частично',
    failed: 'Ошибка',
    stale: 'Устарело',
    unknown: 'Исход неизвестен',
    rejected: 'Отклонено',
    expired: 'Срок истёк',
    cancelled: 'Отменено',
  },
});

type Standable = Pick<Approval, 'status'> & { readonly result?: { code: string } | null };

export const standingOf = ({ status, result }: Standable): Standing =>
  result?.code === 'partly_applied' ? 'partly' : status;

function TimeLeft({ until }: { readonly until: string }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const leftMs = Math.max(0, Date.parse(until) - useNow());
  return (
    <Badge tone={leftMs < HOUR_MS ? 'warning' : 'neutral'} icon={Clock}>
      <time dateTime={until} title={format.dateTime(until)}>
        {words.left(format.duration(leftMs))}
      </time>
    </Badge>
  );
}

export function StandingBadge({
  standing,
}: {
  standing: Exclude<Standing, 'pending'>;
}): ReactElement {
  return <Badge tone={STANDING_TONES[standing]}>{useWords()[standing]}</Badge>;
}

export function VotesBadge({ approval: { votes } }: { readonly approval: Approval }): ReactNode {
  const words = useWords();
  if (!votes) return null;
  return (
    <Badge tone={votes.given > 0 ? 'info' : 'neutral'} icon={Users}>
      {words.votes(votes.given, votes.needed)}
    </Badge>
  );
}

/** The time left while it waits, and afterwards how it stands. */
export function StatusBadge({ approval }: { readonly approval: Approval }): ReactElement {
  const standing = standingOf(approval);
  if (standing === 'pending') return <TimeLeft until={approval.expiresAt} />;
  return <StandingBadge standing={standing} />;
}
