import { Injectable } from '@nestjs/common';
import { Database } from '#libs/database';
import {
  BrokenChainError,
  chainHash,
  chainStart,
  eventOf,
  EventStore,
  type Link,
  readStoredAfter,
  type StoredEvent,
} from '#libs/event-store';
import { exportLimitOf, limitOf, Logins, visibleMembers, type WithAccess } from '#libs/identity';
import { invalidInput, notFound, orThrow, RefusalError } from '#libs/kernel';
import type { WithLedger } from '#libs/ledger';
import { type Caller, Tenants } from '#libs/tenant';
import { firstHashOf, FORMAT, hashedHeader, type Header, lineOf } from '../format/lines.js';
import { Trails } from '../history/trails.js';
import { Signer, type Tip } from '../signer.js';
import { csvOf, endRow, rowOf } from './audit-csv.js';
import { ClientEntries } from './client-entries.js';
import { Entries, type Entry, matcherOf } from './entries.js';
import type { ExportQuery, Filter } from './export-query.js';

// Small enough that a page's text dies young, which keeps the heap flat.
const PAGE_EVENTS = 250;

const NO_SUCH_MEMBER = invalidInput(
  'actor: no member has this e-mail address. For one who has left, give the id.',
);

const ONLY_BY_ID = invalidInput('actor: a member who is limited to clients must give the id.');

interface Source {
  readonly tip: Tip;
  readonly filter: Filter;
  readonly matches: (entry: Entry) => boolean;
  readonly pages: AsyncIterable<readonly StoredEvent[]>;
}

const isOfClients = (trail: readonly StoredEvent[], theirs: ClientEntries): boolean =>
  trail.some((stored) => stored.type === 'ApprovalRequested' && theirs.admits(eventOf(stored)));

/** Writes a tenant's log as text, a page at a time and only as fast as it is taken. */
@Injectable()
export class Exporter {
  constructor(
    private readonly store: EventStore,
    private readonly tenants: Tenants<WithAccess & WithLedger>,
    private readonly database: Database,
    private readonly trails: Trails,
    private readonly signer: Signer,
  ) {}

  /** Whatever can be refused is refused here, before the first byte. */
  async open(caller: Caller, { format, ...filter }: ExportQuery): Promise<AsyncIterable<string>> {
    const { tenantId, actor } = caller;
    const state = await this.tenants.read(tenantId);
    const limit = orThrow(exportLimitOf(state, actor, filter.clientId));
    // It marks the file as an extract, even for a member whose last client is gone.
    if (limit) filter.clientId = limit.join() || 'none';
    const members = visibleMembers(state, actor);
    const emails = await new Logins(this.database).emailsByMember(tenantId);
    const names = new Map([...emails].filter(([id]) => members.has(id)));
    if (filter.actor?.includes('@')) {
      if (limitOf(state, actor)) throw new RefusalError(ONLY_BY_ID);
      filter.actor = [...names].find(([, email]) => email === filter.actor)?.[0];
      if (!filter.actor) throw new RefusalError(NO_SUCH_MEMBER);
    }
    const trail = filter.approvalId ? await this.trails.of(tenantId, filter.approvalId) : [];
    const [first] = trail;
    if (first && limit && !isOfClients(trail, new ClientEntries(state, limit))) {
      throw new RefusalError(notFound('approval'));
    }
    const theirs = limit && new ClientEntries(state, limit, limitOf(state, actor) !== undefined);
    const isWanted = matcherOf(filter, first);
    // The call that led to one of their approvals is theirs, whichever key made it.
    const isTheirs = ({ event }: Entry): boolean =>
      !theirs || theirs.admits(event) || event.revision === first?.revision;
    const matches = (entry: Entry): boolean => isTheirs(entry) && isWanted(entry);
    const tip = await this.signer.tipOf(caller);
    const source = { tip, filter, matches, pages: this.pagesUpTo(tip, first) };
    if (format === 'jsonl') return this.jsonLines(source);
    const { access, ledger } = state;
    for (const [keyId, { name }] of access.keys) names.set(keyId, name);
    return csv(source, names, ledger.currency);
  }

  /** Checks the chain on the way, so that a damaged log is never signed. */
  private async *pagesUpTo(tip: Tip, first?: StoredEvent): AsyncGenerator<StoredEvent[]> {
    let last: Link = first ?? chainStart(tip.stream);
    if (first) yield [first];
    while (last.revision < tip.revision) {
      const count = Math.min(PAGE_EVENTS, tip.revision - last.revision);
      const page = await readStoredAfter(this.store, tip.stream, last, count);
      if (page.length === 0) break;
      last = page.at(-1) ?? last;
      yield page;
    }
    if (last.hash !== tip.hash) throw new BrokenChainError(tip.stream, last.revision);
  }

  private async *jsonLines({ tip, filter, matches, pages }: Source): AsyncGenerator<string> {
    const given = Object.entries(filter).filter((pair): pair is [string, string] => !!pair[1]);
    const isExtract = given.length > 0;
    const header: Header = {
      format: FORMAT,
      stream: tip.stream,
      filter: isExtract ? Object.fromEntries(given) : null,
    };
    yield lineOf('header', hashedHeader(header));
    const entries = new Entries();
    let hash = firstHashOf(header);
    for await (const page of pages) {
      let text = '';
      for (const stored of page) {
        if (isExtract && !matches(entries.next(eventOf(stored)))) continue;
        hash = isExtract ? chainHash({ hash }, stored.body) : stored.hash;
        text += lineOf('event', { hash, body: stored.body });
      }
      // Even when empty: only here can a reader who has left stop the reading.
      yield text;
    }
    yield `${JSON.stringify(this.signer.sign(tip, isExtract ? hash : undefined))}\n`;
  }
}

async function* csv(
  { tip, matches, pages }: Source,
  names: Map<string, string>,
  currency: string,
): AsyncGenerator<string> {
  yield csvOf([], true);
  const entries = new Entries();
  let count = 0;
  for await (const page of pages) {
    const rows = page.flatMap((stored) => {
      const entry = entries.next(eventOf(stored));
      if (entry.event.type === 'KeyCreated') {
        const { keyId, name } = entry.event.data as { keyId: string; name: string };
        names.set(keyId, name);
      }
      return matches(entry) ? rowOf(entry, stored, names, currency) : [];
    });
    count += rows.length;
    yield csvOf(rows);
  }
  yield csvOf([endRow(tip, count)]);
}
