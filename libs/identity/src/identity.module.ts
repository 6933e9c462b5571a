import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { JwtModule } from '@nestjs/jwt';
import { PassportModule } from '@nestjs/passport';
import { AccessGuard } from './access/access.guard.js';
import { JwtStrategy } from './access/jwt.strategy.js';
import { ClientsController } from './clients/clients.controller.js';
import { DecisionTokensController } from './delegations/decision-tokens.controller.js';
import { DecisionTokens } from './delegations/decision-tokens.js';
import { IdentityOptions } from './identity.options.js';
import { ApiKeys } from './keys/api-keys.js';
import { KeysController } from './keys/keys.controller.js';
import { AuthController } from './login/auth.controller.js';
import { Enrolment } from './login/enrolment.js';
import { Sessions } from './login/sessions.js';
import { Throttle } from './login/throttle.js';
import { InvitationsController } from './members/invitations.controller.js';
import { MeController } from './members/me.controller.js';
import { MembersController } from './members/members.controller.js';
import { PasswordsController } from './passwords/passwords.controller.js';
import { Passwords } from './passwords/passwords.js';
import { ResetMail } from './passwords/reset-mail.js';
import { CodeCheck } from './second-factor/code-check.js';
import { FactorStore } from './second-factor/factor-store.js';
import { OwnFactor } from './second-factor/own-factor.js';
import { SecondFactorController } from './second-factor/second-factor.controller.js';

@Module({
  imports: [
    PassportModule.register({}),
    JwtModule.registerAsync({
      inject: [IdentityOptions],
      useFactory: ({ jwtKey }: IdentityOptions) => ({ secret: jwtKey }),
    }),
  ],
  controllers: [
    AuthController,
    KeysController,
    ClientsController,
    DecisionTokensController,
    MembersController,
    InvitationsController,
    MeController,
    PasswordsController,
    SecondFactorController,
  ],
  providers: [
    ApiKeys,
    CodeCheck,
    DecisionTokens,
    Enrolment,
    FactorStore,
    OwnFactor,
    Passwords,
    ResetMail,
    Sessions,
    Throttle,
    JwtStrategy,
    { provide: APP_GUARD, useClass: AccessGuard },
  ],
  exports: [ApiKeys, Enrolment, Throttle],
})
export class IdentityModule {}
