import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import {
  digestOf,
  HOUR_MS,
  type JsonObject,
  MINUTE_MS,
  RefusalError,
  SECOND_MS,
} from '#libs/kernel';
import type { Metrics, MetricsLevel, MetricsQuery } from '../port/metrics.js';
import type { Answer } from '../transport/http-transport.js';
import type { YandexApi } from './api.js';
import { CODE, readError, refusals } from './errors.js';
import { ID_COLUMNS, parseReport } from './report-rows.js';
import { isYandexId } from './wire.js';

const PACE_MS = 10 * SECOND_MS;
const PACED_FOR_MS = MINUTE_MS;
const MAX_PACED_ACCOUNTS = 10_000;
// Yandex cuts a report here, and does not say so.
const MAX_ROWS = 1_000_000;

const REPORT_TYPES: Readonly<Record<MetricsLevel, string>> = {
  campaign: 'CAMPAIGN_PERFORMANCE_REPORT',
  group: 'ADGROUP_PERFORMANCE_REPORT',
  keyword: 'CRITERIA_PERFORMANCE_REPORT',
  // Yandex builds it offline only, so the first answer is always "wait".
  term: 'SEARCH_QUERY_PERFORMANCE_REPORT',
};

function definitionOf({ level, from, to, campaignIds, goalIds }: MetricsQuery): JsonObject {
  return {
    SelectionCriteria: {
      DateFrom: from,
      DateTo: to,
      Filter: campaignIds && [{ Field: 'CampaignId', Operator: 'IN', Values: campaignIds }],
    },
    Goals: goalIds,
    FieldNames: [
      ...(level === 'term' ? ['Query', 'Criterion'] : ['Date']),
      ...ID_COLUMNS[level],
      'Impressions',
      'Clicks',
      'Cost',
      'Conversions',
      'Revenue',
    ],
    ReportType: REPORT_TYPES[level],
    DateRangeType: 'CUSTOM_DATE',
    Format: 'TSV',
    IncludeVAT: 'NO',
  };
}

/** The same within the hour, so that asking again finds the queued report and adds no other. */
function nameOf(definition: JsonObject, login = ''): string {
  const hour = Math.floor(Date.now() / HOUR_MS);
  return `countersign-${digestOf([definition, login, hour]).slice(0, 32)}`;
}

function retryInMs({ headers }: Answer): number {
  const seconds = Number(headers['retryin']);
  return seconds >= 0 ? Math.max(1, seconds) * SECOND_MS : PACE_MS;
}

const tidy = (ids: readonly string[]): string[] => [...new Set(ids)].sort();

/** Yandex's queue of reports, for all accounts. */
export class Reports {
  /**
   * Yandex documents 20 requests in 10 seconds, but has been seen to allow one. An account that
   * has met error 56 is here for a while, with the time of its next turn.
   */
  private readonly paced = new LRUCache<string, { nextAtMs: number }>({
    max: MAX_PACED_ACCOUNTS,
    ttl: PACED_FOR_MS,
  });

  async read(api: YandexApi, query: MetricsQuery): Promise<Metrics> {
    const goalIds = query.goalIds?.length ? tidy(query.goalIds) : undefined;
    const campaignIds = query.campaignIds && tidy(query.campaignIds.filter(isYandexId));
    const basis = {
      goals: goalIds
        ? `Metrica goals ${goalIds.join(', ')}, added up`
        : "Yandex's default: all Metrica goals",
      attribution: 'last click',
      vat: 'excluded',
    } as const;
    if (campaignIds?.length === 0) return { rows: [], basis };
    const text = await this.fetch(api, definitionOf({ ...query, campaignIds, goalIds }));
    const rows = parseReport(text, query.level, query.from);
    if (rows.length < MAX_ROWS) return { rows, basis };
    throw new RefusalError(
      refusals.refused('the report is too long; ask for fewer days or campaigns'),
    );
  }

  private async fetch(api: YandexApi, definition: JsonObject): Promise<string> {
    const params = { ...definition, ReportName: nameOf(definition, api.login) };
    let waitMs = 0;
    for (;;) {
      await this.awaitTurn(api, waitMs);
      const answer = await api.askForReport(params);
      const code = readError(answer)?.code;
      if (answer.status === 200 && code === undefined) return answer.text;
      if (answer.status === 201 || answer.status === 202) waitMs = retryInMs(answer);
      else if (code === CODE.reportQueueFull) waitMs = PACE_MS;
      else if (code === CODE.tooFrequent) {
        const booked = this.paced.get(api.scope)?.nextAtMs ?? 0;
        this.paced.set(api.scope, { nextAtMs: Math.max(booked, performance.now() + PACE_MS) });
        waitMs = 0;
      } else throw await api.failure(answer);
    }
  }

  private async awaitTurn({ scope, deadline }: YandexApi, atLeastMs: number): Promise<void> {
    const pace = this.paced.get(scope);
    const nowMs = performance.now();
    const waitMs = Math.max(atLeastMs, pace ? pace.nextAtMs - nowMs : 0);
    if (waitMs > 0 && !deadline.allowsWait(waitMs)) {
      throw new RefusalError(refusals.reportNotReady(waitMs));
    }
    if (pace) pace.nextAtMs = nowMs + waitMs + PACE_MS;
    if (waitMs > 0) await setTimeout(waitMs);
  }
}
