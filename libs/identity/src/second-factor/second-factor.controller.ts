import { Body, Controller, Delete, Get, Post, Put, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Database } from '#libs/database';
import { Endpoint, IdParam } from '#libs/http';
import { Refusal, RefusalError } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { CurrentCaller, type MemberCaller } from '../access/access.guard.js';
import type { WithAccess } from '../access/access.slice.js';
import { passwordSchema } from '../login/credentials.js';
import { type Session, Sessions, sessionSchema } from '../login/sessions.js';
import { codeSchema } from './codes.js';
import { FactorStore } from './factor-store.js';
import { OwnFactor } from './own-factor.js';
import { removeSecondFactor } from './remove-second-factor.js';
import { setRequirement } from './second-factor.rules.js';

const NOT_OWN = new Refusal(
  409,
  'own_second_factor',
  'Your own takes your password and a code: use /v1/me/second-factor/remove.',
);

const proofSchema = z.strictObject({
  currentPassword: passwordSchema,
  code: codeSchema.optional(),
});
const confirmSchema = z.strictObject({ code: codeSchema });
const policySchema = z.strictObject({ requiresSecondFactor: z.boolean() });
const statusSchema = z.object({ recoveryCodesLeft: z.number() });
const offerSchema = z.object({
  secret: z.string().describe('In base32, for typing into the app.'),
  uri: z.string().describe('The same, for a QR code.'),
});
const codesSchema = z.object({
  recoveryCodes: z.array(z.string()).describe('Each works once. Shown only this once.'),
});
const enrolledSchema = codesSchema.extend({ session: sessionSchema });

type Proof = z.infer<typeof proofSchema>;

@Controller('v1')
export class SecondFactorController {
  constructor(
    private readonly own: OwnFactor,
    private readonly store: FactorStore,
    private readonly sessions: Sessions,
    private readonly tenants: Tenants<WithAccess>,
    private readonly database: Database,
  ) {}

  @Get('me/second-factor')
  @Endpoint({ access: 'own_login', summary: 'Count your recovery codes', response: statusSchema })
  async status(@CurrentCaller() { actor }: MemberCaller): Promise<z.infer<typeof statusSchema>> {
    return { recoveryCodesLeft: await this.store.recoveryCodesLeft(actor.id) };
  }

  @Post('me/second-factor/setup')
  @Endpoint({
    access: 'own_login',
    summary: 'Get a secret for an authenticator app. Replacing one takes its code',
    response: offerSchema,
  })
  setUp(
    @Req() { ip }: FastifyRequest,
    @CurrentCaller() caller: MemberCaller,
    @Body({ schema: proofSchema }) proof: Proof,
  ): Promise<z.infer<typeof offerSchema>> {
    return this.own.offer(caller, { ...proof, ipAddress: ip });
  }

  @Post('me/second-factor/confirm')
  @Endpoint({
    access: 'own_login',
    summary: 'Put the new secret in force. Every session ends, and the reply has a new one',
    response: enrolledSchema,
  })
  async confirm(
    @CurrentCaller() caller: MemberCaller,
    @Body({ schema: confirmSchema }) { code }: z.infer<typeof confirmSchema>,
  ): Promise<z.infer<typeof enrolledSchema>> {
    const { membership, recoveryCodes } = await this.own.confirm(caller, code);
    return { recoveryCodes, session: await this.sessions.open(membership) };
  }

  @Post('me/second-factor/recovery-codes')
  @Endpoint({ access: 'own_login', summary: 'Replace your recovery codes', response: codesSchema })
  async replaceCodes(
    @Req() { ip }: FastifyRequest,
    @CurrentCaller() caller: MemberCaller,
    @Body({ schema: proofSchema }) proof: Proof,
  ): Promise<z.infer<typeof codesSchema>> {
    return {
      recoveryCodes: await this.own.replaceRecoveryCodes(caller, { ...proof, ipAddress: ip }),
    };
  }

  @Post('me/second-factor/remove')
  @Endpoint({
    access: 'own_login',
    summary: 'Remove your second factor. Every session ends, and the reply is a new one',
    response: sessionSchema,
  })
  async removeOwn(
    @Req() { ip }: FastifyRequest,
    @CurrentCaller() caller: MemberCaller,
    @Body({ schema: proofSchema }) proof: Proof,
  ): Promise<Session> {
    return this.sessions.open(await this.own.remove(caller, { ...proof, ipAddress: ip }));
  }

  @Delete('members/:id/second-factor')
  @Endpoint({
    access: 'manage_members',
    summary: 'Remove the second factor of a member who has lost it, and end their sessions',
  })
  async removeAnothers(
    @CurrentCaller() caller: MemberCaller,
    @IdParam() memberId: string,
  ): Promise<void> {
    if (memberId === caller.actor.id) throw new RefusalError(NOT_OWN);
    await removeSecondFactor(this.database, this.tenants, caller, memberId);
  }

  @Put('sign-in-policy')
  @Endpoint({
    access: 'manage_members',
    summary: 'Require a second factor of every member, or not',
  })
  setPolicy(
    @CurrentCaller() caller: MemberCaller,
    @Body({ schema: policySchema }) { requiresSecondFactor }: z.infer<typeof policySchema>,
  ): Promise<void> {
    return this.tenants.command(caller, (state) =>
      setRequirement(state, caller.actor, requiresSecondFactor),
    );
  }
}
