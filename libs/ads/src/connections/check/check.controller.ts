import { Controller, Get } from '@nestjs/common';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import { Clock, orThrow } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Connections } from '../connections.js';
import { NO_SUCH_ACCOUNT, NO_SUCH_CONNECTION } from '../connections.rules.js';
import { accountsIn, findAccount, findConnection } from '../connections.slice.js';
import { checkAccount } from './check-account.js';
import { type CheckReport, checkReportSchema, CheckRun } from './check-report.js';
import { discoveryFindings } from './findings.rules.js';

/** An account at a time, so that no request grows with the size of an agency. */
@Controller('v1')
export class CheckController {
  constructor(
    private readonly tenants: Tenants<object>,
    private readonly connections: Connections,
    private readonly clock: Clock,
  ) {}

  @Get('connections/:id/check')
  @Endpoint({
    access: 'manage_connections',
    summary: "Compare a connection's accounts with what the platform lists now",
    response: checkReportSchema,
  })
  async connection(
    @CurrentCaller() { tenantId }: Caller,
    @IdParam() id: string,
  ): Promise<CheckReport> {
    const tenant = await this.tenants.read(tenantId);
    const connection = orThrow(findConnection(tenant, id) ?? NO_SUCH_CONNECTION);
    const run = new CheckRun();
    await run.read(
      'accounts',
      () => this.connections.discover(tenantId, connection),
      (discovery) => discoveryFindings(accountsIn(connection), discovery),
    );
    return { reads: run.reads };
  }

  @Get('accounts/:id/check')
  @Endpoint({
    access: 'manage_connections',
    summary: 'Run every read on an ad account, and report what differs from what is expected',
    response: checkReportSchema,
  })
  async account(
    @CurrentCaller() { tenantId }: Caller,
    @IdParam() id: string,
  ): Promise<CheckReport> {
    const account = orThrow(findAccount(await this.tenants.read(tenantId), id) ?? NO_SUCH_ACCOUNT);
    const nowMs = this.clock.nowMs();
    return checkAccount(() => this.connections.open(tenantId, account), account.goalIds, nowMs);
  }
}
