import type { Approval } from '#libs/gate';
import type { Recorded } from '#libs/kernel';
import type { Filter } from './export-query.js';

/** The fields by which events of any type say what they are about. */
export interface Subjects {
  readonly callId?: string | null;
  readonly approvalId?: string;
  readonly tool?: string;
}

/** An event, with the tool that only an earlier event may have named. */
export interface Entry {
  readonly event: Recorded;
  readonly tool: string | undefined;
}

/** Follows calls and approvals through a log, and remembers only the open ones. */
export class Entries {
  private readonly toolById: Map<Subjects['callId'], string>;

  constructor(alreadyOpen: readonly Approval[]) {
    this.toolById = new Map(alreadyOpen.map(({ id, tool }) => [id, tool]));
  }

  next(event: Recorded): Entry {
    const { toolById } = this;
    const { callId, approvalId, tool: named } = event.data as Subjects;
    const tool = named ?? toolById.get(callId) ?? toolById.get(approvalId);
    if (event.type === 'CallAccepted' && named) toolById.set(callId, named);
    else toolById.delete(callId);
    if (event.type === 'ApprovalRequested' && named) toolById.set(approvalId, named);
    else if (event.type === 'ApprovalEnded') toolById.delete(approvalId);
    return { event, tool };
  }
}

export const actorIdOf = ({ actor }: Recorded): string => ('id' in actor ? actor.id : actor.type);

/** `first` is the approval's first event: its call, which does not name it yet. */
export function matcherOf(
  { from, to, actor, tool, approvalId }: Filter,
  first?: { readonly revision: number },
): (entry: Entry) => boolean {
  const fromMs = from ? Date.parse(from) : -Infinity;
  const toMs = to ? Date.parse(to) : Infinity;
  const isOfApproval = ({ data, revision }: Recorded): boolean =>
    (data as Subjects).approvalId === approvalId || revision === first?.revision;
  return (entry) =>
    entry.event.atMs >= fromMs &&
    entry.event.atMs <= toMs &&
    (!actor || actorIdOf(entry.event) === actor) &&
    (!tool || entry.tool === tool) &&
    (!approvalId || isOfApproval(entry.event));
}
