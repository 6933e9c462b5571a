import { z } from 'zod';
import { balanceOf, type WithLedger } from '#libs/ledger';
import type { ReadTool } from './tool.js';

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
  run: (_args, { state }) => Promise.resolve(balanceOf((state as WithLedger).ledger)),
};
