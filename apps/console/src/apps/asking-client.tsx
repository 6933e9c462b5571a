import type { ReactElement } from 'react';
import type { Schemas } from '../api/client';
import { destinationOf } from './destination';
import { useWords } from './words';

/** The server's one fact comes first, and the client's claim about itself after it. */
export function AskingClient({ client }: { readonly client: Schemas['KeyClient'] }): ReactElement {
  const words = useWords();
  const { isLocal, place } = destinationOf(client.redirectUri);
  const publisher = client.id.startsWith('https://') && new URL(client.id).host;
  return (
    <dl className="divide-y rounded-lg border bg-sunken *:px-3 *:py-2.5">
      <div>
        <dt className="text-[0.8125rem] text-muted">{words.goesTo}</dt>
        <dd className="text-base font-semibold">{isLocal ? words.local : place}</dd>
        <dd className="line-clamp-3 font-mono text-xs/5 break-all text-muted">
          {client.redirectUri}
        </dd>
      </div>
      <div>
        <dt className="text-[0.8125rem] text-muted">{words.callsItself}</dt>
        <dd>
          {client.name ? (
            <q>
              <bdi>{client.name}</bdi>
            </q>
          ) : (
            words.noName
          )}
        </dd>
        <dd className="text-[0.8125rem] text-muted">
          {publisher ? words.describedBy(publisher) : words.unchecked}
        </dd>
      </div>
    </dl>
  );
}
