import { useMutation } from '@tanstack/react-query';
import { memo, type ReactElement, useState } from 'react';
import { http } from '../../api/client';
import { useCommonWords } from '../../i18n/common-words';
import { useFormat } from '../../i18n/format';
import { useApprovalWords, useProblemText } from '../../server-text';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Actions, Form } from '../../ui/form';
import { type Approval, isHighRisk, pathOf } from '../approval';
import { ReasonField } from '../card/reject-dialog';
import { Changes, isNewContent } from '../facts/changes';
import { Summary } from '../facts/summary';
import { VotesBadge } from '../status';
import { useQueueWords } from './words';

export interface Batch {
  readonly verb: 'approve' | 'reject';
  /** As they were when the dialog opened. Each is decided on that version. */
  readonly approvals: readonly Approval[];
}

interface Answer {
  readonly error?: unknown;
}

interface BatchRowProps {
  readonly approval: Approval;
  readonly verb: Batch['verb'];
  readonly answer: Answer | undefined;
}

/** With no list of changes, only the card says what would be sent. */
const isLeftOut = (verb: Batch['verb'], approval: Approval): boolean =>
  verb === 'approve' && (isHighRisk(approval) || approval.preview.changes.length === 0);

/** A summary has room for one value of the campaign, and not for an ad's text or a bid's keyword. */
const outgrowsSummary = ({ preview: { changes } }: Approval): boolean =>
  changes.length > 1 || changes.some((one) => isNewContent(one) || one.subject.kind !== 'campaign');

const BatchRow = memo(function BatchRow({ approval, verb, answer }: BatchRowProps): ReactElement {
  const words = useQueueWords();
  const format = useFormat();
  const problemText = useProblemText();
  const { warnings } = useApprovalWords(approval);
  const { worstCase } = approval.preview;
  const refusal = answer?.error ? problemText(answer.error) : undefined;
  return (
    <li className="py-2.5">
      <Summary approval={approval}>
        {!answer && <VotesBadge approval={approval} />}
        {answer && !refusal && <Badge tone="success">{words.done[verb]}</Badge>}
      </Summary>
      {verb === 'approve' && !isLeftOut(verb, approval) && outgrowsSummary(approval) && (
        <div className="my-2 overflow-hidden rounded-lg border">
          <Changes changes={approval.preview.changes} />
        </div>
      )}
      {verb === 'approve' && (
        <div className="text-xs text-muted">
          {worstCase && `${words.worstDay} ${format.money(worstCase.day)}`}
          <p className="text-warning">{warnings.join(' ')}</p>
        </div>
      )}
      {isLeftOut(verb, approval) && (
        <p className="text-danger">{isHighRisk(approval) ? words.ownLook : words.notShown}</p>
      )}
      <p role="alert" className="text-danger">
        {refusal}
      </p>
    </li>
  );
});

function decide(verb: Batch['verb'], approval: Approval, reason: string): Promise<unknown> {
  const { version } = approval;
  return verb === 'approve'
    ? http.POST('/v1/approvals/{id}/approve', { ...pathOf(approval), body: { version } })
    : http.POST('/v1/approvals/{id}/reject', { ...pathOf(approval), body: { version, reason } });
}

export default function BatchDialog(props: Batch & { onClose: () => void }): ReactElement {
  const { verb, approvals, onClose } = props;
  const words = useQueueWords();
  const common = useCommonWords();
  const [answers, setAnswers] = useState<Record<string, Answer>>({});
  const included = approvals.filter((approval) => !isLeftOut(verb, approval));
  const label = words[`${verb}Count`](included.length);

  const run = useMutation({
    async mutationFn(reason: string): Promise<void> {
      let isClean = included.length === approvals.length;
      // Oldest first, as the agent asked for them.
      for (const approval of included.toReversed()) {
        const answer = await decide(verb, approval, reason).then(
          (): Answer => ({}),
          (error: unknown) => ({ error }),
        );
        isClean &&= !answer.error;
        setAnswers((earlier) => ({ ...earlier, [approval.id]: answer }));
      }
      if (isClean) onClose();
    },
  });

  return (
    <Dialog isWide title={label} onClose={() => run.isPending || onClose()}>
      <ul tabIndex={0} aria-label={words.requests} className="max-h-[45dvh] divide-y overflow-auto">
        {approvals.map((approval) => (
          <BatchRow
            key={approval.id}
            approval={approval}
            verb={verb}
            answer={answers[approval.id]}
          />
        ))}
      </ul>
      {run.isSuccess ? (
        <Actions>
          <Button autoFocus onClick={onClose}>
            {common.back}
          </Button>
        </Actions>
      ) : (
        <Form onSubmit={(text) => run.mutate(text('reason'))}>
          {verb === 'reject' && <ReasonField />}
          <Actions>
            <Button disabled={run.isPending} onClick={onClose}>
              {common.cancel}
            </Button>
            <Button
              type="submit"
              look={verb === 'approve' ? 'primary' : 'danger'}
              disabled={included.length === 0}
              isBusy={run.isPending}
            >
              {label}
            </Button>
          </Actions>
        </Form>
      )}
    </Dialog>
  );
}
