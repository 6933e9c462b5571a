import type { ApprovalView } from '#libs/gate';
import { cardWidth, printJson, say, warn } from '../output.js';
import { shortId } from './approvals-api.js';
import { approveAndFollow } from './approve-and-follow.js';
import { listEntry } from './card.js';
import type { Desk } from './desk.js';
import { isPartial, outcomeText } from './outcome.js';
import { droppedItems } from './plan.js';

export { watch } from './watch.js';

const EXIT_NOT_APPLIED = 1;
const EXIT_NEEDS_A_LOOK = 2;

interface Seen {
  readonly version?: number;
}

export interface ApproveOptions extends Seen {
  readonly wait?: number;
}

export interface EditOptions extends Seen {
  readonly drop?: string[];
  readonly args?: string;
  readonly note?: string;
}

export interface RejectOptions extends Seen {
  readonly reason?: string;
}

/** Signs in and finds the approval, at the version that the person has seen or is about to see. */
async function openToDecide(
  desk: Desk,
  id: string,
  { version }: Seen,
  statuses: readonly ApprovalView['status'][] = ['pending'],
): Promise<ApprovalView> {
  if (version === undefined && !desk.isTerminal) {
    throw new Error('Without a terminal, give --version: the version that "show" printed.');
  }
  await desk.signIn();
  const approval = await desk.api.find(id);
  const name = `Approval ${shortId(approval)}`;
  if (!statuses.includes(approval.status)) {
    throw new Error(`${name} is no longer pending. ${outcomeText(approval)}`);
  }
  if (version !== undefined && version !== approval.version) {
    throw new Error(
      `${name} is at version ${approval.version}, not ${version}, so nothing was done. Read it again.`,
    );
  }
  return approval;
}

async function confirm(desk: Desk, approval: ApprovalView, question: string): Promise<void> {
  if (!desk.isTerminal) return;
  desk.showCard(approval);
  if ((await desk.keyboard.choose(question, ['yes'], 'no')) === 'no') {
    throw new Error('Nothing was done.');
  }
}

function report(desk: Desk, approval: ApprovalView): void {
  if (desk.options.json) printJson(approval);
  else say(outcomeText(approval));
}

export async function list(desk: Desk, statuses: string): Promise<void> {
  const wanted = statuses.split(',').map((status) => status.trim().toLowerCase());
  await desk.signIn();
  const items = await desk.api.list(wanted);
  if (desk.options.json) return printJson({ items, nextCursor: null });
  for (const approval of items) console.log(`${listEntry(approval, cardWidth(), Date.now())}\n`);
  const which = wanted.includes('all') ? '' : ` ${wanted.join(' or ')}`;
  const count = `${items.length || 'No'}${which} approval${items.length === 1 ? '' : 's'}.`;
  const isAnyPending = items.some(({ status }) => status === 'pending');
  say(isAnyPending ? `${count} Next: countersign approvals show|approve|edit|reject ID` : count);
}

export async function show(desk: Desk, id: string): Promise<void> {
  await desk.signIn();
  desk.show(await desk.api.find(id));
}

export async function approve(desk: Desk, id: string, options: ApproveOptions): Promise<void> {
  const seen = await openToDecide(desk, id, options);
  await confirm(desk, seen, `Approve version ${seen.version}?`);
  reportOutcome(desk, await approveAndFollow(desk, seen, options.wait));
}

function reportOutcome(desk: Desk, approval: ApprovalView): void {
  if (
    ['succeeded', 'pending', 'approved', 'executing'].includes(approval.status) &&
    !isPartial(approval)
  ) {
    return report(desk, approval);
  }
  if (desk.options.json) printJson(approval);
  warn(outcomeText(approval));
  const needsALook = approval.status === 'unknown' || isPartial(approval);
  process.exitCode = needsALook ? EXIT_NEEDS_A_LOOK : EXIT_NOT_APPLIED;
}

export async function edit(
  desk: Desk,
  id: string,
  assignments: readonly string[],
  options: EditOptions,
): Promise<void> {
  const { drop: drops = [], args: json, note } = options;
  if (assignments.length + drops.length === 0 && json === undefined) {
    throw new Error('Say what to change: name=value, --drop or --args.');
  }
  const seen = await openToDecide(desk, id, options);
  const { editedArgs } = await import('./edited-args.js');
  const args =
    seen.items && json === undefined
      ? droppedItems([...assignments, ...drops])
      : editedArgs(seen.args, { assignments, drops, json });
  const edits = [...assignments, ...drops.map((row) => `drop ${row}`), json].filter(Boolean);
  await confirm(desk, seen, `Edit version ${seen.version} (${edits.join('; ')})?`);
  // The route keeps a reason as the editor's note.
  const edited = await desk.api.decide('edit', seen, { args: { reason: note, ...args } });
  desk.show(edited);
  const next = `countersign approvals approve ${shortId(edited)} --version ${edited.version}`;
  desk.tell(`Edited, and still pending. Next: ${next}`);
}

export async function reject(desk: Desk, id: string, options: RejectOptions): Promise<void> {
  if (!options.reason && !desk.isTerminal) throw new Error('Give --reason. The agent is told it.');
  // An approved write that is held up can still be taken back.
  const seen = await openToDecide(desk, id, options, ['pending', 'approved']);
  await confirm(desk, seen, `Reject version ${seen.version}?`);
  const reason = options.reason || (await desk.keyboard.text('Reason, for the agent:'));
  if (!reason) throw new Error('Nothing was done: a rejection needs a reason.');
  report(desk, await desk.api.decide('reject', seen, { reason }));
}

export async function settle(
  desk: Desk,
  id: string,
  outcome: string,
  note?: string,
): Promise<void> {
  await desk.signIn();
  const seen = await desk.api.find(id);
  // Any other status is refused by the server, with no need to ask first.
  if (seen.status === 'unknown') await confirm(desk, seen, `Settle it as ${outcome}?`);
  report(desk, await desk.api.settle(seen, outcome, note));
}

/** Proposes the reverse. On a terminal it can be approved there and then. */
export async function undo(desk: Desk, id: string): Promise<void> {
  await desk.signIn();
  const reverse = await desk.api.followUp('undo', await desk.api.find(id));
  desk.show(reverse);
  if (reverse.status !== 'pending') return;
  const asks = desk.isTerminal && !desk.options.json;
  if (asks && (await desk.keyboard.choose('Approve the undo?', ['yes'], 'no')) === 'yes') {
    return reportOutcome(desk, await approveAndFollow(desk, reverse));
  }
  const next = `countersign approvals approve ${shortId(reverse)} --version ${reverse.version}`;
  desk.tell(`Nothing has changed yet: the undo is pending. Next: ${next}`);
}

export async function keep(desk: Desk, id: string): Promise<void> {
  await desk.signIn();
  const seen = await desk.api.find(id);
  // Any other is refused by the server, with no need to ask first.
  if (seen.revert) await confirm(desk, seen, 'Cancel its revert, and keep the change?');
  const kept = await desk.api.followUp('keep', seen);
  if (desk.options.json) printJson(kept);
  else say('Its revert is cancelled, and the change stays.');
}
