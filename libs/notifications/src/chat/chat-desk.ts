import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Database } from '#libs/database';
import { DecideApproval, Inbox } from '#libs/gate';
import { Clock, orThrow, Refusal } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import type { Destination } from '../channels/adapter.js';
import { NO_CHANNEL } from '../channels/channel.rules.js';
import { type Channel, findChannel, type WithChannels } from '../channels/channels.slice.js';
import { type Reply, WORDS } from '../messages/words.js';
import { Cards } from './cards.js';
import { ChatLinks, type ChatUser } from './chat-links.js';

interface Press {
  /** The service's own id for it. */
  readonly id: string;
  readonly user: ChatUser;
  readonly messageRef: string;
  /** Such as "approve:2". A chat client can send any value, so it proves nothing. */
  readonly value: string;
}

const REASON = 'It was rejected with a button in a chat, where no reason can be given.';

function replyTo({ status, code }: Refusal): Reply {
  if (status === 401 || status === 403) return 'notLinked';
  if (code === 'already_voted') return 'alreadyVoted';
  if (code === 'version_outdated') return 'outdated';
  return code === 'already_decided' || code === 'approval_ended' ? 'decided' : 'inConsole';
}

/** Acts on what people do in a chat, once the request is known to come from the chat's service. */
@Injectable()
export class ChatDesk {
  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly commands: CommandBus,
    private readonly inbox: Inbox,
    private readonly database: Database,
    private readonly cards: Cards,
    private readonly links: ChatLinks,
    private readonly clock: Clock,
  ) {}

  /** Resolves to the answer for that person. */
  link(from: Destination, code: string, user: ChatUser): Promise<string> {
    return this.answer(from, async (_state, channel) =>
      (await this.links.redeem(channel, code, user)) ? 'linked' : 'badCode',
    );
  }

  /** Resolves to the answer for that person. */
  press(from: Destination, press: Press): Promise<string> {
    return this.answer(from, (state, channel) => this.decide(from.tenantId, state, channel, press));
  }

  private async answer(
    { id, tenantId }: Destination,
    act: (state: WithChannels, channel: Channel) => Promise<Reply>,
  ): Promise<string> {
    const state = await this.tenants.read(tenantId);
    const channel = orThrow(findChannel(state, id) ?? NO_CHANNEL);
    return WORDS[channel.language].replies[await act(state, channel)];
  }

  private async decide(
    tenantId: string,
    state: WithChannels,
    channel: Channel,
    press: Press,
  ): Promise<Reply> {
    const card = await this.cards.at(channel.id, press.messageRef);
    if (!card || channel.paused) return 'inConsole';
    // Even a refused press is spent, or it could be replayed once its sender has the right.
    if (!(await this.isFirst(channel.id, press.id))) return 'repeated';
    const link = await this.links.find(state, channel.id, press.user);
    if (!link) return 'notLinked';
    const { approvalId, decidableVersion: version } = card;
    if (state.approvals.open.get(approvalId)?.status !== 'pending') return 'decided';
    // Its tool may have been marked as high-risk since the card was posted.
    const { preview } = orThrow(await this.inbox.find({ tenantId }, state, approvalId));
    if (version === null || preview.risk.level === 'high') return 'inConsole';
    const isApproval = press.value === `approve:${version}`;
    if (!isApproval && press.value !== `reject:${version}`) return 'outdated';
    const { memberId: id, delegationId } = link;
    const actor = { type: 'member', id, via: channel.kind, delegationId } as const;
    const outcome = await this.commands.execute(
      new DecideApproval(
        { tenantId, actor, cause: `channel:${channel.id}` },
        isApproval
          ? { kind: 'approve', approvalId, version }
          : { kind: 'reject', approvalId, version, reason: REASON },
      ),
    );
    if (outcome instanceof Refusal) return replyTo(outcome);
    if (outcome.status === 'pending') return 'voted';
    return isApproval ? 'approved' : 'rejected';
  }

  private async isFirst(channelId: string, pressId: string): Promise<boolean> {
    const added = await this.database.query(
      'INSERT INTO chat_presses VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING 1',
      [channelId, pressId, this.clock.nowMs()],
    );
    return added.length > 0;
  }
}
