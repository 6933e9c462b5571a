import { z } from 'zod';
import type { ReadTool } from '#libs/gate';
import { pageFields, pageOf, Refusal } from '#libs/kernel';
import { accountViewWithClient } from '../connections/account-view.js';
import { clientField } from './fields.js';
import { accountsInScope, forClient } from './scope.rules.js';

const input = z.strictObject({ client: clientField, ...pageFields });

export const listAccounts: ReadTool<z.infer<typeof input>> = {
  name: 'list_accounts',
  title: 'List ad accounts',
  description:
    'The ad accounts that this key may use, each with its platform, currency and time zone, and ' +
    'any client and monthly spend target. Start here: the other ad tools take these ids.',
  tier: 'read',
  access: 'read',
  price: 'free',
  input,
  run({ client, ...page }, context) {
    const scoped = forClient(context, client);
    if (scoped instanceof Refusal) return Promise.resolve(scoped);
    const { items, nextCursor } = pageOf(accountsInScope(scoped), page);
    const views = items.map((account) => accountViewWithClient(context.state, account));
    return Promise.resolve({ items: views, nextCursor });
  },
};
