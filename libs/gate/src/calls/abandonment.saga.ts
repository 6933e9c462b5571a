import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import { type GateSaga, SagaCommand } from '../saga-command.js';
import { releaseIfAbandoned } from './call.rules.js';

class ReleaseAbandonedCall extends SagaCommand {}

/** Gives back the fee of a call whose node died before it could answer. */
export const abandonmentSaga: GateSaga = {
  name: 'release',
  Command: ReleaseAbandonedCall,
  *tasks({ calls }) {
    for (const [subjectId, dueAtMs] of calls.deadlinesMs) yield { subjectId, dueAtMs };
  },
};

@CommandHandler(ReleaseAbandonedCall)
export class ReleaseAbandonedCallHandler implements ICommandHandler<ReleaseAbandonedCall> {
  constructor(private readonly tenants: Tenants<GateState>) {}

  execute({ caller, subjectId }: ReleaseAbandonedCall): Promise<void> {
    return this.tenants.command(caller, (state, now) => releaseIfAbandoned(state, subjectId, now));
  }
}
