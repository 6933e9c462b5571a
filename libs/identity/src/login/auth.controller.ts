import { Body, Controller, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Endpoint, idSchema } from '#libs/http';
import { currencySchema, orThrow } from '#libs/kernel';
import { Enrolment } from './enrolment.js';
import { type Session, Sessions, sessionSchema } from './sessions.js';
import { Throttle } from './throttle.js';

const email = z
  .string()
  .trim()
  .toLowerCase()
  .normalize()
  .max(254)
  .regex(z.regexes.unicodeEmail, 'must be an e-mail address');
// Keyboards differ in how they compose the same letters.
const password = z.string().max(1_000).normalize('NFKC');
const newPassword = password.min(10, 'must be at least 10 characters');
const token = z.string().trim().max(200);

const signupSchema = z.strictObject({
  email,
  password: newPassword,
  tenantName: z.string().trim().min(1).max(100),
  currency: currencySchema.optional().describe('The billing currency. It cannot be changed.'),
  setupToken: token.optional(),
});
const joinSchema = z.strictObject({ token, email, password: newPassword });
const loginSchema = z.strictObject({ email, password, tenantId: idSchema.optional() });
const refreshSchema = z.strictObject({ refreshToken: token });
const logoutSchema = refreshSchema.extend({ everywhere: z.boolean().default(false) });

const opensSession = { access: 'public', response: sessionSchema } as const;

@Controller('v1/auth')
export class AuthController {
  constructor(
    private readonly enrolment: Enrolment,
    private readonly sessions: Sessions,
    private readonly throttle: Throttle,
  ) {}

  @Post('signup')
  @Endpoint({ ...opensSession, summary: 'Create a tenant and its owner', status: 201 })
  async signUp(
    @Req() request: FastifyRequest,
    @Body({ schema: signupSchema }) signup: z.infer<typeof signupSchema>,
  ): Promise<Session> {
    await this.throttle.enrol(request.ip);
    return this.sessions.open(await this.enrolment.signUp(signup, request.id));
  }

  @Post('join')
  @Endpoint({ ...opensSession, summary: 'Accept an invitation', status: 201 })
  async join(
    @Req() request: FastifyRequest,
    @Body({ schema: joinSchema }) body: z.infer<typeof joinSchema>,
  ): Promise<Session> {
    await this.throttle.enrol(request.ip);
    return this.sessions.open(await this.enrolment.join(body.token, body, request.id));
  }

  @Post('login')
  @Endpoint({ ...opensSession, summary: 'Sign in' })
  async login(
    @Req() request: FastifyRequest,
    @Body({ schema: loginSchema }) body: z.infer<typeof loginSchema>,
  ): Promise<Session> {
    const membership = await this.throttle.signIn(body.email, request.ip, (onWrong) =>
      this.sessions.authenticate(body.email, body.password, body.tenantId, onWrong),
    );
    return this.sessions.open(orThrow(membership));
  }

  @Post('refresh')
  @Endpoint({ ...opensSession, summary: 'Exchange a refresh token for a new session' })
  refresh(@Body({ schema: refreshSchema }) body: z.infer<typeof refreshSchema>): Promise<Session> {
    return this.sessions.refresh(body.refreshToken);
  }

  @Post('logout')
  @Endpoint({ access: 'public', summary: "Revoke a refresh token, or all of its member's" })
  logout(@Body({ schema: logoutSchema }) body: z.infer<typeof logoutSchema>): Promise<void> {
    return this.sessions.close(body.refreshToken, body.everywhere);
  }
}
