import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { api } from '../api/client';
import { download } from '../api/download';
import { useIsLimited } from '../api/me';
import { ClientFilter } from '../clients/client-filter';
import { useClients } from '../clients/clients';
import { useFormat } from '../i18n/format';
import { Button } from '../ui/button';
import { SelectField } from '../ui/field';
import { Form } from '../ui/form';
import { ProblemNotice } from '../ui/notice';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import { useWords } from './words';

export function Statement(): ReactElement {
  const words = useWords();
  const format = useFormat();
  const query = api.useQuery('get', '/v1/statements', { params: { query: { limit: 120 } } });
  const save = useMutation({
    mutationFn: ({ month, clientId }: Record<'month' | 'clientId', string>) =>
      download(`/v1/statements/${month}${clientId && `?clientId=${clientId}`}`),
  });
  const hasClients = useClients().length > 0;
  const hint = useIsLimited()
    ? words.clientStatementHint
    : `${words.statementHint} ${hasClients ? words.clientStatementHint : ''}`;
  return (
    <Card title={words.statement} description={hint}>
      <Loaded query={query}>
        {({ items }) => (
          <Form
            onSubmit={(text) => save.mutate({ month: text('month'), clientId: text('clientId') })}
          >
            <div className="flex flex-wrap items-end gap-2">
              <SelectField name="month" label={words.month} className="flex-1 basis-36">
                {items.map(({ month }) => (
                  <option key={month} value={month}>
                    {format.day(`${month}-01`, { month: 'long', year: 'numeric' })}
                  </option>
                ))}
              </SelectField>
              <ClientFilter name="clientId" className="flex-1 basis-36" />
              <Button type="submit" icon={Download} isBusy={save.isPending}>
                {words.download}
              </Button>
            </div>
            <ProblemNotice error={save.error} />
          </Form>
        )}
      </Loaded>
    </Card>
  );
}
