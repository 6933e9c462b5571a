import { type ComponentProps, type ReactElement, useState } from 'react';
import { api, type Got } from '../api/client';
import { useMe } from '../api/me';
import { useFormat } from '../i18n/format';
import { useWords as useMemberWords } from '../members/words';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Choice } from '../ui/field';
import { Actions, Form } from '../ui/form';
import { Card } from '../ui/page';
import { useWords } from './words';

const ALLOWANCES = 'allowances';

/** Nothing starts ticked, so nothing stays unless the owner has seen it. */
export function ReviewForm({
  keys,
  members,
  hasAllowances,
}: Got<'/v1/restore/review'>): ReactElement {
  const words = useWords();
  const { roles } = useMemberWords();
  const format = useFormat();
  const { memberId: ownId } = useMe();
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const [isConfirming, setConfirming] = useState(false);
  const review = api.useMutation('post', '/v1/restore/review');

  const others = members.filter(({ id }) => id !== ownId);
  const nameOf = (id: string): string => members.find((member) => member.id === id)?.email ?? id;
  const stays = (id: string): boolean => id === ownId || ticked.includes(id);
  const body = {
    keepMemberIds: others.map(({ id }) => id).filter(stays),
    keepKeyIds: keys.filter((key) => stays(key.id) && stays(key.memberId)).map(({ id }) => id),
    keepAllowances: stays(ALLOWANCES),
  };
  const lostKeys = keys.length - body.keepKeyIds.length;
  const lostMembers = others.length - body.keepMemberIds.length;
  const box = (id: string, isOpen = true): ComponentProps<'input'> => ({
    className: 'wrap-anywhere',
    checked: isOpen && stays(id),
    disabled: !isOpen,
    onChange: () => setTicked(stays(id) ? ticked.filter((each) => each !== id) : [...ticked, id]),
  });

  return (
    <>
      <Form onSubmit={() => setConfirming(true)}>
        <Card
          title={words.members}
          description={others.length > 0 ? words.membersHint : words.onlyYou}
        >
          {others.length > 0 &&
            others.map(({ id, role, clients = [] }) => (
              <Choice
                key={id}
                label={nameOf(id)}
                hint={[roles[role].label, ...clients].join(' · ')}
                {...box(id)}
              />
            ))}
        </Card>
        <Card title={words.keys} description={keys.length > 0 ? words.keysHint : words.noKeys}>
          {keys.length > 0 &&
            keys.map(({ id, name, access, memberId, createdAt, clients = [] }) => {
              const facts = [
                words.access[access],
                ...clients,
                nameOf(memberId),
                words.created(format.dateTime(createdAt)),
              ];
              const hint = [...facts, ...(stays(memberId) ? [] : [words.goesWithMember])].join(
                ' · ',
              );
              return <Choice key={id} label={name} hint={hint} {...box(id, stays(memberId))} />;
            })}
        </Card>
        {hasAllowances && (
          <Card title={words.allowances}>
            <Choice label={words.keepAllowances} hint={words.allowancesHint} {...box(ALLOWANCES)} />
          </Card>
        )}
        <p className="text-muted">{words.passwords}</p>
        <Actions>
          <Button type="submit" look="primary">
            {words.finish}
          </Button>
        </Actions>
      </Form>
      {isConfirming && (
        <ConfirmDialog
          title={words.confirmTitle}
          description={
            lostKeys + lostMembers > 0 ? words.losing(lostKeys, lostMembers) : words.losingNothing
          }
          confirmLabel={words.finish}
          isDangerous={lostKeys + lostMembers > 0}
          mutation={review}
          onConfirm={() => review.mutate({ body })}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}
