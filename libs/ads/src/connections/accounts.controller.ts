import { randomUUID } from 'node:crypto';
import { Body, Controller, Get, Patch, Query } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam, idSchema } from '#libs/http';
import {
  asMember,
  clientFilterField,
  clientLabelSchema,
  CurrentCaller,
  filteredLimitOf,
  type WithAccess,
} from '#libs/identity';
import {
  accept,
  type Decision,
  type EventDraft,
  orThrow,
  type Page,
  pageFields,
  pageOf,
  pageSchema,
  positiveAmountSchema,
  Refusal,
  refuse,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Platforms } from '../platforms.js';
import type { AdAccount } from '../port/account.js';
import { accountsInScope } from '../tools/scope.rules.js';
import { setAccountTerms } from './account-terms.rules.js';
import { type AccountView, accountViewSchema, accountViewWithClient } from './account-view.js';
import { chooseGoals, MAX_ACCOUNTS, NO_SUCH_ACCOUNT } from './connections.rules.js';
import { findAccount } from './connections.slice.js';

const querySchema = z.strictObject({ clientId: clientFilterField, ...pageFields });
const termsFields = {
  client: clientLabelSchema
    .nullish()
    .describe("The client's label, in any case. A new label makes a client. Null for none."),
  monthlyTarget: positiveAmountSchema
    .nullish()
    .describe(
      "What each account should spend in a month, in the account's currency. Null for none.",
    ),
};
const changeOneSchema = z
  .strictObject({
    goalIds: z
      .array(z.string().regex(/^\d{1,20}$/, 'must be a string of up to 20 digits'))
      .max(1_000)
      .optional()
      .describe("The platform's ids of the goals that count. An empty list means its default."),
    ...termsFields,
  })
  .refine((body) => Object.keys(body).length > 0, {
    path: ['goalIds'],
    error: 'give this, client or monthlyTarget',
  });
const changeManySchema = z
  .strictObject({ accountIds: z.array(idSchema).min(1).max(MAX_ACCOUNTS), ...termsFields })
  .refine(({ client, monthlyTarget }) => client !== undefined || monthlyTarget !== undefined, {
    path: ['client'],
    error: 'give this or monthlyTarget',
  });
const changedSchema = z.object({ items: z.array(accountViewSchema) });

type Change = z.infer<typeof changeOneSchema>;

const notConnected = (id: string): Refusal =>
  new Refusal(404, NO_SUCH_ACCOUNT.code, `accountIds: "${id}" is not connected.`);

@Controller('v1/accounts')
export class AccountsController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly platforms: Platforms,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List ad accounts',
    response: pageSchema(accountViewSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: querySchema }) { clientId, ...page }: z.infer<typeof querySchema>,
  ): Promise<Page<AccountView>> {
    const state = await this.tenants.read(tenantId);
    const scope = { clientIds: filteredLimitOf(state, actor, clientId) };
    const views = accountsInScope({ state, scope }).map((one) => accountViewWithClient(state, one));
    return pageOf(views, page);
  }

  @Patch()
  @Endpoint({
    access: 'manage_connections',
    summary: 'Set the client or the monthly target of several ad accounts, all or none',
    response: changedSchema,
  })
  async changeMany(
    @CurrentCaller() caller: Caller,
    @Body({ schema: changeManySchema }) { accountIds, ...change }: z.infer<typeof changeManySchema>,
  ): Promise<z.infer<typeof changedSchema>> {
    return { items: await this.change(caller, [...new Set(accountIds)], change, notConnected) };
  }

  @Patch(':id')
  @Endpoint({
    access: 'manage_connections',
    summary: "Set an ad account's conversion goals, client or monthly target",
    response: accountViewSchema,
  })
  async changeOne(
    @CurrentCaller() caller: Caller,
    @IdParam() id: string,
    @Body({ schema: changeOneSchema }) change: Change,
  ): Promise<AccountView> {
    const [view] = await this.change(caller, [id], change, () => NO_SUCH_ACCOUNT);
    return view as AccountView;
  }

  private async change(
    caller: Caller,
    ids: readonly string[],
    { goalIds, ...terms }: Change,
    whenMissing: (id: string) => Refusal,
  ): Promise<AccountView[]> {
    const newClientId = randomUUID();
    const accountsIn = (tenant: object): AdAccount[] =>
      ids.flatMap((id) => findAccount(tenant, id) ?? []);
    const { reply, state } = await this.tenants.decide(caller, (tenant) =>
      asMember(tenant, caller.actor, 'manage_connections', (): Decision<EventDraft> => {
        const missing = ids.find((id) => !findAccount(tenant, id));
        if (missing !== undefined) return refuse(whenMissing(missing));
        const goals = goalIds
          ? ids.map((id) =>
              chooseGoals(tenant, id, goalIds, (name) => this.platforms.get(name).definition),
            )
          : [];
        const parts = [...goals, setAccountTerms(tenant, accountsIn(tenant), terms, newClientId)];
        const refusal = parts.map((part) => part.reply).find((each) => each instanceof Refusal);
        return refusal ? refuse(refusal) : accept(...parts.flatMap<EventDraft>((p) => p.events));
      }),
    );
    orThrow(reply);
    return accountsIn(state).map((account) => accountViewWithClient(state, account));
  }
}
