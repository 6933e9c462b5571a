import { Controller, Delete, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller, type MemberCaller, visibleDelegations } from '#libs/identity';
import { orThrow, Refusal, toTimestamp } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Adapters } from '../channels/adapters.js';
import { ChannelRows } from '../channels/channel-rows.js';
import { channelsSeenBy, NO_CHANNEL } from '../channels/channel.rules.js';
import type { WithChannels } from '../channels/channels.slice.js';
import { ChatLinks } from './chat-links.js';

const linksSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      channelId: z.string(),
      memberId: z.string(),
      chatName: z.string(),
      createdAt: z.iso.datetime(),
    }),
  ),
});
const codeSchema = z.object({
  command: z.string().describe('To send from the chat account. Whoever sends it decides as you.'),
  url: z.string().optional().describe('Opens the chat with the command ready.'),
  expiresAt: z.iso.datetime(),
});

const NOT_A_CHAT = new Refusal(
  409,
  'not_a_chat',
  'This channel is not a chat, so it has no account to link.',
);

@Controller('v1')
export class ChatLinksController {
  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly links: ChatLinks,
    private readonly rows: ChannelRows,
    private readonly adapters: Adapters,
  ) {}

  @Post('channels/:id/link-code')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'Get a code that links your chat account',
    response: codeSchema,
  })
  async code(
    @CurrentCaller() { tenantId, actor }: MemberCaller,
    @IdParam() id: string,
  ): Promise<z.infer<typeof codeSchema>> {
    const seen = channelsSeenBy(await this.tenants.read(tenantId), actor);
    const { kind } = orThrow(seen.find((channel) => channel.id === id) ?? NO_CHANNEL);
    const adapter = this.adapters.get(kind);
    const linking = orThrow(adapter.linking?.bind(adapter) ?? NOT_A_CHAT);
    const to = orThrow((await this.rows.open(id, kind)) ?? NO_CHANNEL);
    const { code, expiresAtMs } = await this.links.issueCode(tenantId, id, actor.id);
    return { ...linking(to, code), expiresAt: toTimestamp(expiresAtMs) };
  }

  @Get('chat-links')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: "List your linked chat accounts, or as an admin everyone's",
    response: linksSchema,
  })
  async list(@CurrentCaller() { tenantId, actor }: Caller): Promise<z.infer<typeof linksSchema>> {
    const links = visibleDelegations(await this.tenants.read(tenantId), actor, 'chat');
    const names = await this.links.names(links.map(({ delegationId }) => delegationId));
    return {
      items: links.map(({ delegationId: id, channelId, memberId, createdAtMs }) => ({
        id,
        channelId,
        memberId,
        chatName: names.get(id) ?? '',
        createdAt: toTimestamp(createdAtMs),
      })),
    };
  }

  @Delete('chat-links/:id')
  @Endpoint({ access: 'decide', admitsLimited: true, summary: 'Unlink a chat account' })
  unlink(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.links.unlink(caller, id);
  }
}
