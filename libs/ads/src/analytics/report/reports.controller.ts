import { Controller, Get, StreamableFile } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Endpoint, IdParam } from '#libs/http';
import { orThrow } from '#libs/kernel';
import { ReportFiles, REPORTS_PATH } from './report-files.js';

@Controller(REPORTS_PATH)
export class ReportsController {
  constructor(private readonly files: ReportFiles) {}

  /** Public, since a person opens it in a browser: the token in the link is the credential. */
  @Get(':token')
  @ApiResponse({ status: 200, content: { 'text/csv': { schema: { type: 'string' } } } })
  @Endpoint({ access: 'public', summary: 'Download the CSV of a build_report call', status: 200 })
  async download(@IdParam('token') token: string): Promise<StreamableFile> {
    return new StreamableFile(orThrow(await this.files.open(token)), {
      type: 'text/csv; charset=utf-8',
      disposition: 'attachment; filename="report.csv"',
    });
  }
}
