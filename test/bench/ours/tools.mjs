// Tools that do nothing, so that only the gate is measured.
import { z } from 'zod';
import { READ_TOOL, WRITE_TOOL } from '../workload.mjs';

const described = (name) => ({ name, title: name, description: 'Does nothing.' });

const readTool = {
  ...described(READ_TOOL),
  tier: 'read',
  access: 'read',
  price: 'read',
  input: z.strictObject({ subject: z.string() }),
  run: (args) => Promise.resolve(args),
};

const writeTool = {
  ...described(WRITE_TOOL),
  tier: 'write',
  access: 'write',
  price: 'write',
  input: z.strictObject({ target: z.string() }),
  fixedArgs: ['target'],
  preview: ({ target }) => Promise.resolve(proposalFor(target)),
  execute: ({ target }, context) =>
    Promise.resolve(
      context.maySend()
        ? { outcome: 'applied', details: { target } }
        : { outcome: 'retry', message: 'It was too late to send.' },
    ),
  // There is no live state that could show the write.
  verify: () => Promise.resolve(undefined),
};

function proposalFor(target) {
  const subject = { kind: 'target', id: target, name: target };
  return {
    preview: {
      summary: `Turn ${target} on`,
      subjects: [subject],
      changes: [{ field: 'status', subject, before: 'off', after: 'on' }],
      exposure: null,
      worstCase: null,
      alsoAffects: [],
      warnings: [],
    },
    lane: target,
    targets: [target],
    basis: 'off',
    plan: { target },
    allowable: false,
    steps: [],
  };
}

export const noopTools = () => [writeTool, readTool];
