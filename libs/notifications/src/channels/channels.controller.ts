import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import {
  orThrow,
  type Page,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Deliveries, deliverySchema, type DeliveryView } from '../delivery/deliveries.js';
import { TestMessages, testResultSchema } from '../delivery/test-messages.js';
import { CHANNELS } from '../registry.js';
import { Adapters } from './adapters.js';
import { ChannelRows } from './channel-rows.js';
import { changeChannel, channelsSeenBy, liveLimitOf, NO_CHANNEL } from './channel.rules.js';
import {
  changeSchema,
  channelSchema,
  type ChannelView,
  newChannelSchema,
} from './channel.schema.js';
import { Channels, type NewChannel } from './channels.js';
import { findChannel, type WithChannels } from './channels.slice.js';

const listSchema = z.object({ items: z.array(channelSchema) });
const addedSchema = z.object({
  channel: channelSchema,
  secret: z.string().optional().describe("A webhook's signing secret. Shown only now."),
});

@Controller('v1/channels')
export class ChannelsController {
  constructor(
    private readonly tenants: Tenants<WithChannels>,
    private readonly channels: Channels,
    private readonly rows: ChannelRows,
    private readonly deliveries: Deliveries,
    private readonly tests: TestMessages,
    private readonly adapters: Adapters,
  ) {}

  @Get()
  @Endpoint({ access: 'view', admitsLimited: true, summary: 'List channels', response: listSchema })
  async list(@CurrentCaller() caller: Caller): Promise<z.infer<typeof listSchema>> {
    return { items: await this.views(caller) };
  }

  @Post()
  @Endpoint({
    access: 'manage_channels',
    summary: 'Add a channel',
    response: addedSchema,
    status: 201,
  })
  async add(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newChannelSchema }) input: Omit<NewChannel, 'readers'>,
  ): Promise<z.infer<typeof addedSchema>> {
    const { readers } = orThrow(CHANNELS.find(({ kind }) => kind === input.kind) ?? NO_CHANNEL);
    const { id, secret } = await this.channels.add(caller, { ...input, readers });
    return { channel: await this.view(caller, id), secret };
  }

  @Patch(':id')
  @Endpoint({
    access: 'manage_channels',
    summary: 'Rename, pause or resume a channel, or choose what it announces',
    response: channelSchema,
  })
  async change(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: changeSchema }) change: z.infer<typeof changeSchema>,
  ): Promise<ChannelView> {
    await this.tenants.command(caller, (state) => changeChannel(state, caller.actor, id, change));
    return this.view(caller, id);
  }

  @Delete(':id')
  @Endpoint({
    access: 'manage_channels',
    summary: 'Remove a channel, with its secrets and chat links',
  })
  remove(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.channels.remove(caller, id);
  }

  @Post(':id/test')
  @Endpoint({
    access: 'manage_channels',
    summary: 'Send a test message now',
    response: testResultSchema,
  })
  test(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
  ): Promise<z.infer<typeof testResultSchema>> {
    return this.tests.send(caller, id);
  }

  @Get(':id/deliveries')
  @Endpoint({
    access: 'view',
    summary: "A channel's delivery log, newest first",
    response: pageSchema(deliverySchema),
  })
  async log(
    @CurrentCaller() { tenantId }: Caller,
    @IdParam() id: string,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<DeliveryView>> {
    orThrow(findChannel(await this.tenants.read(tenantId), id) ?? NO_CHANNEL);
    return this.deliveries.log(id, page);
  }

  private async view(caller: Caller, id: string): Promise<ChannelView> {
    return orThrow((await this.views(caller)).find((view) => view.id === id) ?? NO_CHANNEL);
  }

  private async views({ tenantId, actor }: Caller): Promise<ChannelView[]> {
    const state = await this.tenants.read(tenantId);
    const rows = await this.rows.health(tenantId);
    const lost = {
      target: '',
      error: 'Its settings are lost. Remove it, and add it again.',
      queued: 0,
    };
    return channelsSeenBy(state, actor).map(({ addedAtMs, lastTest: _, topics, ...channel }) => ({
      ...channel,
      clientIds: liveLimitOf(state, channel) ?? null,
      ...(rows.find(({ id }) => id === channel.id) ?? lost),
      topics: [...topics],
      requestUrl: this.adapters.find(channel.kind)?.requestUrl?.(channel.id),
      createdAt: toTimestamp(addedAtMs),
    }));
  }
}
