import type { ReactElement } from 'react';
import { TextField } from '../../ui/field';
import type { EditorProps } from '../approval';
import { useEditWords } from './words';

/** As the field holds it: the reader's wall clock, to the minute. */
function onWallClock(at: string): string {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function UntilField({ approval, onChange }: EditorProps): ReactElement {
  const words = useEditWords();
  const at = approval.preview.revert?.at;
  return (
    <TextField
      type="datetime-local"
      label={words.until}
      hint={words.untilHint(Intl.DateTimeFormat().resolvedOptions().timeZone)}
      max="9999-12-31T00:00"
      defaultValue={at && onWallClock(at)}
      onChange={({ target: { value } }) =>
        onChange({ until: value ? new Date(value).toISOString() : null })
      }
    />
  );
}
