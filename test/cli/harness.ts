import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { afterAll, expect } from '@jest/globals';
import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import { type Member, PASSWORD } from '../support/clients.js';
import { startCli } from '../support/process.js';

export const UNSAFE_CHARACTER = /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

export const startApprovals = (member: Member, ...args: string[]) =>
  startCli(['approvals', ...args], {
    stdin: `${PASSWORD}\n`,
    env: { COUNTERSIGN_URL: member.url, COUNTERSIGN_EMAIL: member.email },
  });

export const approvals = (member: Member, ...args: string[]) =>
  startApprovals(member, ...args).exited;

export function expectFailure(
  run: { code: number | null; stderr: string },
  words: string,
  code = 1,
) {
  expect(run.stderr).toContain(words);
  expect(run.stderr).toMatch(/^[^\n]+\n$/);
  expect(run.code).toBe(code);
}

/** A port that is held for the file's tests, and hangs up on whoever connects. */
export function useDeadPort() {
  const server = createServer((socket) => socket.once('data', () => socket.destroy()));
  const listening = once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void server.close());
  return async () => {
    await listening;
    return String((server.address() as AddressInfo).port);
  };
}

const input = z.strictObject({
  name: z.string().default('Tea'),
  outcome: z.enum(['failed', 'unknown', 'partial']).default('failed'),
  bids: z.array(z.strictObject({ amount: z.string() })).default([{ amount: '2' }]),
});

/** A write whose campaign name, rows and outcome the test chooses, as no emulator lets it. */
export const scriptedTool: WriteTool<z.infer<typeof input>, z.infer<typeof input>['outcome']> = {
  name: 'scripted',
  title: 'Scripted',
  description: 'Does as its arguments say.',
  tier: 'write',
  access: 'write',
  price: 'free',
  input,
  fixedArgs: ['name'],
  preview: async ({ name, outcome, bids }) => ({
    preview: {
      summary: name,
      subjects: [{ kind: 'campaign', id: '1', name }],
      changes: bids.map(({ amount }, index) => ({
        field: 'bid',
        subject: { kind: 'keyword', id: String(index), name: `word ${index}` },
        before: { amount: '1', currency: 'USD' },
        after: { amount, currency: 'USD' },
      })),
      exposure: null,
      worstCase: null,
      alsoAffects: [],
      warnings: [],
    },
    lane: name,
    targets: [name],
    basis: null,
    plan: outcome,
    allowable: false,
    steps: [],
  }),
  execute: async (outcome) =>
    outcome === 'partial'
      ? { outcome: 'applied', details: {}, shortfall: 'One bid was refused.' }
      : { outcome, message: 'The platform said\n\u001B[2Jno.' },
  verify: async () => undefined,
};
