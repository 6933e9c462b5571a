import { type ComponentType, type ReactElement, useState } from 'react';
import { usePlatformTitle } from '../api/catalog';
import { type ItemOf, useAll } from '../api/lists';
import { useCan, useMe } from '../api/me';
import { useFeeCurrency } from '../balance/fee-currency';
import { destinationOf } from '../apps/destination';
import { useWords as useClientWords } from '../apps/words';
import { useLimitText } from '../clients/limit-field';
import { useFormat } from '../i18n/format';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { LongRows } from '../ui/long-rows';
import { Row } from '../ui/rows';
import { FeeCapDialog, type KeyDialogProps, RevokeDialog } from './key-dialogs';
import { useWords } from './words';

type Key = ItemOf<'/v1/keys'>;

const ACCOUNTS_NAMED = 3;

interface OpenDialog {
  readonly Dialog: ComponentType<KeyDialogProps>;
  readonly apiKey: Key;
}

export function KeyList({ label, keys }: { label: string; keys: Key[] }): ReactElement {
  const [open, onOpen] = useState<OpenDialog>();
  const clientWords = useClientWords();
  const renewals = new Map(
    useAll('/v1/oauth/grants').data?.map((each) => [each.keyId, each.renewedAt]),
  );
  const words = useWords();
  const titleOf = usePlatformTitle();
  const format = useFormat();
  const limitText = useLimitText();
  const me = useMe();
  const canChangeAny = useCan('manage_keys');
  const currency = useFeeCurrency();
  const emails = new Map(useAll('/v1/members').data?.map(({ id, email }) => [id, email]));
  const accounts = useAll('/v1/connections').data?.flatMap((connection) => connection.accounts);
  const accountNames = new Map(accounts?.map(({ id, name }) => [id, name]));

  const aliases = new Map(useAll('/v1/upstreams').data?.map(({ id, alias }) => [id, alias]));

  function reachOf({ platforms, accountIds, clientIds }: Key): (string | undefined)[] {
    if (!platforms && !accountIds && !clientIds) return [words.allAccounts];
    const names = Array.from(accountIds ?? [], (id) => accountNames.get(id) ?? id);
    return [
      limitText(clientIds),
      Array.from(platforms ?? [], titleOf).join(', '),
      names.length > ACCOUNTS_NAMED ? words.accounts(names.length) : names.join(', '),
    ];
  }

  function clientLineOf({ id, client }: Key): string | undefined {
    if (!client) return undefined;
    const { isLocal, place } = destinationOf(client.redirectUri);
    const renewedAt = renewals.get(id);
    const through = clientWords.through(isLocal ? clientWords.thisComputer : place);
    return renewedAt ? `${through} · ${clientWords.renewed(format.dateTime(renewedAt))}` : through;
  }

  function rowOf(key: Key): ReactElement {
    const { expiresAt, dailyFeeCap: amount } = key;
    const isExpired = expiresAt !== null && Date.parse(expiresAt) <= Date.now();
    const limits = [
      ...reachOf(key),
      Array.from(key.tools ?? key.upstreamIds ?? [], (id) => aliases.get(id) ?? id).join(', '),
      amount && currency && words.capped(format.money({ amount, currency })),
      expiresAt && !isExpired && words.expires(format.dateTime(expiresAt)),
    ];
    const origin = [words.made(format.dateTime(key.createdAt)), emails.get(key.memberId)];
    return (
      <Row
        key={key.id}
        title={key.name}
        badges={
          <>
            <Badge tone={key.access === 'write' ? 'info' : 'neutral'}>
              {words.accesses[key.access].label}
            </Badge>
            {isExpired && <Badge tone="warning">{words.expired}</Badge>}
            {renewals.get(key.id) === null && <Badge tone="warning">{clientWords.idle}</Badge>}
          </>
        }
        actions={
          (canChangeAny || key.memberId === me.memberId) && (
            <>
              <Button size="small" onClick={() => onOpen({ Dialog: FeeCapDialog, apiKey: key })}>
                {words.changeCap}
              </Button>
              <Button size="small" onClick={() => onOpen({ Dialog: RevokeDialog, apiKey: key })}>
                {key.client ? clientWords.disconnect : words.revoke}
              </Button>
            </>
          )
        }
      >
        <p>{limits.filter(Boolean).join(' · ')}</p>
        {key.client && <p>{clientLineOf(key)}</p>}
        <p>{origin.filter(Boolean).join(' · ')}</p>
      </Row>
    );
  }

  return (
    <>
      <LongRows
        label={label}
        items={keys.toReversed()}
        textOf={({ name, memberId }) => `${name} ${emails.get(memberId) ?? ''}`}
      >
        {rowOf}
      </LongRows>
      {open && <open.Dialog apiKey={open.apiKey} onClose={() => onOpen(undefined)} />}
    </>
  );
}
