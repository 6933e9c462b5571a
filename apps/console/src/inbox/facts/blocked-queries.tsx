import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { useFormat } from '../../i18n/format';
import { ExactText } from '../../ui/exact-text';
import { type Column, Table } from '../../ui/table';
import type { Preview } from '../approval';
import { useFactWords } from './words';

interface BlockedQuery {
  readonly query: string;
  readonly phrase: string;
  readonly conversions: number;
  readonly spend: { amount: string; currency: string };
}

/** Such warnings are shown as a table, and not as sentences. */
export const isBlockedQuery = (warning?: Schemas['SentenceCode']): boolean =>
  warning?.code === 'blocks_converting_query';

/** The converting queries that new negative keywords would block. */
export function BlockedQueries({ preview }: { readonly preview: Preview }): ReactNode {
  const words = useFactWords();
  const format = useFormat();
  const rows = (preview.warningCodes ?? [])
    .filter(isBlockedQuery)
    .map(({ values }) => values as unknown as BlockedQuery);
  if (rows.length === 0) return null;
  const columns: Column<BlockedQuery>[] = [
    {
      header: words.blockedQuery,
      cell: ({ query, phrase }) => (
        <>
          <ExactText text={query} />
          <span className="block text-xs text-muted">
            {words.blockedBy} <ExactText text={phrase} />
          </span>
        </>
      ),
    },
    {
      header: words.conversions,
      isNumeric: true,
      cell: ({ conversions }) => format.number(conversions, { maximumFractionDigits: 1 }),
    },
    {
      header: words.spend,
      isNumeric: true,
      cell: ({ spend }) => format.money(spend, { maximumFractionDigits: 2 }),
    },
  ];
  return (
    <div className="border-t">
      <Table label={words.blockedQuery} columns={columns} rows={rows} keyOf={(_, at) => at} />
    </div>
  );
}
