import type { Tool } from '#libs/gate';
import { findAnomalies } from './anomalies/find-anomalies.tool.js';
import { comparePlatforms } from './compare-platforms.tool.js';
import { getMetrics } from './get-metrics.tool.js';
import { buildReport } from './report/build-report.tool.js';
import type { ReportFiles } from './report/report-files.js';
import type { Surveyor } from './surveyor.js';
import { getSearchTerms } from './terms/get-search-terms.tool.js';

/** They share the surveyor, and so its cache. */
export const analyticsTools = (surveyor: Surveyor, files: Pick<ReportFiles, 'save'>): Tool[] => [
  getMetrics(surveyor),
  comparePlatforms(surveyor),
  buildReport(surveyor, files),
  findAnomalies(surveyor),
  getSearchTerms(surveyor),
];
