import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { Endpoint } from '#libs/http';
import { RefusalError } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { CurrentCaller, type MemberCaller } from '../access/access.guard.js';
import { memberMay, type WithAccess } from '../access/access.slice.js';
import { NOT_SIGNED_IN } from '../access/authority.rules.js';
import { PERMISSIONS, ROLES } from '../access/roles.rules.js';
import { clientLimitSchema } from '../clients/client.schema.js';
import { Logins } from '../login/logins.js';

const meSchema = z
  .object({
    memberId: z.string(),
    email: z.string(),
    role: z.enum(ROLES),
    permissions: z.array(z.enum(PERMISSIONS.owner)),
    clientIds: clientLimitSchema,
    hasSecondFactor: z.boolean(),
    tenant: z.object({ id: z.string(), name: z.string(), requiresSecondFactor: z.boolean() }),
  })
  .meta({ id: 'Me' });

@Controller('v1/me')
export class MeController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly database: Database,
  ) {}

  @Get()
  @Endpoint({ access: 'own_login', summary: 'The signed-in member', response: meSchema })
  async me(@CurrentCaller() { tenantId, actor }: MemberCaller): Promise<z.infer<typeof meSchema>> {
    const login = await new Logins(this.database).of(actor.id);
    const { access } = await this.tenants.read(tenantId);
    const { roles, tenantName, secondFactors, requiresSecondFactor } = access;
    const role = login && roles.get(login.memberId);
    if (!role || tenantName === null) throw new RefusalError(NOT_SIGNED_IN);
    const { memberId, email } = login;
    const tenant = { id: tenantId, name: tenantName, requiresSecondFactor };
    const hasSecondFactor = secondFactors.has(memberId);
    const permissions = PERMISSIONS[role].filter((each) => memberMay(access, memberId, each));
    const clientIds = access.memberClients.get(memberId, null);
    return { memberId, email, role, permissions, clientIds, hasSecondFactor, tenant };
  }
}
