import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { useActorName } from '../../activity/actor-name';
import { useMe } from '../../api/me';
import { useServerText } from '../../server-text';
import { Notice } from '../../ui/notice';
import { type Approval, hasVoted } from '../approval';
import { useCardWords } from './words';

/** How far a request that takes two approvers has come. */
export function Votes({ approval }: { readonly approval: Approval }): ReactNode {
  const words = useCardWords();
  const say = useServerText();
  const nameOf = useActorName();
  const isMine = hasVoted(approval, useMe().memberId);
  const { votes } = approval;
  if (!votes) return null;
  const [id] = votes.memberIds;
  return (
    <Notice role="status" icon={Users} title={words.votes(votes.given, votes.needed)}>
      {say(votes.because, votes.becauseCode)}{' '}
      {id && (isMine ? words.youVoted : words.votedBy(nameOf({ kind: 'member', id })))}
    </Notice>
  );
}
