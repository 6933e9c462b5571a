import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useFormat } from '../i18n/format';
import { Button } from '../ui/button';
import { Copyable } from '../ui/copyable';
import { Dialog } from '../ui/dialog';
import { SelectField } from '../ui/field';
import { Form } from '../ui/form';
import { Notice, ProblemNotice } from '../ui/notice';
import { Loaded } from '../ui/states';
import type { Dashboard } from './dashboard';
import { useWords } from './words';

const LIFETIMES_IN_DAYS = [1, 7, 30, 90, 365];

export function ShareDialog(props: { dashboard: Dashboard; onClose: () => void }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const params = { path: { id: props.dashboard.id } };
  // If the agent rewrites the page behind this dialog, the member has not seen what they would share.
  const [version] = useState(props.dashboard.version);
  const { clients } = props.dashboard;
  const links = api.useQuery('get', '/v1/dashboards/{id}/links', { params });
  const members = api.useQuery('get', '/v1/members').data?.items;
  const create = api.useMutation('post', '/v1/dashboards/{id}/links');
  const revoke = api.useMutation('delete', '/v1/dashboard-links/{id}', {
    onSuccess: (_, sent) => sent.params.path.id === create.data?.id && create.reset(),
  });

  return (
    <Dialog title={words.shareTitle} description={words.shareMeans} onClose={props.onClose}>
      {clients.length > 0 && (
        <Notice
          tone={clients.length > 1 ? 'warning' : 'info'}
          title={words.showsClients(clients.length)}
        >
          {clients.join(', ')}
        </Notice>
      )}
      <Form
        onSubmit={(text) =>
          create.mutate({ params, body: { version, expiresInDays: Number(text('days')) } })
        }
      >
        <div className="flex items-end gap-2">
          <SelectField name="days" label={words.worksFor} defaultValue={30} className="flex-1">
            {LIFETIMES_IN_DAYS.map((days) => (
              <option key={days} value={days}>
                {words.days(days)}
              </option>
            ))}
          </SelectField>
          <Button type="submit" look="primary" isBusy={create.isPending}>
            {words.createLink}
          </Button>
        </div>
      </Form>
      <ProblemNotice error={create.error ?? revoke.error} />
      {create.data && (
        <div className="flex flex-col gap-1.5">
          <Copyable text={create.data.url} label={words.newLink} />
          <p role="status" className="text-[0.8125rem] text-muted">
            {words.shownOnce}
          </p>
        </div>
      )}
      <div className="border-t pt-4">
        <h3 className="font-medium">{words.links}</h3>
        <Loaded query={links}>
          {({ items }) =>
            items.length === 0 ? (
              <p className="mt-1 text-muted">{words.noLinks}</p>
            ) : (
              <ul>
                {items.map(({ id, memberId, createdAt, expiresAt }) => (
                  <li key={id} className="mt-2.5 flex items-center gap-3">
                    <div id={`link-${id}`} className="min-w-0 flex-1">
                      <p>{words.until(format.dateTime(expiresAt))}</p>
                      <p className="text-xs text-muted">
                        {words.made(format.dateTime(createdAt))}
                        <span className="block">
                          {members?.find((member) => member.id === memberId)?.email}
                        </span>
                      </p>
                    </div>
                    <Button
                      size="small"
                      aria-describedby={`link-${id}`}
                      isBusy={revoke.isPending && revoke.variables.params.path.id === id}
                      onClick={() => revoke.mutate({ params: { path: { id } } })}
                    >
                      {words.revoke}
                    </Button>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </div>
    </Dialog>
  );
}
