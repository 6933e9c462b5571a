import { useFormat } from '../i18n/format';
import type { Change, Preview } from '../inbox/approval';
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
  const accounts = subjects.filter(({ kind }) => kind === 'account').map(({ name }) => name);
  if (accounts.length > 1) return [label, accounts.join(' · ')];
  const place = subjects.find(({ kind }) => kind === 'campaign') ?? subjects.at(-1);
  const move = change?.before && `${shown(change.before)}\u00a0→\u00a0${shown(change.after)}`;
  return [label, [place?.name, move].filter(Boolean).join(' · ')];
}
