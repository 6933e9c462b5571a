import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { eventOf, NO_STREAM } from '#libs/event-store';
import { GateOptions, type GateState, Inbox } from '#libs/gate';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller, Logins, visibleMembers } from '#libs/identity';
import { Clock, orThrow, Refusal, RefusalError } from '#libs/kernel';
import { type Caller, streamOf, Tenants } from '#libs/tenant';
import { timeSchema } from '../time-schema.js';
import { PastState } from './past-state.js';
import { decisionIn, type Receipt, receiptOf, receiptSchema } from './receipt.view.js';
import { stateSchema, type StateView, stateViewOf } from './state.view.js';
import { Trails } from './trails.js';

const stateQuerySchema = z.strictObject({ at: timeSchema('end').optional() });

const TOO_EARLY = new Refusal(
  404,
  'before_first_event',
  'Nothing had happened by then. Choose a later time.',
);

@Controller('v1')
export class HistoryController {
  private readonly logins: Logins;

  constructor(
    private readonly past: PastState,
    private readonly trails: Trails,
    private readonly tenants: Tenants<GateState>,
    private readonly inbox: Inbox,
    private readonly options: GateOptions,
    private readonly clock: Clock,
    database: Database,
  ) {
    this.logins = new Logins(database);
  }

  @Get('audit/state')
  @Endpoint({
    access: 'view',
    summary: 'The state as of a past time, by replay',
    response: stateSchema,
  })
  async state(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: stateQuerySchema }) { at }: z.infer<typeof stateQuerySchema>,
  ): Promise<StateView> {
    // Today's date names a time that has not come yet.
    const atMs = Math.min(at ? Date.parse(at) : Infinity, this.clock.nowMs());
    const past = await this.past.at(tenantId, atMs);
    if (past.revision === NO_STREAM) throw new RefusalError(TOO_EARLY);
    const emails = await this.logins.emailsByMember(tenantId);
    return stateViewOf(past, atMs, emails, this.options.publicUrl);
  }

  @Get('approvals/:id/receipt')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'Who allowed a write, under what policy, and what came of it',
    response: receiptSchema,
  })
  async receipt(@CurrentCaller() caller: Caller, @IdParam() approvalId: string): Promise<Receipt> {
    const { tenantId, actor } = caller;
    const state = await this.tenants.read(tenantId);
    orThrow(await this.inbox.find(caller, state, approvalId));
    const members = visibleMembers(state, actor);
    const emails = [...(await this.logins.emailsByMember(tenantId))];
    const trail = await this.trails.of(tenantId, approvalId);
    const moment =
      decisionIn(trail.map(eventOf)) ?? trail.find(({ type }) => type === 'ApprovalRequested');
    return receiptOf({
      stream: streamOf(tenantId),
      trail,
      policy: await this.trails.policyBefore(tenantId, moment?.revision ?? 0),
      emails: new Map(emails.filter(([id]) => members.has(id))),
      currency: state.ledger.currency,
    });
  }
}
