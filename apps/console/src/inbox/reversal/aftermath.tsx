import { type ReactElement, type ReactNode, useState } from 'react';
import { api } from '../../api/client';
import { useCan } from '../../api/me';
import { useServerText } from '../../server-text';
import type { Tone } from '../../ui/badge';
import { Button, LinkButton } from '../../ui/button';
import { ConfirmDialog } from '../../ui/dialog';
import { Notice } from '../../ui/notice';
import { type Approval, pathOf, remember, reversalKindOf } from '../approval';
import { useAftermathWords } from './aftermath-words';

interface OfApproval {
  readonly approval: Approval;
}

interface LineProps {
  readonly title: string;
  readonly tone?: Tone;
  readonly detail?: string;
  readonly children?: ReactNode;
}

const TONES: Partial<Record<string, Tone>> = { pending: 'warning', failed: 'danger' };

function Line({ title, tone = 'info', detail, children }: LineProps): ReactElement {
  return (
    <Notice tone={tone}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-56">
          <p className="font-semibold">{title}</p>
          {detail && <p>{detail}</p>}
        </div>
        <div className="empty:hidden sm:-my-1 print:hidden">{children}</div>
      </div>
    </Notice>
  );
}

function Open({ id, what }: { id?: string; what: 'change' | 'undo' | 'revert' }): ReactNode {
  const { open } = useAftermathWords();
  if (!id) return null;
  return (
    <LinkButton size="small" href={`/approvals/${id}`}>
      {open[what]}
    </LinkButton>
  );
}

function KeepButton({ approval }: OfApproval): ReactNode {
  const words = useAftermathWords();
  const [isAsking, setAsking] = useState(false);
  const keep = api.useMutation('post', '/v1/approvals/{id}/keep', { onSuccess: remember });
  if (!useCan('decide')) return null;
  return (
    <>
      <Button size="small" onClick={() => setAsking(true)}>
        {words.keep}
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={words.keepTitle}
          description={words.keepMeans}
          confirmLabel={words.keep}
          mutation={keep}
          onClose={() => setAsking(false)}
          onConfirm={() => keep.mutate(pathOf(approval))}
        />
      )}
    </>
  );
}

function Revert({ approval }: OfApproval): ReactNode {
  const words = useAftermathWords();
  const say = useServerText();
  const { revert } = approval;
  if (!revert || revert.status === 'undone') return null;
  const { status, message, code = '' } = revert;
  const isLate = status === 'scheduled' && message !== undefined;
  return (
    <Line
      title={isLate ? words.late : words.reverts[status]}
      tone={isLate ? 'warning' : TONES[status]}
      detail={message && say(message, { code })}
    >
      {status === 'scheduled' && <KeepButton approval={approval} />}
      <Open id={revert.approvalId} what="revert" />
    </Line>
  );
}

/** Ties a change and whatever takes it back to each other. */
export default function Aftermath({ approval }: OfApproval): ReactElement {
  const words = useAftermathWords();
  const { origin, undo, status } = approval;
  const kind = reversalKindOf(approval);
  return (
    <>
      {kind && (
        <Line
          title={words.origins[kind]}
          detail={kind === 'revert' && status === 'pending' ? words.rejectToKeep : undefined}
        >
          <Open id={origin?.approvalId} what="change" />
        </Line>
      )}
      {undo && undo.status !== 'ended' && (
        <Line title={words.undos[undo.status]}>
          <Open id={undo.approvalId} what="undo" />
        </Line>
      )}
      <Revert approval={approval} />
    </>
  );
}
