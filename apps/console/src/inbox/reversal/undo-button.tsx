import { Undo2 } from 'lucide-react';
import { type ComponentProps, lazy, type ReactElement, Suspense } from 'react';
import { useLocation } from 'wouter';
import { api } from '../../api/client';
import { Button } from '../../ui/button';
import { type Approval, isUpstreamCall, pathOf } from '../approval';
import { useReversalWords } from './words';

const Refused = lazy(() => import('./refused-dialog'));

/** The server has the last word, and says why if there is no reverse after all. */
export const isUndoable = (approval: Approval): boolean =>
  approval.status === 'succeeded' &&
  !approval.items &&
  approval.undo?.status !== 'done' &&
  !['pending', 'executing', 'reverted', 'unneeded'].includes(approval.revert?.status ?? '') &&
  !approval.items &&
  !isUpstreamCall(approval) &&
  !approval.preview.risk.reasons.some(({ code }) => code === 'irreversible');

type UndoButtonProps = Pick<ComponentProps<typeof Button>, 'size' | 'className'> & {
  readonly approval: Approval;
  readonly isIconOnly?: boolean;
};

/** Proposes the reverse and opens its card. Nothing changes until that is approved. */
export function UndoButton({ approval, isIconOnly, ...styling }: UndoButtonProps): ReactElement {
  const words = useReversalWords();
  const [, navigate] = useLocation();
  const undo = api.useMutation('post', '/v1/approvals/{id}/undo', {
    onSuccess: ({ id }) => navigate(`/approvals/${id}`),
  });
  const asIcon = {
    look: 'quiet',
    title: words.undo,
    'aria-label': words.undoThis(approval.preview.summary),
  } as const;
  return (
    <>
      <Button
        {...styling}
        {...(isIconOnly && asIcon)}
        icon={Undo2}
        isBusy={undo.isPending}
        onClick={() => undo.mutate(pathOf(approval))}
      >
        {!isIconOnly && words.undo}
      </Button>
      <Suspense>{undo.error && <Refused error={undo.error} onClose={undo.reset} />}</Suspense>
    </>
  );
}
