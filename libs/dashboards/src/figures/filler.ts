import { Inject, Injectable } from '@nestjs/common';
import {
  type AccountDays,
  type AccountOpener,
  accountsInScope,
  AccountSource,
  type AdAccount,
  bucketsOf,
  Connections,
  datesOf,
  daysBefore,
  eachInTime,
  lengthOf,
  ReadCache,
} from '#libs/ads';
import { Clock, MINUTE_MS, orThrow, Refusal, SECOND_MS, sum, toTimestamp } from '#libs/kernel';
import { SharedRedis } from '#libs/redis';
import type { DashboardView, WidgetView } from '../dashboard.view.js';
import type { Stored } from '../dashboards.js';
import { isAskedBy } from '../definition/content.rules.js';
import { daysOf } from '../definition/period.rules.js';
import type { Widget } from '../definition/widget.js';
import { chartOf, dimensionOf } from '../definition/widget.rules.js';
import { type AccountFigures, ownPanel, queriedPanels } from './panels.rules.js';

const KEEP_FIGURES_MS = 15 * MINUTE_MS;
const READ_TIME_MS = 15 * SECOND_MS;
const DISCONNECTED = 'This account is no longer connected.';

export type Filled = Pick<DashboardView, 'title' | 'days' | 'widgets' | 'accounts'>;

const cellCountOf = ({ widgets }: Filled): number =>
  100 + sum(widgets, ({ panels }) => sum(panels, ({ rows }) => rows.length));

function widgetView(
  widget: Widget,
  { accounts, writtenAtMs }: Stored['content'],
  allFigures: readonly AccountFigures[],
  days: AccountDays | undefined,
): WidgetView {
  const { type, title, text, query, data } = widget;
  const look = { type, chart: chartOf(widget), title, text };
  if (!query) {
    const panels = data ? [ownPanel(widget, data)] : [];
    const dataAt = toTimestamp(writtenAtMs);
    return { ...look, source: 'agent', dataAt, panels, isPartial: false, missingAccounts: 0 };
  }
  const figures = allFigures.filter(({ account }) => isAskedBy(query, account));
  const oldestMs = Math.min(...figures.map(({ readAtMs }) => readAtMs));
  const buckets = days ? bucketsOf(days, dimensionOf(widget) === 'week' ? 'week' : 'total') : [];
  return {
    ...look,
    source: 'platforms',
    dataAt: figures.length > 0 ? toTimestamp(oldestMs) : null,
    panels: days ? queriedPanels(widget, query, figures, days) : [],
    isPartial: buckets.some(({ isPartial }) => isPartial),
    missingAccounts: accounts.filter((each) => isAskedBy(query, each)).length - figures.length,
  };
}

/**
 * Fills a dashboard's queries. However often it is opened, an account that answers is asked again
 * only after fifteen minutes, and one that fails after a minute.
 */
@Injectable()
export class Filler {
  private readonly figures: ReadCache;
  private readonly pages: ReadCache;

  constructor(
    @Inject(Connections) private readonly opener: AccountOpener,
    private readonly clock: Clock,
    redis: SharedRedis,
  ) {
    this.figures = new ReadCache(clock, KEEP_FIGURES_MS, redis);
    this.pages = new ReadCache(clock);
  }

  async fill(tenantId: string, state: object, stored: Stored): Promise<Filled> {
    const { head, content } = stored;
    const scope = { accountIds: content.accounts.map(({ id }) => id) };
    const accounts = accountsInScope({ state, scope });
    // With the accounts in the key, one that is disconnected leaves the page at once.
    const key = JSON.stringify([tenantId, head.id, head.version, accounts]);
    const build = (): Promise<Filled> => this.build(tenantId, stored, accounts);
    return (await this.pages.get(key, build, cellCountOf)).value;
  }

  private async build(
    tenantId: string,
    { head, content }: Stored,
    accounts: readonly AdAccount[],
  ): Promise<Filled> {
    const zones = accounts.map(({ timeZone }) => timeZone);
    const range = daysOf(head.period, zones, this.clock.nowMs());
    const outcomes = await eachInTime(accounts, AbortSignal.timeout(READ_TIME_MS), (account) =>
      this.read(tenantId, account, content.widgets, orThrow(range)),
    );
    const figures = outcomes.flatMap(({ outcome }) => (outcome instanceof Refusal ? [] : outcome));
    const days = range instanceof Refusal ? undefined : range;
    return {
      title: head.title,
      days: days ? datesOf(days) : null,
      widgets: content.widgets.map((widget) => widgetView(widget, content, figures, days)),
      accounts: content.accounts.map(({ id }) => {
        const found = outcomes.find(({ item }) => item.id === id);
        if (!found) return { accountId: id, name: null, problem: DISCONNECTED };
        const refusal = found.outcome instanceof Refusal ? found.outcome : undefined;
        const { name } = found.item;
        return {
          accountId: id,
          name,
          problem: refusal?.message ?? null,
          problemCode: refusal?.code,
        };
      }),
    };
  }

  /** All widgets share these reads. The figures stand without names or a period before. */
  private async read(
    tenantId: string,
    account: AdAccount,
    widgets: readonly Widget[],
    days: AccountDays,
  ): Promise<AccountFigures> {
    const source = new AccountSource(this.opener, this.figures, tenantId, account);
    const asking = widgets.filter(({ query }) => query && isAskedBy(query, account));
    const before = datesOf(daysBefore(days, lengthOf(days)));
    const [current, previous, campaigns] = await Promise.all([
      source.metrics({ level: 'campaign', ...datesOf(days) }),
      asking.some(({ type }) => type === 'metric')
        ? source.metrics({ level: 'campaign', ...before }).catch(() => undefined)
        : undefined,
      asking.some((widget) => dimensionOf(widget) === 'campaign')
        ? source.campaigns().catch(() => undefined)
        : undefined,
    ]);
    const { value, readAtMs } = current;
    return { account, readAtMs, rows: value.rows, previousRows: previous?.value.rows, campaigns };
  }
}
