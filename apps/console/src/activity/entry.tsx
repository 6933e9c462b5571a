import { clsx } from 'clsx';
import { Bot, ChevronRight, User, Zap } from 'lucide-react';
import { memo, type ReactElement, useState } from 'react';
import type { Schemas } from '../api/client';
import { useFormat } from '../i18n/format';
import { useServerText } from '../server-text';
import { Badge, type Tone } from '../ui/badge';
import { EntryDetails } from './entry-details';
import { useHeadline } from './headline';
import { useStepWords } from './step-words';
import { useWords } from './words';

type Activity = Schemas['Activity'];

const TONES: Partial<Record<Activity['status'], Tone>> = {
  proposed: 'info',
  approved: 'success',
  refused: 'warning',
  frozen: 'warning',
  flagged: 'warning',
  failed: 'danger',
  rejected: 'danger',
};
const ICONS = { key: Bot, member: User, operator: User, allowance: Zap, system: Zap };
const WENT_WRONG = ['failed', 'stale', 'unknown'] as const;

interface EntryProps {
  readonly entry: Activity;
  readonly actorName: string;
}

export const Entry = memo(function Entry({ entry, actorName }: EntryProps): ReactElement {
  const words = useWords();
  const { endings } = useStepWords();
  const format = useFormat();
  const say = useServerText();
  const [isOpen, setOpen] = useState(false);
  const headline = useHeadline(entry.tool ?? '', entry.approval);
  const settings: Partial<Record<Activity['status'], string>> = {
    policy_set: words.policy,
    watch_set: words.watch,
  };
  const [what, where] =
    entry.tool === null ? [settings[entry.status] ?? words.allWrites, ''] : headline;
  const { at, status, actor, approval, code } = entry;
  const Icon = ICONS[actor.kind];
  const cause = code && code !== 'unknown_tool' && (say('', { code }) || code.replaceAll('_', ' '));
  const trouble = WENT_WRONG.find((each) => each === approval?.status);

  return (
    <li className="border-t">
      <button
        type="button"
        aria-expanded={isOpen}
        className="grid w-full grid-cols-[1fr_auto] items-center gap-x-3 gap-y-0.5 px-4 py-2.5 text-left -outline-offset-2 hover:bg-sunken/50 sm:px-5 md:grid-cols-[4.25rem_1fr_11rem_7rem_auto]"
        onClick={() => setOpen(!isOpen)}
      >
        <time
          dateTime={at}
          className="text-[0.8125rem] whitespace-nowrap text-muted tabular-nums max-md:order-4 max-md:text-right"
        >
          {format.dateTime(at, { timeStyle: 'short' })}
        </time>
        <span className="line-clamp-5 min-w-0">
          <span className="mr-1 font-medium">{what}</span>{' '}
          <span className="text-muted max-md:block">{where || cause}</span>
        </span>
        <span className="flex min-w-0 items-center gap-1.5 text-[0.8125rem] text-muted max-md:order-3">
          <Icon className="size-3.5 shrink-0" />
          <span className="truncate">{status === 'flagged' ? words.watch : actorName}</span>
        </span>
        <span className="flex flex-col items-end gap-1 max-md:self-start md:items-start">
          <Badge tone={TONES[status]}>{words.statuses[status]}</Badge>
          {trouble && status !== 'edited' && <Badge tone="danger">{endings[trouble]}</Badge>}
        </span>
        <ChevronRight className={clsx('size-4 text-muted max-md:hidden', isOpen && 'rotate-90')} />
      </button>
      {isOpen && <EntryDetails entry={entry} />}
    </li>
  );
});
