import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Endpoint } from '#libs/http';
import { approvalPage, inboxPage } from './approvals.pages.js';
import { consentPage } from './consent.page.js';
import { joinPage, setupPage } from './enrolment.pages.js';
import { send } from './page.js';

const PublicPage = (summary: string): MethodDecorator =>
  Endpoint({ access: 'public', summary, status: 200 });

/** Where the server's links lead. Each page is the same for everyone, and reads no data. */
@Controller('app')
@ApiExcludeController()
export class PagesController {
  @Get('setup')
  @PublicPage('Create the first owner')
  setup(@Res() reply: FastifyReply): void {
    send(reply, setupPage);
  }

  @Get('join')
  @PublicPage('Accept an invitation')
  join(@Res() reply: FastifyReply): void {
    send(reply, joinPage);
  }

  @Get('connected/:platform')
  @PublicPage("Where an ad platform's consent page sends a person back")
  consent(@Res() reply: FastifyReply): void {
    send(reply, consentPage);
  }

  @Get(['', 'approvals'])
  @PublicPage('How to decide approvals')
  inbox(@Res() reply: FastifyReply): void {
    send(reply, inboxPage);
  }

  @Get('approvals/:id')
  @PublicPage('How to decide one approval')
  approval(@Res() reply: FastifyReply): void {
    send(reply, approvalPage);
  }
}
