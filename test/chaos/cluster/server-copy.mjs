import { cp, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../../scripts/project.mjs';

const NO_CHANGE_IS_A_CHANGE = [
  'ads/src/proposals/propose-budget.js',
  'micros === budget.micros',
  'false',
];

/** How to cut each guard out of the built code, and the checker's rules that must then fail. */
export const GUARDS = {
  // Three deep: a lost reply is not "unsent", and a second attempt finds nothing to change, or a changed value.
  'at-most-once': {
    caughtBy: ['duplicate'],
    cuts: [
      ['ads/src/transport/http-transport.js', "transmitted ? 'lost' : 'unsent'", "'unsent'"],
      NO_CHANGE_IS_A_CHANGE,
      [
        'gate/src/execution/sending.rules.js',
        'digestOf(live.basis) === approval.proposal.basisDigest',
        'true',
      ],
    ],
  },
  'seen-version': {
    caughtBy: ['unapproved', 'audit'],
    cuts: [['gate/src/approvals/verdict.rules.js', 'version === approval.version', 'true']],
  },
  'allowance-threshold': {
    caughtBy: ['unapproved', 'audit'],
    cuts: [['gate/src/policy/allowance.rules.js', 'exposureMicros > toMicros(threshold)', 'false']],
  },
  freeze: {
    caughtBy: ['not-stopped', 'audit'],
    cuts: [['gate/src/approvals/ending.rules.js', 'policy.isFrozen &&', 'false &&']],
  },
  'two-approvers': {
    caughtBy: ['approvers', 'audit'],
    cuts: [
      [
        'gate/src/policy/two-approvers.rules.js',
        'toMicros(amount) > toMicros(limit.above)',
        'false',
      ],
    ],
  },
  'plan-order': {
    caughtBy: ['plan', 'audit'],
    cuts: [['gate/src/plans/order.rules.js', 'cuts.length > 0', 'false']],
  },
  'plan-drop': {
    caughtBy: ['plan', 'audit'],
    cuts: [
      [
        'gate/src/plans/advance.rules.js',
        '[next] = itemsLeft(plan)',
        '[next] = progressOf(plan).outcomes.length ? itemsLeft(plan) : [...progressOf(plan).dropped, ...itemsLeft(plan)]',
      ],
    ],
  },
  'plan-stop': {
    caughtBy: ['plan', 'audit'],
    cuts: [['gate/src/plans/advance.rules.js', "last && last.status !== 'succeeded'", 'false']],
  },
  'revert-time': {
    caughtBy: ['revert', 'audit'],
    cuts: [
      ['gate/src/reversals/consequences.rules.js', 'change.id, dueAtMs,', 'change.id, dueAtMs: 0,'],
    ],
  },
  'revert-once': {
    caughtBy: ['revert'],
    cuts: [
      ['gate/src/reversals/consequences.rules.js', 'landedWhole(revert)', 'false'],
      NO_CHANGE_IS_A_CHANGE,
    ],
  },
  'revert-owed': {
    caughtBy: ['revert'],
    cuts: [
      [
        'gate/src/reversals/revert.rules.js',
        'accept(requested, grantUnder(change, approvalId))',
        'endUnneeded(state, owed)',
      ],
    ],
  },
  'read-back': {
    caughtBy: ['stuck'],
    cuts: [
      ['gate/src/execution/execution.sagas.js', 'wasSent(approval) && dueAtMs !== null', 'false'],
    ],
  },
  'fee-release': {
    caughtBy: ['books', 'audit'],
    cuts: [
      ['gate/src/approvals/ending.rules.js', "'capture' : 'release'", "'capture' : 'capture'"],
    ],
  },
};

/** Copies the built server, less a guard if one is named. Gives the copy's command. */
export async function copyServer(folder, guard) {
  const copy = join(folder, 'server');
  await cp(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  await cp(join(ROOT, 'package.json'), join(copy, 'package.json'));
  await symlink(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  for (const [file, code, replacement] of GUARDS[guard]?.cuts ?? []) {
    const path = join(copy, 'dist/libs', file);
    const parts = (await readFile(path, 'utf8')).split(code);
    if (parts.length !== 2) throw new Error(`${file} must have "${code}" once, to cut it out.`);
    await writeFile(path, parts.join(replacement));
  }
  return join(copy, 'dist/apps/server/src/main.js');
}
