import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { z } from 'zod';
import { Endpoint, IdParam, uncheckedSchema } from '#libs/http';
import { type AgentCaller, CurrentCaller } from '#libs/identity';
import {
  orThrow,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
} from '#libs/kernel';
import { CallTool } from '../calls/call-tool.handler.js';
import type { ToolListing } from './callable.js';
import { ToolCatalog } from './tool-catalog.js';

const anyObject = z.record(z.string(), z.unknown());
const listingSchema = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  inputSchema: anyObject,
  outputSchema: anyObject.optional(),
  annotations: z.record(z.string(), z.boolean()),
});

@Controller('v1/tools')
export class ToolsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly catalog: ToolCatalog,
  ) {}

  @Get()
  @Endpoint({
    access: 'api_key',
    summary: 'List the tools that this key may call',
    response: pageSchema(listingSchema),
  })
  async list(
    @CurrentCaller() caller: AgentCaller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<ToolListing>> {
    return pageOf(orThrow(await this.catalog.list(caller)), page);
  }

  @Post(':name')
  @Endpoint({ access: 'api_key', summary: 'Call a tool with its arguments', response: anyObject })
  async call(
    @CurrentCaller() caller: AgentCaller,
    @IdParam('name') name: string,
    @Body({ schema: uncheckedSchema }) args: unknown,
  ): Promise<object> {
    return orThrow(await this.commands.execute(new CallTool(caller, name, args))).value;
  }
}
