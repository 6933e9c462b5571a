import { useFormat } from '../i18n/format';
import type { Change, Preview } from '../inbox/approval';
import { dotted, usePlace } from '../inbox/facts/place';
import { useFactWords } from '../inbox/facts/words';
import { useToolLabels } from './tool-labels';

interface Gist {
  readonly subjects: Preview['subjects'];
  readonly change: Change | null;
}

/** A call or a write in one line. */
export function useHeadline(tool: string, gist: Gist | null): [what: string, where: string] {
  const label = useToolLabels()[tool] ?? tool;
  const format = useFormat();
  const { states } = useFactWords();
  const shown = (value: Change['after']): string =>
    typeof value === 'string' ? (states[value] ?? value) : value ? format.money(value) : '—';
  const { subjects = [], change } = gist ?? {};
  const { client, place } = usePlace(subjects);
  const campaign = subjects.find(({ kind }) => kind === 'campaign');
  if (!campaign && subjects.some(({ kind }) => kind === 'account'))
    return [label, dotted(client, place)];
  const move = change?.before && `${shown(change.before)}\u00a0→\u00a0${shown(change.after)}`;
  return [label, dotted(client, (campaign ?? subjects.at(-1))?.name, move)];
}
