import { columnsOf, type Sql } from '#libs/database';
import { inBulk, type Projection } from '#libs/event-store';
import { type Recorded, utcDayAt } from '#libs/kernel';
import { postingOf } from '../ledger.events.js';

/** The event that reserves a fee names these. The one that ends it, maybe days later, does not. */
interface Payer {
  readonly keyId: string;
  readonly tool: string;
  /** Empty for a call that is not one client's. */
  readonly clientId: string;
}

interface OpenFee extends Payer {
  readonly id: string;
}

const OPEN_FEE = 'reservation_id AS id, key_id AS "keyId", tool, client_id AS "clientId"';

interface Total extends Payer {
  readonly tenantId: string;
  readonly day: number;
  calls: number;
  fee: bigint;
  reservedChange: bigint;
}

/** Finds the payer of each fee, and stores those of the fees that outlast this page. */
async function findPayers(
  sql: Sql,
  tenantId: string,
  events: readonly Recorded[],
): Promise<Map<string, Payer>> {
  const payers = new Map<string, Payer>();
  const open = new Map<string, OpenFee>();
  const reservedEarlier: string[] = [];
  const partlyEnded: string[] = [];
  for (const event of events) {
    const posting = postingOf(event);
    const id = posting?.reservationId;
    if (id === undefined) continue;
    if (posting?.kind === 'reserve') {
      const { keyId, tool, clientId = '' } = event.data as Omit<Payer, 'clientId'> & Partial<Payer>;
      const fee = { id, keyId, tool, clientId };
      payers.set(id, fee);
      open.set(id, fee);
    } else if (posting?.leavesMicros) partlyEnded.push(id);
    else if (!open.delete(id)) reservedEarlier.push(id);
  }
  if (partlyEnded.length > 0) {
    const held = await sql.query<OpenFee>(
      `SELECT ${OPEN_FEE} FROM usage_open_fees WHERE tenant_id = $1 AND reservation_id = ANY($2)`,
      [tenantId, partlyEnded],
    );
    for (const fee of held) payers.set(fee.id, fee);
  }
  if (open.size === 0 && reservedEarlier.length === 0) return payers;
  const ended = await sql.query<OpenFee>(
    `WITH opened AS (
       INSERT INTO usage_open_fees
       SELECT $1, * FROM unnest($3::text[], $4::text[], $5::text[], $6::text[]))
     DELETE FROM usage_open_fees WHERE tenant_id = $1 AND reservation_id = ANY($2)
     RETURNING ${OPEN_FEE}`,
    [
      tenantId,
      reservedEarlier,
      ...columnsOf([...open.values()], ['id', 'keyId', 'tool', 'clientId']),
    ],
  );
  for (const fee of ended) payers.set(fee.id, fee);
  return payers;
}

function totalsOf(
  tenantId: string,
  events: readonly Recorded[],
  payers: Map<string, Payer>,
): Total[] {
  const totals = new Map<string, Total>();
  const totalOf = ({ keyId, tool, clientId }: Payer, day: number): Total => {
    const group = `${day} ${keyId} ${tool} ${clientId}`;
    let total = totals.get(group);
    if (!total) {
      total = { tenantId, day, keyId, tool, clientId, calls: 0, fee: 0n, reservedChange: 0n };
      totals.set(group, total);
    }
    return total;
  };
  for (const event of events) {
    const posting = postingOf(event);
    if (posting?.reservationId === undefined) continue;
    const payer = payers.get(posting.reservationId);
    if (!payer) throw new Error(`The fee ${posting.reservationId} was never reserved`);
    const day = utcDayAt(event.atMs);
    const micros = BigInt(posting.micros);
    const holder = totalOf(payer, day);
    holder.reservedChange += posting.kind === 'reserve' ? micros : -micros;
    if (posting.kind !== 'capture') continue;
    const charged = posting.chargedTo ? totalOf({ ...payer, ...posting.chargedTo }, day) : holder;
    charged.calls++;
    charged.fee += micros;
  }
  return [...totals.values()];
}

/** The state forgets a revoked key, and a statement must still name it. */
async function nameKeys(sql: Sql, tenantId: string, events: readonly Recorded[]): Promise<void> {
  const keys = events
    .filter(({ type }) => type === 'KeyCreated')
    .map(({ data }) => data as { keyId: string; name: string });
  if (keys.length === 0) return;
  await sql.query('INSERT INTO usage_keys SELECT $1, * FROM unnest($2::text[], $3::text[])', [
    tenantId,
    ...columnsOf(keys, ['keyId', 'name']),
  ]);
}

/** Sums fees by day, key, tool and client, so a page of calls costs a few rows and a report reads few. */
export const usageProjection: Projection = {
  name: 'usage',
  tables: ['usage_days', 'usage_open_fees', 'usage_keys'],

  ...inBulk(async (sql, streams) => {
    const totals: Total[] = [];
    for (const { id, events } of streams) {
      await nameKeys(sql, id, events);
      totals.push(...totalsOf(id, events, await findPayers(sql, id, events)));
    }
    if (totals.length === 0) return;
    await sql.query(
      `INSERT INTO usage_days AS sum SELECT * FROM unnest($1::text[],
         $2::int[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::text[])
       ON CONFLICT (tenant_id, day, key_id, tool, client_id) DO UPDATE SET
         calls = sum.calls + excluded.calls,
         fee_micros = sum.fee_micros + excluded.fee_micros,
         reserved_change_micros = sum.reserved_change_micros + excluded.reserved_change_micros`,
      columnsOf(totals, [
        'tenantId',
        'day',
        'keyId',
        'tool',
        'calls',
        'fee',
        'reservedChange',
        'clientId',
      ]),
    );
  }),
};
