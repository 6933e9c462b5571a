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
import { type EarlierApproval, everLanesOf, StepIndex } from '#libs/gate';
import { exportLimitOf, limitOf, Logins, visibleMembers, type WithAccess } from '#libs/identity';
import { invalidInput, notFound, orThrow, RefusalError } from '#libs/kernel';
import type { WithLedger } from '#libs/ledger';
import { type Caller, TenantHistory, Tenants } from '#libs/tenant';
import { firstHashOf, FORMAT, hashedHeader, type Header, lineOf } from '../format/lines.js';
import { Trails } from '../history/trails.js';
import { Signer, type Tip } from '../signer.js';
import { csvOf, endRow, rowOf } from './audit-csv.js';
import { ClientEntries } from './client-entries.js';
import { Entries, type Entry, matcherOf } from './entries.js';
import type { ExportQuery, Filter } from './export-query.js';
import { type Stretch, stretchBetween, stretchOfTrail } from './stretch.js';

// Small enough that a page's text dies young, which keeps the heap flat.
const PAGE_EVENTS = 250;

const NO_SUCH_MEMBER = invalidInput(
  'actor: no member has this e-mail address. For one who has left, give the id.',
);

const ONLY_BY_ID = invalidInput('actor: a member who is limited to clients must give the id.');

interface Source {
  readonly tip: Tip;
  readonly filter: Filter;
  readonly entries: Entries;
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
    private readonly history: TenantHistory,
    private readonly steps: StepIndex,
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
    // Taken first, so that the trail and the keys are known as far as the tip.
    const tip = await this.signer.tipOf(caller);
    const trail = filter.approvalId ? await this.trails.of(tenantId, filter.approvalId) : [];
    const [first] = trail;
    if (first && limit && !isOfClients(trail, new ClientEntries(state, limit))) {
      throw new RefusalError(notFound('approval'));
    }
    const theirs = limit && new ClientEntries(state, limit, limitOf(state, actor) !== undefined);
    const stretch = first
      ? await stretchOfTrail(this.history, tenantId, trail)
      : await stretchBetween(this.history, tenantId, filter);
    const keys = theirs || format === 'csv' ? await this.steps.keysEverMade(tenantId) : [];
    const start = first ? undefined : stretch.after;
    theirs?.startWith(keys, start ? await this.earlierApprovals(tenantId, start, stretch) : []);
    const isWanted = matcherOf(filter, first);
    // The call that led to one of their approvals is theirs, whichever key made it.
    const isTheirs = ({ event }: Entry): boolean =>
      !theirs || theirs.admits(event) || event.revision === first?.revision;
    const matches = (entry: Entry): boolean => isTheirs(entry) && isWanted(entry);
    const pages = this.pagesOf(tip, stretch, first);
    const source = { tip, filter, entries: new Entries(stretch.approvals), matches, pages };
    if (format === 'jsonl') return this.jsonLines(source);
    for (const { id, name } of keys) names.set(id, name);
    return csv(source, names, state.ledger.currency);
  }

  /** Those that were open at the start, and those that are reverted or undone after it. */
  private async earlierApprovals(
    tenantId: string,
    { revision }: Link,
    { approvals, upTo }: Stretch,
  ): Promise<EarlierApproval[]> {
    return [
      ...approvals.map((approval) => ({ id: approval.id, lanes: everLanesOf(approval) })),
      ...(await this.steps.approvalsGoingOnAfter(tenantId, revision, upTo?.revision)),
    ];
  }

  /** Checks the chain on the way, up to a hash that is kept apart, so that no damage is signed. */
  private async *pagesOf(
    tip: Tip,
    { after = chainStart(tip.stream), upTo = tip }: Stretch,
    first?: StoredEvent,
  ): AsyncGenerator<StoredEvent[]> {
    // The log may have moved on since the tip was taken.
    if (after.revision > tip.revision) return;
    const end = upTo.revision < tip.revision ? upTo : tip;
    let last: Link = after;
    if (first) yield [first];
    while (last.revision < end.revision) {
      const count = Math.min(PAGE_EVENTS, end.revision - last.revision);
      const page = await readStoredAfter(this.store, tip.stream, last, count);
      if (page.length === 0) break;
      last = page.at(-1) ?? last;
      yield page;
    }
    if (last.hash !== end.hash) throw new BrokenChainError(tip.stream, last.revision);
  }

  private async *jsonLines({
    tip,
    filter,
    entries,
    matches,
    pages,
  }: Source): AsyncGenerator<string> {
    const given = Object.entries(filter).filter((pair): pair is [string, string] => !!pair[1]);
    const isExtract = given.length > 0;
    const header: Header = {
      format: FORMAT,
      stream: tip.stream,
      filter: isExtract ? Object.fromEntries(given) : null,
    };
    yield lineOf('header', hashedHeader(header));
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
  { tip, entries, matches, pages }: Source,
  names: ReadonlyMap<string, string>,
  currency: string,
): AsyncGenerator<string> {
  yield csvOf([], true);
  let count = 0;
  for await (const page of pages) {
    const rows = page.flatMap((stored) => {
      const entry = entries.next(eventOf(stored));
      return matches(entry) ? rowOf(entry, stored, names, currency) : [];
    });
    count += rows.length;
    yield csvOf(rows);
  }
  yield csvOf([endRow(tip, count)]);
}
