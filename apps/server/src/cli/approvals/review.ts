import type { ApprovalView } from '#libs/gate';
import { say, warn } from '../output.js';
import { approveAndFollow } from './approve-and-follow.js';
import type { Desk } from './desk.js';
import { outcomeText } from './outcome.js';
import { droppedItems } from './plan.js';
import { RequestError } from './session.js';

/** Asks for edits until an empty line. A line that is wrong is explained and left out. */
async function askForEdits(desk: Desk, { args }: ApprovalView): Promise<object> {
  const { editedArgs } = await import('./edited-args.js');
  const hasAmount = 'amount' in args;
  const listName = Object.keys(args).find((name) => Array.isArray(args[name]));
  if (listName) say(`One a line, such as "${listName}.0.amount=1.20" or "drop ${listName}.1".`);
  else if (!hasAmount) say(`One a line, as name=value. It has: ${Object.keys(args).join(', ')}.`);
  const question = hasAmount ? 'New amount (empty to go back):' : 'Edit (empty to finish):';
  let edits = { assignments: [] as string[], drops: [] as string[] };
  for (let line; (line = await desk.keyboard.text(question));) {
    const row = /^drop\s+(\S+)$/.exec(line)?.[1];
    const assignment = hasAmount && !line.includes('=') ? `amount=${line}` : line;
    const extended = row
      ? { ...edits, drops: [...edits.drops, row] }
      : { ...edits, assignments: [...edits.assignments, assignment] };
    try {
      const changed = editedArgs(args, extended);
      if (hasAmount) return changed;
      edits = extended;
    } catch (error) {
      warn((error as Error).message);
    }
  }
  return editedArgs(args, edits);
}

async function askForDrops(desk: Desk): Promise<object> {
  for (
    let line;
    (line = await desk.keyboard.text('Items to drop, such as 2,5 (empty to go back):'));
  ) {
    try {
      return droppedItems([line]);
    } catch (error) {
      warn((error as Error).message);
    }
  }
  return {};
}

/** Gives the approval as the person's choice left it, or nothing if they skip it. */
async function decidePending(desk: Desk, seen: ApprovalView): Promise<ApprovalView | undefined> {
  const choices = ['approve', 'edit', 'reject'] as const;
  const choice = await desk.keyboard.choose(`Version ${seen.version}:`, [...choices], 'skip');
  switch (choice) {
    case 'skip':
      return undefined;
    case 'approve':
      return approveAndFollow(desk, seen);
    case 'edit': {
      const args = await (seen.items ? askForDrops(desk) : askForEdits(desk, seen));
      return Object.keys(args).length > 0 ? desk.api.decide('edit', seen, { args }) : seen;
    }
    case 'reject': {
      const reason = await desk.keyboard.text('Reason, for the agent (empty to go back):');
      return reason ? desk.api.decide('reject', seen, { reason }) : seen;
    }
  }
}

async function decideUnknown(desk: Desk, seen: ApprovalView): Promise<ApprovalView | undefined> {
  const question = 'Does the platform show the change?';
  const answer = await desk.keyboard.choose(question, ['yes', 'no'], 'skip');
  if (answer === 'skip') return undefined;
  return desk.api.settle(seen, answer === 'yes' ? 'succeeded' : 'failed');
}

export const needsPerson = ({ status }: ApprovalView): boolean =>
  status === 'pending' || status === 'unknown';

/** Shows an approval and asks, until it is decided or skipped. Gives the last one shown. */
export async function review(desk: Desk, first: ApprovalView): Promise<ApprovalView> {
  let shown: ApprovalView | undefined;
  let approval = first;
  while (needsPerson(approval)) {
    if (shown?.version !== approval.version || shown.status !== approval.status) {
      desk.showCard(approval);
    }
    shown = approval;
    try {
      const decided = await (shown.status === 'pending' ? decidePending : decideUnknown)(
        desk,
        shown,
      );
      if (!decided) return shown;
      approval = decided;
      // The first of two approvals: the rest is up to someone else.
      if (decided.status === 'pending' && decided.votes?.given && decided !== shown) {
        shown = decided;
        break;
      }
    } catch (error) {
      if (!(error instanceof RequestError) || error.status === 401) throw error;
      warn(error.message);
      approval = await desk.api.get(shown.id);
    }
  }
  say(outcomeText(approval));
  return shown ?? first;
}
