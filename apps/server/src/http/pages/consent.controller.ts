import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { CONSENT_CALLBACK_PATH, ConsentFlow } from '#libs/ads';
import { Endpoint, idSchema, refusalFor } from '#libs/http';
import { connectedPage, notConnectedPage } from './consent.pages.js';
import { send } from './page.js';

/** Where an ad platform sends a person's browser back. The state is its only credential. */
@Controller(CONSENT_CALLBACK_PATH)
@ApiExcludeController()
export class ConsentController {
  constructor(private readonly consent: ConsentFlow) {}

  @Get(':platform')
  @Endpoint({ access: 'public', summary: 'Finish connecting ad accounts', status: 200 })
  async finish(
    @Param('platform', { schema: idSchema }) platform: string,
    @Req() { query, id }: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    try {
      send(reply, connectedPage(await this.consent.finish(platform, query, `request:${id}`)));
    } catch (error) {
      const refusal = refusalFor(error);
      send(reply.status(refusal.status), notConnectedPage(refusal));
    }
  }
}
