import { Command } from '@nestjs/cqrs';
import type { Saga } from '#libs/event-store';
import type { Caller } from '#libs/tenant';
import type { GateState } from './gate.state.js';

/** Asks for one saga task: the work on one approval or call. */
export abstract class SagaCommand extends Command<void> {
  readonly caller: Caller;

  constructor(
    tenantId: string,
    readonly subjectId: string,
    cause: string,
  ) {
    super();
    this.caller = { tenantId, actor: { type: 'system' }, cause };
  }
}

export type GateSaga = Saga<GateState, SagaCommand>;
