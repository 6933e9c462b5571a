import { asText, dateOf, utcDayAt } from '#libs/kernel';
import type { Days } from './days.rules.js';

export interface FeeLine {
  readonly day: number;
  readonly keyId: string;
  readonly keyName: string;
  readonly tool: string;
  readonly clientId: string;
  readonly calls: number;
  readonly micros: string;
}

export interface FundingLine {
  readonly atMs: number;
  readonly kind: 'credit' | 'reverse';
  readonly micros: string;
  readonly note: string | null;
}

export interface StatementFacts {
  /** From the tenant's first day to the statement's last. */
  readonly funding: readonly FundingLine[];
  readonly fees: readonly FeeLine[];
  readonly sums: Readonly<Record<'feesBefore' | 'reservedBefore' | 'reservedAfter', string>>;
}

export const STATEMENT_COLUMNS = [
  'date',
  'type',
  'description',
  'tool',
  'keyName',
  'keyId',
  'calls',
  'amount',
  'balance',
  'reserved',
  'currency',
  'client',
] as const;

/** A client is told nothing of the workspace's balance. */
export const CLIENT_STATEMENT_COLUMNS = STATEMENT_COLUMNS.filter(
  (name) => !['description', 'balance', 'reserved'].includes(name),
);

/** By id. A deleted client has none, and is named by its id. */
type Labels = Pick<ReadonlyMap<string, string>, 'get'>;

type Cells = Partial<Record<(typeof STATEMENT_COLUMNS)[number], string | number | bigint>>;
type Movement = Cells & { readonly day: number; readonly amount: bigint };

const funded = ({ atMs, kind, micros, note }: FundingLine): Movement => ({
  day: utcDayAt(atMs),
  type: kind === 'credit' ? 'credit' : 'reversal',
  description: asText(note ?? ''),
  amount: kind === 'credit' ? BigInt(micros) : -BigInt(micros),
});

const charged = (
  { day, tool, keyName, keyId, calls, micros, clientId }: FeeLine,
  labels: Labels,
): Movement => ({
  client: asText(labels.get(clientId) ?? clientId),
  day,
  type: 'fees',
  tool: asText(tool),
  keyName: asText(keyName),
  keyId,
  calls,
  amount: -BigInt(micros),
});

/**
 * The balance is available plus reserved funds, so reserving or releasing a fee does not move it.
 * The first and last rows say how much of it was reserved.
 */
export function* statementRows(
  facts: StatementFacts,
  days: Days,
  currency: string,
  labels: Labels,
): Iterable<Cells> {
  const funding = facts.funding.map(funded);
  let balance = -BigInt(facts.sums.feesBefore);
  for (const { day, amount } of funding) if (day < days.first) balance += amount;
  const standing = (type: string, day: number, reserved: string): Cells => ({
    date: dateOf(day),
    type,
    balance,
    reserved: BigInt(reserved),
    currency,
  });

  yield standing('opening_balance', days.first, facts.sums.reservedBefore);
  const movements = [
    ...funding.filter(({ day }) => day >= days.first),
    ...facts.fees.map((fee) => charged(fee, labels)),
  ];
  for (const movement of movements.toSorted((a, b) => a.day - b.day)) {
    balance += movement.amount;
    yield Object.assign(movement, { date: dateOf(movement.day), balance, currency });
  }
  yield standing('closing_balance', days.last, facts.sums.reservedAfter);
}

/** Only fees, and their total. */
export function* clientStatementRows(
  fees: readonly FeeLine[],
  days: Days,
  currency: string,
  labels: Labels,
): Iterable<Cells> {
  const total = { date: dateOf(days.last), type: 'total', calls: 0, amount: 0n, currency };
  for (const fee of fees) {
    const row = charged(fee, labels);
    total.calls += fee.calls;
    total.amount += row.amount;
    yield { ...row, date: dateOf(fee.day), currency };
  }
  yield total;
}
