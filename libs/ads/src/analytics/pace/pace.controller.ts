import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint } from '#libs/http';
import {
  clientOfAccount,
  CurrentCaller,
  monthlyTargetOf,
  scopeOf,
  type WithAccess,
} from '#libs/identity';
import { Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { AdTools } from '../../tools/ad-tools.js';
import { accountsInScope } from '../../tools/scope.rules.js';
import { byClient } from '../clients.rules.js';
import { paceSchema, paceView } from './pace-view.js';
import type { Pace } from './pace.rules.js';
import { readPace } from './read-pace.js';

const rowSchema = z.object({
  clientId: z.string().nullable(),
  currency: z.string(),
  sandbox: z.boolean(),
  pace: paceSchema,
  accounts: z.array(
    z.object({
      id: z.string(),
      pace: paceSchema,
      problem: z.object({ code: z.string(), message: z.string() }).optional(),
    }),
  ),
});
const listSchema = z.object({ items: z.array(rowSchema) });

const wasRead = (outcome: Pace | Refusal): outcome is Pace => !(outcome instanceof Refusal);

const viewOf = (outcomes: (Pace | Refusal)[], currency: string): z.infer<typeof paceSchema> =>
  paceView(outcomes.filter(wasRead), currency, outcomes.every(wasRead));

@Controller('v1/pace')
export class PaceController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly adTools: AdTools,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: "This month's spend against the targets, for each client and currency",
    response: listSchema,
  })
  async list(@CurrentCaller() { tenantId, actor }: Caller): Promise<z.infer<typeof listSchema>> {
    const state = await this.tenants.read(tenantId);
    const accounts = accountsInScope({ state, scope: scopeOf(state, actor) }).filter(
      ({ id }) => clientOfAccount(state, id) ?? monthlyTargetOf(state, id) !== undefined,
    );
    const outcomes = await this.adTools.surveyor.readEach(tenantId, accounts, (source, today) =>
      readPace(source, state, today),
    );
    const groups = byClient(
      outcomes.map(({ item: account, outcome }) => ({
        account,
        client: clientOfAccount(state, account.id),
        outcome,
      })),
    );
    return {
      items: groups.map((group) => {
        const { currency, sandbox } = group[0].account;
        return {
          clientId: group[0].client?.id ?? null,
          currency,
          sandbox,
          pace: viewOf(
            group.map(({ outcome }) => outcome),
            currency,
          ),
          accounts: group.map(({ account, outcome }) => ({
            id: account.id,
            pace: viewOf([outcome], currency),
            problem: wasRead(outcome)
              ? undefined
              : { code: outcome.code, message: outcome.message },
          })),
        };
      }),
    };
  }
}
