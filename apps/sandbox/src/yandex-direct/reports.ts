import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { type Today, todayIn } from '../traffic.js';
import type { YandexDirectOptions } from './options.js';
import { Failure, parseParams } from './protocol.js';
import {
  checkDefinition,
  type Definition,
  definitionSchema,
  QUERY_REPORT,
} from './report-definition.js';
import { reportLines } from './report-text.js';
import type { Client } from './world.js';

const WINDOW_MS = 10_000;
const DOCUMENTED_REQUESTS_PER_WINDOW = 20;
const MAX_QUEUED = 5;
const KEPT_MS = 5 * 3_600_000;

interface Stored {
  readonly definition: string;
  /** A stored report goes on showing the figures of the time when it was built. */
  readonly today: Today;
  readonly readyAtMs: number;
}

interface Desk {
  requestsAtMs: number[];
  readonly reports: Map<string, Stored>;
}

interface ReportReply {
  readonly status: number;
  readonly headers: Record<string, string | number>;
  readonly text: string;
}

function render(
  client: Client,
  definition: Definition,
  today: Today,
  headers: IncomingHttpHeaders,
): string {
  const { DateFrom, DateTo } = definition.SelectionCriteria;
  const lines = reportLines(client, definition, today, headers['returnmoneyinmicros'] !== 'false');
  if (headers['skipreportsummary'] !== 'true') lines.push(`Total rows: ${lines.length - 1}`);
  if (headers['skipcolumnheader'] === 'true') lines.shift();
  if (headers['skipreportheader'] !== 'true')
    lines.unshift(`"${definition.ReportName} (${DateFrom} - ${DateTo})"`);
  return `${lines.join('\n')}\n`;
}

/** Each account's rate limit, queue and stored reports. */
export class Reports {
  private readonly desks = new Map<Client, Desk>();

  constructor(private readonly options: YandexDirectOptions) {}

  serve(client: Client, body: unknown, headers: IncomingHttpHeaders): ReportReply {
    const nowMs = Date.now();
    const { reports } = this.admit(client, nowMs);
    const { params } = parseParams(z.strictObject({ params: definitionSchema }), body);
    checkDefinition(params);
    const queued = [...reports.values()].filter(({ readyAtMs }) => readyAtMs > nowMs).length;
    const earlier = reports.get(params.ReportName);
    const definition = JSON.stringify(params);
    if (earlier && earlier.definition !== definition) {
      throw new Failure(4000, 'A report with this name and other parameters already exists.');
    }
    if (!earlier && queued >= MAX_QUEUED)
      throw new Failure(9000, `At most ${MAX_QUEUED} reports may wait.`);
    const readyAtMs = nowMs + (this.options.reportBuildMs ?? 0);
    const stored = earlier ?? { definition, readyAtMs, today: todayIn('Europe/Moscow') };
    reports.set(params.ReportName, stored);

    const isOffline = headers['processingmode'] === 'offline' || params.ReportType === QUERY_REPORT;
    if (stored.readyAtMs > nowMs || (!earlier && isOffline)) {
      const retryIn = Math.max(1, Math.ceil((stored.readyAtMs - nowMs) / 1_000));
      const reportsInQueue = earlier ? queued : queued + 1;
      return { status: earlier ? 202 : 201, headers: { retryIn, reportsInQueue }, text: '' };
    }
    return {
      status: 200,
      headers: { 'content-type': 'text/tab-separated-values; charset=utf-8' },
      text: render(client, params, stored.today, headers),
    };
  }

  private admit(client: Client, nowMs: number): Desk {
    const desk: Desk = this.desks.get(client) ?? { requestsAtMs: [], reports: new Map() };
    this.desks.set(client, desk);
    desk.requestsAtMs = desk.requestsAtMs.filter((atMs) => atMs > nowMs - WINDOW_MS);
    const most = this.options.reportsPerTenSeconds ?? DOCUMENTED_REQUESTS_PER_WINDOW;
    if (desk.requestsAtMs.length >= most)
      throw new Failure(56, `At most ${most} requests in 10 seconds.`);
    desk.requestsAtMs.push(nowMs);
    for (const [name, { readyAtMs }] of desk.reports) {
      if (readyAtMs + KEPT_MS < nowMs) desk.reports.delete(name);
    }
    return desk;
  }
}
