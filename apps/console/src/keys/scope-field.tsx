import type { ReactElement } from 'react';
import { usePlatforms, usePlatformTitle } from '../api/catalog';
import { useAll } from '../api/lists';
import { useIsLimited } from '../api/me';
import { useClients } from '../clients/clients';
import { ClientTicks } from '../clients/limit-field';
import { useWords as useConnectionWords } from '../connections/words';
import { Choice } from '../ui/field';
import { Segments } from '../ui/segments';
import { Loaded } from '../ui/states';
import { Ticks } from '../ui/ticks';
import { UpstreamTicks } from '../upstreams/upstream-ticks';
import { useWords } from './words';

export const ACCESSES = ['read', 'write'] as const;
const REACHES = ['all', 'clients', 'platforms', 'accounts'] as const;

export interface Scope {
  readonly reach: (typeof REACHES)[number];
  readonly ids: readonly string[];
  readonly upstreamIds?: string[];
}

/** As the API takes it. */
export const scopeLists = ({
  reach,
  ids,
  upstreamIds,
}: Scope): Partial<Record<'clientIds' | 'platforms' | 'accountIds' | 'upstreamIds', string[]>> => ({
  upstreamIds,
  clientIds: reach === 'clients' ? [...ids] : undefined,
  platforms: reach === 'platforms' ? [...ids] : undefined,
  accountIds: reach === 'accounts' ? [...ids] : undefined,
});

interface ScopeProps {
  readonly scope: Scope;
  readonly onChange: (scope: Scope) => void;
}

function Tick(props: ScopeProps & { id: string; label: string }): ReactElement {
  const { scope, id } = props;
  const others = scope.ids.filter((other) => other !== id);
  return (
    <Choice
      label={props.label}
      checked={scope.ids.includes(id)}
      onChange={({ target }) =>
        props.onChange({ ...scope, ids: target.checked ? [...others, id] : others })
      }
    />
  );
}

function AccountTicks({ scope, onChange }: ScopeProps): ReactElement {
  const words = useWords();
  const sandboxLabel = useConnectionWords().sandbox;
  return (
    <Loaded query={useAll('/v1/accounts')}>
      {(accounts) => (
        <Ticks
          options={accounts.map(({ id, name, sandbox, client }) => ({
            id,
            label: name,
            hint: [client?.label, id, sandbox && sandboxLabel].filter(Boolean).join(' · '),
          }))}
          chosen={scope.ids}
          searchLabel={words.findAccount}
          countText={words.accounts(scope.ids.length)}
          onChange={(ids) => onChange({ ...scope, ids })}
        />
      )}
    </Loaded>
  );
}

export function ScopeField(props: ScopeProps & { readonly error?: string }): ReactElement {
  const words = useWords();
  const platforms = usePlatforms();
  const titleOf = usePlatformTitle();
  const { reach } = props.scope;
  const hasClients = useClients().length > 0;
  const isLimited = useIsLimited();
  const reaches = REACHES.filter((each) => hasClients || each !== 'clients');
  return (
    <div className="flex flex-col gap-1.5">
      <p className="font-medium">{words.reach}</p>
      <Segments
        label={words.reach}
        value={reach}
        options={reaches.map((value) => ({ value, label: words.reaches[value] }))}
        onChange={(chosen) => props.onChange({ ...props.scope, reach: chosen, ids: [] })}
      />
      <p className="text-[0.8125rem] text-muted">
        {isLimited && reach === 'all' ? words.ownClients : words.reachHints[reach]}
      </p>
      {reach === 'platforms' &&
        platforms.map(({ id }) => <Tick key={id} {...props} id={id} label={titleOf(id)} />)}
      {reach === 'clients' && (
        <ClientTicks
          chosen={props.scope.ids}
          onChange={(ids) => props.onChange({ ...props.scope, ids })}
        />
      )}
      {reach === 'accounts' && <AccountTicks {...props} />}
      {props.error && (
        <p role="alert" className="text-[0.8125rem] text-danger">
          {props.error}
        </p>
      )}
      <UpstreamTicks
        chosen={props.scope.upstreamIds}
        isAllByDefault={reach === 'all'}
        onChange={(upstreamIds) => props.onChange({ ...props.scope, upstreamIds })}
      />
    </div>
  );
}
