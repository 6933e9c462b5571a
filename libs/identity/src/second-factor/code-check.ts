import { Injectable } from '@nestjs/common';
import { accept, Clock, DAY_MS, orThrow, Refusal, SECOND_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import type { AccessEvent } from '../access/access.events.js';
import type { WithAccess } from '../access/access.slice.js';
import { type Limit, Throttle } from '../login/throttle.js';
import { isAppCode, isRecoveryCode, stepOf } from './codes.js';
import { FactorStore } from './factor-store.js';

const MAX_WRONG_CODES = { inWindow: 5, aDay: 20 };

// Not 401, which tells a client that its session is over.
const CODE_REQUIRED = new Refusal(
  403,
  'code_required',
  'code: this login has a second factor. Give the code from its authenticator app, or a recovery code.',
);
const WRONG_CODE = new Refusal(
  403,
  'wrong_code',
  "code: is wrong. If the app's codes keep failing, check its device's clock.",
);
const CODE_USED = new Refusal(403, 'code_used', 'code: has been used. Wait for the next one.');
const MALFORMED = new Refusal(
  400,
  'malformed_code',
  'code: must be six digits, or a whole recovery code',
);

interface Member {
  readonly tenantId: string;
  readonly memberId: string;
}

/** Every way of getting a session without having one goes through here. */
@Injectable()
export class CodeCheck {
  // By member, whatever the address: only someone with the password or a reset link gets to guess.
  private readonly limits: readonly Limit[];

  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly store: FactorStore,
    private readonly clock: Clock,
    throttle: Throttle,
  ) {
    this.limits = [
      throttle.limit('code', MAX_WRONG_CODES.inWindow),
      throttle.limit('code-daily', MAX_WRONG_CODES.aDay, DAY_MS / SECOND_MS),
    ];
  }

  /** Passes a member who has no second factor. Anyone else's code is used up. */
  async demand(member: Member, code: string | undefined, cause: string): Promise<void> {
    const { access } = await this.tenants.read(member.tenantId);
    if (access.secondFactors.has(member.memberId)) orThrow(await this.spend(member, code, cause));
  }

  /** Counts the guess before it is looked at, so that parallel ones gain nothing. */
  async stepOf(
    memberId: string,
    secret: string | undefined,
    code: string,
  ): Promise<number | Refusal> {
    if (!isAppCode(code)) return MALFORMED;
    for (const limit of this.limits) {
      const refusal = await limit.take(memberId);
      if (refusal) return refusal;
    }
    const step = secret === undefined ? undefined : stepOf(secret, code, this.clock.nowMs());
    if (step === undefined) return WRONG_CODE;
    for (const limit of this.limits) await limit.giveBack(memberId);
    return step;
  }

  private async spend(
    { tenantId, memberId }: Member,
    code: string | undefined,
    cause: string,
  ): Promise<Refusal | undefined> {
    if (!code) return CODE_REQUIRED;
    if (!isRecoveryCode(code)) {
      const step = orThrow(await this.stepOf(memberId, await this.store.secretOf(memberId), code));
      return (await this.store.spendStep(memberId, step)) ? undefined : CODE_USED;
    }
    // 80 bits need no limit, so they still let a member in whom a guesser has locked out.
    if (!(await this.store.spendRecoveryCode(memberId, code))) return WRONG_CODE;
    const used: AccessEvent = { type: 'RecoveryCodeUsed', data: { memberId } };
    const actor = { type: 'member', id: memberId } as const;
    return this.tenants.command({ tenantId, actor, cause }, () => accept(used));
  }
}
