import type { ReactElement, ReactNode } from 'react';
import { Segments } from '../ui/segments';
import { Ticks } from '../ui/ticks';
import { useClients } from './clients';
import { useLimitWords } from './limit-words';

const CLIENTS_NAMED = 3;

/** Client ids, or null for no limit. */
export type Limit = string[] | null;

/** Gives a limit in a few words, and nothing for no limit. */
export function useLimitText(): (limit: Limit) => string | undefined {
  const words = useLimitWords();
  const clients = useClients();
  return (limit) => {
    if (!limit) return undefined;
    if (limit.length === 0) return words.none;
    const labels = clients.filter(({ id }) => limit.includes(id)).map(({ label }) => label);
    const isNamed = labels.length === limit.length && limit.length <= CLIENTS_NAMED;
    return isNamed ? labels.join(', ') : words.count(limit.length);
  };
}

export function ClientTicks(props: {
  readonly chosen: readonly string[];
  readonly onChange: (ids: string[]) => void;
}): ReactElement {
  const words = useLimitWords();
  return (
    <Ticks
      {...props}
      options={useClients()}
      searchLabel={words.find}
      countText={words.count(props.chosen.length)}
      problem={props.chosen.length === 0 ? words.chooseOne : undefined}
    />
  );
}

interface LimitFieldProps {
  readonly of: 'member' | 'channel';
  readonly value: Limit;
  readonly onChange: (limit: Limit) => void;
}

/** A workspace that has no clients is not asked. */
export function LimitField({ of, value, onChange }: LimitFieldProps): ReactNode {
  const words = useLimitWords();
  if (useClients().length === 0 && !value) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <p className="font-medium">{words.clients}</p>
      <Segments
        label={words.clients}
        value={value ? 'chosen' : 'all'}
        options={(['all', 'chosen'] as const).map((each) => ({ value: each, label: words[each] }))}
        onChange={(choice) => onChange(choice === 'all' ? null : [])}
      />
      {value && (
        <>
          <p className="text-[0.8125rem] text-muted">{words.hints[of]}</p>
          <ClientTicks chosen={value} onChange={onChange} />
        </>
      )}
    </div>
  );
}
