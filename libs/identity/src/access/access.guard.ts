import { createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { FastifyRequest } from 'fastify';
import { bearerToken } from '#libs/http';
import { orThrow, RefusalError } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { limitOf } from '../clients/reach.rules.js';
import { DecisionTokens, isDecisionToken } from '../delegations/decision-tokens.js';
import { ApiKeys } from '../keys/api-keys.js';
import type { WithAccess } from './access.slice.js';
import {
  BEYOND_CLIENTS,
  BEYOND_DELEGATION,
  isSessionLive,
  lacking,
  NOT_SIGNED_IN,
} from './authority.rules.js';
import type { AccessClaims } from './jwt.strategy.js';

type GuardedRequest = FastifyRequest & { user: AccessClaims; caller?: Caller };

export interface MemberCaller extends Caller {
  readonly actor: { readonly type: 'member'; readonly id: string };
}

/** The client's own word. It says how a member acted, and gives no right. */
function clientOf({ headers }: FastifyRequest): string {
  const named = headers['countersign-client'];
  return named === 'console' || named === 'cli' ? named : 'rest';
}

function refuseLimited(state: WithAccess, { actor }: Caller): void {
  if (limitOf(state, actor)) throw new RefusalError(BEYOND_CLIENTS);
}

/** The member or key behind the request. */
export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext): Caller | undefined =>
    context.switchToHttp().getRequest<GuardedRequest>().caller,
);

/** Enforces what each route declares with `Endpoint`. */
@Injectable()
export class AccessGuard extends AuthGuard('jwt') {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly apiKeys: ApiKeys,
    private readonly decisionTokens: DecisionTokens,
  ) {
    super();
  }

  override async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<GuardedRequest>();
    const { access, admitsDecisionToken, admitsLimited } = request.routeOptions.config;
    if (access === undefined) return false;
    if (access === 'public') return true;
    if (access === 'api_key') {
      request.caller = orThrow(await this.apiKeys.identify(bearerToken(request), request.id));
      return true;
    }
    const bearer = bearerToken(request);
    if (isDecisionToken(bearer)) {
      request.caller = orThrow(await this.decisionTokens.identify(bearer, request.id));
      if (!admitsDecisionToken) throw new RefusalError(BEYOND_DELEGATION);
      if (!admitsLimited)
        refuseLimited(await this.tenants.read(request.caller.tenantId), request.caller);
      return true;
    }
    await super.canActivate(context);
    const { tenantId, sub: id, epoch = 0 } = request.user;
    const actor = { type: 'member', id, via: clientOf(request) } as const;
    request.caller = { tenantId, actor, cause: `request:${request.id}` };
    // A token proves who is asking. Whether they still may is read from the log, every time.
    const state = await this.tenants.read(tenantId);
    if (!isSessionLive(state, id, epoch)) throw new RefusalError(NOT_SIGNED_IN);
    orThrow(lacking(state, request.caller.actor, access));
    if (!admitsLimited && access !== 'own_login') refuseLimited(state, request.caller);
    return true;
  }

  override handleRequest<Claims>(_error: unknown, claims: Claims | false): Claims {
    if (!claims) throw new RefusalError(NOT_SIGNED_IN);
    return claims;
  }
}
