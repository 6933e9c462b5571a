import { Module } from '@nestjs/common';
import { GateModule } from '#libs/gate';
import { IdentityModule } from '#libs/identity';
import { McpEndpoint } from './mcp-endpoint.js';

@Module({ imports: [GateModule, IdentityModule], providers: [McpEndpoint] })
export class McpModule {}
