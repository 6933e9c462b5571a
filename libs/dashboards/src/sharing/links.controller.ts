import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller, Tokens } from '#libs/identity';
import {
  Clock,
  DAY_MS,
  orThrow,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  Refusal,
  RefusalError,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { NO_SUCH_DASHBOARD } from '../dashboard.rules.js';
import { type SharedDashboard, sharedDashboardSchema } from '../dashboard.view.js';
import { Dashboards } from '../dashboards.js';
import { DashboardsOptions } from '../dashboards.options.js';
import { liveLinks } from '../dashboards.slice.js';
import type { Link, WithDashboards } from '../dashboards.state.js';
import { Filler } from '../figures/filler.js';
import { isLinkSound, seesDashboard } from '../reach.rules.js';
import { revokeLink, shareDashboard } from './link.rules.js';

const DEAD_LINK = new Refusal(
  404,
  'link_not_found',
  'This link is wrong, expired or revoked. Ask whoever sent it for a new one.',
);

const newLinkSchema = z.strictObject({
  version: z.int().min(1).describe('The version of the dashboard that you looked at.'),
  expiresInDays: z.int().min(1).max(365).default(30),
});
const tokenSchema = z.strictObject({ token: z.string().trim().min(1).max(200) });

const linkSchema = z.object({
  id: z.string(),
  memberId: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});
const createdLinkSchema = linkSchema.extend({ url: z.string().describe('Shown only this once.') });

type LinkView = z.infer<typeof linkSchema>;
type MemberCaller = Caller & { readonly actor: { readonly id: string } };

const viewOf = ({ linkId, memberId, createdAtMs, expiresAtMs }: Link): LinkView => ({
  id: linkId,
  memberId,
  createdAt: toTimestamp(createdAtMs),
  expiresAt: toTimestamp(expiresAtMs),
});

@Controller('v1')
export class LinksController {
  private readonly tokens: Tokens;

  constructor(
    private readonly tenants: Tenants<WithDashboards>,
    private readonly dashboards: Dashboards,
    private readonly filler: Filler,
    private readonly clock: Clock,
    private readonly options: DashboardsOptions,
    database: Database,
  ) {
    this.tokens = new Tokens(database, 'dashboard');
  }

  @Post('dashboards/:id/links')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'Make a link that shows a dashboard without sign-in',
    response: createdLinkSchema,
    status: 201,
  })
  async create(
    @CurrentCaller() caller: MemberCaller,
    @IdParam() dashboardId: string,
    @Body({ schema: newLinkSchema }) { version, expiresInDays }: z.infer<typeof newLinkSchema>,
  ): Promise<z.infer<typeof createdLinkSchema>> {
    const createdAtMs = this.clock.nowMs();
    const expiresAtMs = createdAtMs + expiresInDays * DAY_MS;
    const terms = { linkId: randomUUID(), dashboardId, memberId: caller.actor.id, expiresAtMs };
    await this.tenants.command(caller, (state, now) => shareDashboard(state, terms, version, now));
    const subject = { tenantId: caller.tenantId, subjectId: terms.linkId };
    const token = await this.tokens.issue(subject, expiresAtMs);
    // A browser sends no fragment, so the token is in no access log and no Referer.
    const url = `${this.options.publicUrl}/app/shared#token=${token}`;
    return { ...viewOf({ ...terms, createdAtMs }), url };
  }

  @Get('dashboards/:id/links')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: "List a dashboard's live links",
    response: pageSchema(linkSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @IdParam() dashboardId: string,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<LinkView>> {
    const state = await this.tenants.read(tenantId);
    if (!seesDashboard(state, actor, dashboardId)) throw new RefusalError(NO_SUCH_DASHBOARD);
    return pageOf(liveLinks(state, dashboardId, this.clock.nowMs()).map(viewOf), page);
  }

  @Delete('dashboard-links/:id')
  @Endpoint({ access: 'decide', admitsLimited: true, summary: 'Revoke a link to a dashboard' })
  async revoke(@CurrentCaller() caller: Caller, @IdParam() linkId: string): Promise<void> {
    await this.tenants.command(caller, (state) => revokeLink(state, caller.actor, linkId));
    await this.tokens.discard(linkId);
  }

  @Post('shared-dashboard')
  @Endpoint({
    access: 'public',
    summary: "Get the dashboard that a link's token shows",
    response: sharedDashboardSchema,
  })
  async open(
    @Body({ schema: tokenSchema }) { token }: z.infer<typeof tokenSchema>,
  ): Promise<SharedDashboard> {
    const subject = await this.tokens.find(token, this.clock.nowMs());
    const { tenantId, subjectId } = orThrow(subject ?? DEAD_LINK);
    const state = await this.tenants.read(tenantId, 'last');
    const link = orThrow(state.dashboards.links.get(subjectId) ?? DEAD_LINK);
    orThrow(isLinkSound(state, link) || DEAD_LINK);
    const stored = await this.dashboards.find({ tenantId }, link.dashboardId);
    // The link may have ended, and the key have rewritten the dashboard, between those two reads.
    const { links } = (await this.tenants.read(tenantId, 'last')).dashboards;
    if (!links.has(subjectId) || this.clock.nowMs() >= link.expiresAtMs) orThrow(DEAD_LINK);
    const { title, days, widgets } = await this.filler.fill(tenantId, state, stored);
    return { title, days, widgets };
  }
}
