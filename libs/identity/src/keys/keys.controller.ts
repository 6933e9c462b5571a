import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import {
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  toDecimal,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { CurrentCaller } from '../access/access.guard.js';
import type { Key, WithAccess } from '../access/access.slice.js';
import { clientLimitSchema } from '../clients/client.schema.js';
import { visibleKeys } from '../clients/visibility.rules.js';
import { ApiKeys } from './api-keys.js';
import { keyClientSchema, keyTermsOf, newKeySchema } from './key-terms.js';

const keySchema = z.object({
  id: z.string(),
  name: z.string(),
  access: z.enum(['read', 'write']),
  memberId: z.string(),
  platforms: z.array(z.string()).readonly().nullable(),
  accountIds: z.array(z.string()).readonly().nullable(),
  clientIds: clientLimitSchema,
  upstreamIds: z.array(z.string()).readonly().nullable(),
  tools: z.array(z.string()).readonly().nullable(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
  dailyFeeCap: z.string().nullable().describe('In the billing currency, for each UTC day.'),
  client: keyClientSchema.optional(),
});
const createdKeySchema = keySchema.extend({ key: z.string().describe('Shown only this once.') });

type KeyView = z.infer<typeof keySchema>;

const viewOf = (key: Key): KeyView => ({
  id: key.keyId,
  name: key.name,
  access: key.access,
  memberId: key.memberId,
  platforms: key.scope.platforms ?? null,
  accountIds: key.scope.accountIds ?? null,
  clientIds: key.scope.clientIds ?? null,
  upstreamIds: key.scope.upstreamIds ?? null,
  tools: key.scope.tools ?? null,
  createdAt: toTimestamp(key.createdAtMs),
  expiresAt: key.expiresAtMs === null ? null : toTimestamp(key.expiresAtMs),
  dailyFeeCap: key.dailyFeeCapMicros ? toDecimal(BigInt(key.dailyFeeCapMicros), 2) : null,
  client: key.client,
});

@Controller('v1/keys')
export class KeysController {
  constructor(
    private readonly apiKeys: ApiKeys,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

  @Post()
  @Endpoint({
    access: 'own_keys',
    admitsLimited: true,
    summary: 'Create an API key',
    response: createdKeySchema,
    status: 201,
  })
  async create(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newKeySchema }) body: z.infer<typeof newKeySchema>,
  ): Promise<z.infer<typeof createdKeySchema>> {
    const { key, secret } = await this.apiKeys.create(caller, keyTermsOf(body));
    return { ...viewOf(key), key: secret };
  }

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List unrevoked keys',
    response: pageSchema(keySchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<KeyView>> {
    const oldestFirst = visibleKeys(await this.tenants.read(tenantId), actor).toSorted(
      (a, b) => a.createdAtMs - b.createdAtMs || a.keyId.localeCompare(b.keyId),
    );
    return pageOf(oldestFirst.map(viewOf), page);
  }

  @Delete(':id')
  @Endpoint({
    access: 'own_keys',
    admitsLimited: true,
    summary: 'Revoke a key and cancel its waiting approvals',
  })
  revoke(@CurrentCaller() caller: Caller, @IdParam() keyId: string): Promise<void> {
    return this.apiKeys.revoke(caller, keyId);
  }
}
