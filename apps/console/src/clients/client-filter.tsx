import type { ComponentProps, ReactNode } from 'react';
import { SelectField } from '../ui/field';
import { useIsLimited } from '../api/me';
import { useClients } from './clients';
import { useLimitWords } from './limit-words';

/** A client's id, or '' for all. It is left out where there is nothing to choose between. */
export function ClientFilter(props: Omit<ComponentProps<typeof SelectField>, 'label'>): ReactNode {
  const words = useLimitWords();
  const clients = useClients();
  if (clients.length <= (useIsLimited() ? 1 : 0)) return null;
  return (
    <SelectField label={words.client} {...props}>
      <option value="">{words.all}</option>
      {clients.map(({ id, label }) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
    </SelectField>
  );
}
