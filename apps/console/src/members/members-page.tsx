import { ShieldCheck, UserPlus } from 'lucide-react';
import { type ComponentType, type ReactElement, useState } from 'react';
import { type ItemOf, useAll } from '../api/lists';
import { useCan, useMe } from '../api/me';
import { useLimitText } from '../clients/limit-field';
import { RequirementCard, ResetFactorDialog } from '../second-factor/team-parts';
import { useWords as useFactorWords } from '../second-factor/words';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { LongRows } from '../ui/long-rows';
import { Card, Page } from '../ui/page';
import { Row } from '../ui/rows';
import { Loaded } from '../ui/states';
import { InviteDialog, OpenInvitations } from './invitations';
import { type MemberDialogProps, RemoveDialog, RoleDialog, TransferDialog } from './member-dialogs';
import { useWords } from './words';

function MemberRow({ member }: { readonly member: ItemOf<'/v1/members'> }): ReactElement {
  const words = useWords();
  const factorWords = useFactorWords();
  const isMe = useMe().memberId === member.id;
  const canChange = useCan('manage_members') && member.role !== 'owner';
  const canTransfer = useCan('transfer_ownership') && !member.clientIds;
  const limit = useLimitText()(member.clientIds);
  const [open, setOpen] = useState<{ Dialog: ComponentType<MemberDialogProps> }>();
  const action = (label: string, Dialog: ComponentType<MemberDialogProps>): ReactElement => (
    <Button size="small" onClick={() => setOpen({ Dialog })}>
      {label}
    </Button>
  );
  const role = words.roles[member.role];
  return (
    <Row
      title={member.email ?? member.id}
      badges={
        <>
          <Badge tone={member.role === 'owner' ? 'success' : 'neutral'}>{role.label}</Badge>
          {member.hasSecondFactor && <Badge icon={ShieldCheck}>{factorWords.badge}</Badge>}
          {isMe && <Badge tone="info">{words.you}</Badge>}
        </>
      }
      actions={
        canChange && (
          <>
            {action(words.changeRole, RoleDialog)}
            {canTransfer && action(words.transfer, TransferDialog)}
            {!isMe && member.hasSecondFactor && action(factorWords.reset, ResetFactorDialog)}
            {!isMe && action(words.remove, RemoveDialog)}
          </>
        )
      }
    >
      {limit ? words.limitedTo(limit) : role.hint}
      {open && <open.Dialog member={member} onClose={() => setOpen(undefined)} />}
    </Row>
  );
}

export default function MembersPage(): ReactElement {
  const words = useWords();
  const canManage = useCan('manage_members');
  const members = useAll('/v1/members');
  const [isInviting, setInviting] = useState(false);
  return (
    <Page
      title={words.title}
      description={words.description}
      actions={
        canManage && (
          <Button look="primary" icon={UserPlus} onClick={() => setInviting(true)}>
            {words.invite}
          </Button>
        )
      }
    >
      <Card isFlush>
        <Loaded query={members}>
          {(all) => (
            <LongRows
              label={words.title}
              items={all}
              textOf={({ email, role }) => `${email ?? ''} ${words.roles[role].label}`}
            >
              {(member) => <MemberRow key={member.id} member={member} />}
            </LongRows>
          )}
        </Loaded>
      </Card>
      {canManage && <OpenInvitations />}
      <RequirementCard />
      {isInviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Page>
  );
}
