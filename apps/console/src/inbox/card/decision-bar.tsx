import { ArrowRight, Check, Pencil, ShieldAlert } from 'lucide-react';
import {
  type ComponentType,
  lazy,
  type ReactElement,
  Suspense,
  useEffect,
  useRef,
  useState,
} from 'react';
import { api } from '../../api/client';
import { useCan, useMe } from '../../api/me';
import { Button, LinkButton } from '../../ui/button';
import { ProblemNotice } from '../../ui/notice';
import {
  type Approval,
  type DialogProps,
  hasVoted,
  isHighRisk,
  pathOf,
  remember,
} from '../approval';
import { isEditable } from '../edit/editors';
import { isUndoable, UndoButton } from '../reversal/undo-button';
import { useShortcut } from '../shortcuts';
import { RejectDialog } from './reject-dialog';
import { SecondLookDialog } from './second-look-dialog';
import { SettleButtons } from './settle-buttons';
import { useCardWords } from './words';

const ARMING_MS = 500;

const EditDialog = lazy(() => import('../edit/edit-dialog'));

/** The tap that opened the card must not also land on Approve. */
function useIsArmed(): boolean {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return isArmed;
}

interface DecisionBarProps {
  readonly approval: Approval;
  readonly wasEditedMeanwhile: boolean;
  readonly nextId: string | undefined;
}

export function DecisionBar(props: DecisionBarProps): ReactElement {
  const { approval, wasEditedMeanwhile, nextId } = props;
  const words = useCardWords();
  const canDecide = useCan('decide');
  const isArmed = useIsArmed();
  const approveButton = useRef<HTMLButtonElement>(null);
  const [opened, setOpened] = useState<[ComponentType<DialogProps>, Approval]>();
  const approve = api.useMutation('post', '/v1/approvals/{id}/approve', { onSuccess: remember });

  const { status, version } = approval;
  const isPending = canDecide && status === 'pending';
  const isMine = hasVoted(approval, useMe().memberId);
  const canApprove = isPending && !isMine;
  const canEdit = isPending && isEditable(approval);
  const canTakeBack = canDecide && status === 'approved' && Boolean(approval.heldBecause);
  const needsSecondLook = isHighRisk(approval) || wasEditedMeanwhile;
  const open = (dialog: ComponentType<DialogProps>): void => setOpened([dialog, approval]);

  function onApprove(): void {
    if (!isArmed) return;
    if (needsSecondLook) open(SecondLookDialog);
    else approve.mutate({ ...pathOf(approval), body: { version } });
  }

  // It only moves the focus, so that one stray key cannot spend.
  useShortcut('a', () => approveButton.current?.focus());
  useShortcut('e', () => canEdit && open(EditDialog));
  useShortcut('r', () => (isPending || canTakeBack) && open(RejectDialog));

  const [OpenDialog, seen] = opened ?? [];
  return (
    <div className="border-t bg-surface not-has-[a,button,p]:hidden print:hidden">
      <div className="mx-auto flex max-w-3xl flex-col gap-2 px-4 py-3 sm:px-8">
        <ProblemNotice error={approve.error} />
        {status === 'pending' && !canDecide && <p className="text-muted">{words.cannotDecide}</p>}
        <div className="flex flex-wrap justify-end gap-2 empty:hidden max-sm:*:grow max-sm:*:px-2.5">
          {(isPending || canTakeBack) && (
            <Button size="large" aria-keyshortcuts="R" onClick={() => open(RejectDialog)}>
              {isPending ? words.reject : words.takeBack}
            </Button>
          )}
          {canEdit && (
            <Button
              size="large"
              icon={Pencil}
              aria-keyshortcuts="E"
              className="max-sm:*:hidden"
              onClick={() => open(EditDialog)}
            >
              {words.edit}
            </Button>
          )}
          {canApprove && (
            <Button
              ref={approveButton}
              size="large"
              look={isHighRisk(approval) ? 'danger' : 'primary'}
              icon={isHighRisk(approval) ? ShieldAlert : Check}
              aria-disabled={!isArmed}
              aria-keyshortcuts="A"
              className="sm:min-w-40"
              isBusy={approve.isPending}
              onClick={onApprove}
            >
              {needsSecondLook ? words.reviewRisk : words.approve}
            </Button>
          )}
          {canDecide && isUndoable(approval) && <UndoButton approval={approval} size="large" />}
          {canDecide && status === 'unknown' && <SettleButtons approval={approval} />}
          {!canApprove && status !== 'unknown' && nextId && (
            <LinkButton size="large" icon={ArrowRight} href={`/approvals/${nextId}`}>
              {words.next}
            </LinkButton>
          )}
        </div>
      </div>
      <Suspense>
        {OpenDialog && seen && <OpenDialog approval={seen} onClose={() => setOpened(undefined)} />}
      </Suspense>
    </div>
  );
}
