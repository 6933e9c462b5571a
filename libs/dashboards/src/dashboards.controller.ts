import { Body, Controller, Delete, Get, Patch, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { clientOfAccount, CurrentCaller } from '#libs/identity';
import { type Page, type PageRequest, pageRequestSchema, pageSchema } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import {
  dashboardSchema,
  type DashboardView,
  type Summary,
  summarySchema,
} from './dashboard.view.js';
import { Dashboards } from './dashboards.js';
import type { WithDashboards } from './dashboards.state.js';
import { periodSchema } from './definition/period.rules.js';
import { titleField } from './definition/widget.js';
import { Filler } from './figures/filler.js';

const changeSchema = z.strictObject({
  title: titleField.optional(),
  period: periodSchema.optional(),
});

@Controller('v1/dashboards')
export class DashboardsController {
  constructor(
    private readonly dashboards: Dashboards,
    private readonly filler: Filler,
    private readonly tenants: Tenants<WithDashboards>,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List dashboards',
    response: pageSchema(summarySchema),
  })
  list(
    @CurrentCaller() caller: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<Summary>> {
    return this.dashboards.list(caller, page);
  }

  @Get(':id')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'Get a dashboard with its data',
    response: dashboardSchema,
  })
  async get(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<DashboardView> {
    const stored = await this.dashboards.find(caller, id);
    const state = await this.tenants.read(caller.tenantId);
    const filled = await this.filler.fill(caller.tenantId, state, stored);
    const labels = stored.content.accounts.flatMap(
      (account) => clientOfAccount(state, account.id)?.label ?? [],
    );
    const clients = [...new Set(labels)];
    return { ...this.dashboards.summaryOf(stored.head, state), ...filled, clients };
  }

  @Patch(':id')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: "Change a dashboard's title or period",
    response: summarySchema,
  })
  change(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: changeSchema }) change: z.infer<typeof changeSchema>,
  ): Promise<Summary> {
    return this.dashboards.change(caller, id, change);
  }

  @Delete(':id')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'Delete a dashboard and end its links',
  })
  delete(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.dashboards.delete(caller, id);
  }
}
