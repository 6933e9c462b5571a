import { z } from 'zod';
import type { ReadTool } from '#libs/gate';
import { pageFields, pageOf } from '#libs/kernel';
import { accountView } from '../connections/account-view.js';
import { accountsInScope } from './scope.rules.js';

const input = z.strictObject(pageFields);

export const listAccounts: ReadTool<z.infer<typeof input>> = {
  name: 'list_accounts',
  title: 'List ad accounts',
  description:
    'The ad accounts that this key may use, each with its platform, currency and time zone. ' +
    'Start here: the other ad tools take these ids.',
  tier: 'read',
  access: 'read',
  price: 'free',
  input,
  run: (page, context) => Promise.resolve(pageOf(accountsInScope(context).map(accountView), page)),
};
