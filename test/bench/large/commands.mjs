import { join } from 'node:path';
import { countersign } from '../replay/command.mjs';
import { INTERFACES } from './request.mjs';

// As the command prints them.
const shortId = (id) => id.slice(0, 8);

/** The commands that a member runs against a server, each from its start to its exit. */
export function commandProbes(tenant, { needed, optional, writes }) {
  const { owner, keys } = tenant.agency;
  const call = (name, args) => INTERFACES.REST(tenant, keys[0].key, name, args);
  const propose = () => call('adjust_budget', { ...writes.adjust_budget, reason: 'Measuring' });
  const run = (time, words, ...rest) => {
    const signIn = ['--json', '--url', tenant.url, '--email', owner.email];
    const args = [...words.split(' '), ...rest, ...signIn];
    return time(`CLI ${words}`, () => countersign(args, {}, [], owner.password));
  };
  const alone = (words, ...rest) => [`CLI ${words}`, (time) => run(time, words, ...rest)];
  const { from, to } = optional.from['last hour'](false);

  async function decide(time) {
    const id = shortId((await propose()).id);
    await run(time, 'approvals edit', id, 'amount=778', '--version', '1');
    await run(time, 'approvals approve', id, '--version', '2');
    await run(time, 'approvals keep', id);
    const undo = JSON.parse((await run(time, 'approvals undo', id)).stdout);
    await run(time, 'approvals approve', shortId(undo.id), '--version', '1');
    const other = shortId((await propose()).id);
    await run(time, 'approvals reject', other, '--version', '1', '--reason', 'Measuring');
  }

  return [
    alone('approvals list'),
    alone('approvals list --status failed'),
    alone('approvals show', shortId(needed.approvalId)),
    alone(
      'audit export',
      '--from',
      from,
      '--to',
      to,
      '-o',
      join(tenant.env.DATA_DIR, 'hour.jsonl'),
    ),
    ['CLI decisions', decide],
  ];
}
