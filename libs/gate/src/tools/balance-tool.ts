import { z } from 'zod';
import { Refusal } from '#libs/kernel';
import { balanceOf, type WithLedger } from '#libs/ledger';
import type { ReadTool } from './tool.js';

const SHARED = new Refusal(
  403,
  'beyond_clients',
  'The balance pays for every client, and this key is limited to some. Do not retry.',
);

export const getBalance: ReadTool = {
  name: 'get_balance',
  title: 'Get the prepaid balance',
  description:
    'The prepaid balance that pays for tool calls. It is not the money on any ad account. ' +
    '"reserved" is held for calls and approvals that have not ended.',
  tier: 'read',
  access: 'read',
  price: 'free',
  input: z.strictObject({}),
  run: (_args, { state, scope }) =>
    Promise.resolve(scope.clientIds ? SHARED : balanceOf((state as WithLedger).ledger)),
};
