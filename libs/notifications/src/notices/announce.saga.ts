import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Saga } from '#libs/event-store';
import { everLanesOf, knownApproval, SagaCommand } from '#libs/gate';
import { type Reach, reachOfClients } from '#libs/identity';
import { accept, Clock } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { ChannelEvent, Readers } from '../channels/channel.events.js';
import { limitOfChannel, type Owed, type WithChannels } from '../channels/channels.slice.js';
import { Courier } from '../delivery/courier.js';
import { Deliveries } from '../delivery/deliveries.js';
import { mayHear } from './audience.rules.js';
import type { Notice } from './notice.js';
import { remindersOwed } from './reminders.rules.js';

// Lets a burst gather, so that it costs the tenant's stream one append.
const GATHER_MS = 200;
// More might not fit in one append.
const MAX_REMINDERS_AT_ONCE = 1_000;

class Announce extends SagaCommand {}

/** Moves news from the log into each channel's queue. It calls no channel, so none can hold it up. */
export const announcingSaga: Saga<WithChannels, SagaCommand> = {
  name: 'announce',
  Command: Announce,
  *tasks(state) {
    const { all, owed } = state.channels;
    if (all.length === 0 && owed.size === 0) return;
    let dueAtMs = Infinity;
    for (const { notice } of owed.values()) dueAtMs = Math.min(dueAtMs, notice.atMs + GATHER_MS);
    for (const reminder of remindersOwed(state)) dueAtMs = Math.min(dueAtMs, reminder.dueAtMs);
    if (dueAtMs < Infinity) yield { subjectId: 'notices', dueAtMs };
  },
};

interface Listener {
  readonly readers: Readers;
  readonly reach: Reach;
}

const listenersOf = (state: WithChannels): Map<string, Listener> =>
  new Map(
    state.channels.all.map((channel) => [
      channel.id,
      { readers: channel.readers, reach: reachOfClients(state, limitOfChannel(channel)) },
    ]),
  );

/** People are not asked about what an allowance, or a quick colleague, has already decided. */
function isOvertaken({ approvals }: WithChannels, notice: Notice): boolean {
  if (notice.type !== 'approval.requested' && notice.type !== 'approval.second_needed')
    return false;
  const approval = approvals.open.get(notice.approvalId);
  if (approval?.status !== 'pending') return true;
  // A member's own write comes with its first approval, whose notice says it all.
  return notice.type === 'approval.requested' && approval.voterId !== undefined;
}

function stillListening(
  state: WithChannels,
  { notice, channelIds }: Owed,
  listeners: ReadonlyMap<string, Listener>,
): string[] {
  const isDecided = isOvertaken(state, notice);
  // The sender decides who may hear it. Asking now too keeps one client's news out of 29 queues.
  const approval = 'approvalId' in notice && knownApproval(state.approvals, notice.approvalId);
  const lanes = approval ? everLanesOf(approval) : [];
  return channelIds.filter((id) => {
    const channel = listeners.get(id);
    if (!channel || (isDecided && channel.readers !== 'programs')) return false;
    return approval === undefined || mayHear(state, channel.reach, notice, lanes);
  });
}

@CommandHandler(Announce)
export class AnnounceHandler implements ICommandHandler<Announce> {
  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly deliveries: Deliveries,
    private readonly courier: Courier,
    private readonly clock: Clock,
  ) {}

  async execute({ caller }: Announce): Promise<void> {
    const state = await this.remind(caller);
    const owed = [...state.channels.owed.values()];
    if (owed.length === 0) return;
    const listeners = listenersOf(state);
    // Queueing is safe to repeat, so a crash before the event below loses and doubles nothing.
    await this.deliveries.queue(
      owed.map((each) => ({ ...each, channelIds: stillListening(state, each, listeners) })),
      this.clock.nowMs(),
    );
    this.courier.wake();
    const throughRevision = owed.reduce((most, { notice }) => Math.max(most, notice.revision), 0);
    await this.tenants.command(caller, ({ channels }) =>
      channels.owed.some(({ notice }) => notice.revision <= throughRevision)
        ? accept<ChannelEvent>({ type: 'NoticesQueued', data: { throughRevision } })
        : accept(),
    );
  }

  private async remind(caller: Caller): Promise<WithChannels> {
    const { state } = await this.tenants.decide(caller, (before, nowMs) => {
      const due = [...remindersOwed(before)].filter(({ dueAtMs }) => dueAtMs <= nowMs);
      return accept(
        ...due.slice(0, MAX_REMINDERS_AT_ONCE).map(({ approvalId }): ChannelEvent => ({
          type: 'ReminderFellDue',
          data: { approvalId },
        })),
      );
    });
    return state;
  }
}
