import { api, queryClient, type Schemas } from '../api/client';

export type Approval = Schemas['Approval'];
export type Preview = Schemas['Preview'];
export type Change = Preview['changes'][number];
type Subject = Preview['subjects'][number];

export interface DialogProps {
  /** As it was when the dialog opened: a decision is about what the person saw. */
  readonly approval: Approval;
  readonly onClose: () => void;
}

export interface EditorProps {
  readonly approval: Approval;
  /** Gets the arguments that changed. The rest are kept. */
  readonly onChange: (args: Approval['args']) => void;
}

export const subjectOf = ({ subjects }: Preview, kind: string): Subject | undefined =>
  subjects.find((subject) => subject.kind === kind);

export const isHighRisk = ({ preview }: Approval): boolean => preview.risk.level === 'high';

export const hasVoted = ({ votes }: Approval, memberId: string): boolean =>
  votes?.memberIds.includes(memberId) ?? false;

export const reversalKindOf = ({ origin }: Approval): 'undo' | 'revert' | undefined =>
  origin?.kind === 'undo' || origin?.kind === 'revert' ? origin.kind : undefined;

/** 0.25 for a rise by a quarter. Only for showing, and only between two amounts. */
export function shareOf({ before, after }: Change): number | undefined {
  if (!before || !after || typeof before === 'string' || typeof after === 'string') return;
  const base = Number(before.amount);
  return base > 0 ? Number(after.amount) / base - 1 : undefined;
}

/** So that a long list cannot hide its boldest row at the bottom. */
export function largestRiseFirst(changes: readonly Change[]): Change[] {
  const rank = (change: Change): number => shareOf(change) ?? Number.MAX_VALUE;
  return changes.toSorted((one, other) => rank(other) - rank(one));
}

export const pathOf = ({ id }: Pick<Approval, 'id'>): { params: { path: { id: string } } } => ({
  params: { path: { id } },
});

/** Shows a decision's answer at once, without waiting for the card to load again. */
export function remember(approval: Approval): void {
  const { queryKey } = api.queryOptions('get', '/v1/approvals/{id}', pathOf(approval));
  queryClient.setQueryData(queryKey, approval);
}

/** A call to one of the workspace's own tools, of which only the arguments are known. */
export const isUpstreamCall = ({ preview }: Pick<Approval, 'preview'>): boolean =>
  !preview.net && subjectOf(preview, 'upstream') !== undefined;
