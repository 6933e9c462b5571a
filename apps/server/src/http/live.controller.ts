import type { ServerResponse } from 'node:http';
import { Controller, Get, Req, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Endpoint, PRIVATE_HEADERS } from '#libs/http';
import { CurrentCaller, lacking, limitOf } from '#libs/identity';
import { Refusal, RefusalError, SECOND_MS, Tally } from '#libs/kernel';
import { type Caller, type Follower, Tenants } from '#libs/tenant';
import { changedFor, type Followed } from './live-news.js';

const MEDIA_TYPE = 'text/event-stream';
const HEARTBEAT_MS = 15 * SECOND_MS;
const MAX_STREAMS_PER_MEMBER = 20;

const TOO_MANY = new Refusal(
  429,
  'too_many_streams',
  `A member may have ${MAX_STREAMS_PER_MEMBER} live streams open. Close another tab.`,
  10,
);

/** One member's open response. */
class LiveStream implements Follower<Followed> {
  private sentRevision = -Infinity;
  private seen: Followed | undefined;

  constructor(
    private readonly response: ServerResponse,
    private readonly caller: Caller,
  ) {}

  update(state: Followed, revision: number): void {
    if (lacking(state, this.caller.actor, 'view')) return this.end();
    if (revision <= this.sentRevision) return;
    const { actor } = this.caller;
    const changed = this.seen && changedFor(actor, this.seen, state);
    [this.sentRevision, this.seen] = [revision, state];
    // The revision, and a message with nothing in it, would tell how busy other clients are.
    const isLimited = limitOf(state, actor) !== undefined;
    if (isLimited && changed?.length === 0) return;
    this.send(`data: ${JSON.stringify(isLimited ? { changed } : { revision, changed })}`);
  }

  send(line: string): void {
    if (this.response.writableEnded) return;
    if (!this.response.headersSent) {
      const unbuffered = { 'x-accel-buffering': 'no' };
      this.response.writeHead(200, {
        'content-type': MEDIA_TYPE,
        ...unbuffered,
        ...PRIVATE_HEADERS,
      });
    }
    // A client that has stopped reading would otherwise hold memory, and a shutdown.
    if (!this.response.write(`${line}\n\n`)) this.response.destroy();
  }

  end(): void {
    this.response.end();
  }
}

@Controller('v1/live')
export class LiveController {
  private readonly openByMember = new Tally();

  constructor(private readonly tenants: Tenants<Followed>) {}

  @Get()
  @ApiProduces(MEDIA_TYPE)
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: "Follow the revision of the tenant's log, as server-sent events",
    response: z
      .string()
      .describe(
        '`data: {"revision":N}` at once. Whenever it moves, the same with `changed`: the parts of the state that may differ, such as "ledger" or "dashboards". A member limited to clients gets no revision, and hears only of theirs.',
      ),
  })
  async follow(
    @CurrentCaller() caller: Caller,
    @Req() { user, method }: FastifyRequest & { user: { sub: string; exp: number } },
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const follow = await this.tenants.prepareToFollow(caller.tenantId);
    const response = reply.raw;
    if (response.destroyed) return;
    if (this.openByMember.of(user.sub) >= MAX_STREAMS_PER_MEMBER) throw new RefusalError(TOO_MANY);
    this.openByMember.add(user.sub, 1);
    reply.hijack();
    const stream = new LiveStream(response, caller);
    const unfollow = follow(stream);
    const heartbeat = setInterval(() => stream.send(':'), HEARTBEAT_MS);
    const lastsMs = method === 'HEAD' ? 0 : user.exp * SECOND_MS - Date.now();
    const expiry = setTimeout(() => stream.end(), Math.max(lastsMs, 0));
    response.once('close', () => {
      unfollow();
      clearInterval(heartbeat);
      clearTimeout(expiry);
      this.openByMember.add(user.sub, -1);
    });
  }
}
