import { Check, LoaderCircle, TriangleAlert, Users, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { usePlatformTitle } from '../api/catalog';
import { useFormat } from '../i18n/format';
import { Badge } from '../ui/badge';
import { Choice } from '../ui/field';
import { usePauseWords } from './pause-words';
import type { Campaign, Outcome } from './pauses';

const LOOKS = {
  pausing: { tone: 'info', icon: LoaderCircle },
  waiting: { tone: 'warning', icon: Users },
  paused: { tone: 'success', icon: Check },
  failed: { tone: 'danger', icon: X },
  unknown: { tone: 'warning', icon: TriangleAlert },
} as const;

interface RowProps {
  readonly campaign: Campaign;
  readonly outcome: Outcome | undefined;
  readonly isOffered: boolean;
  readonly isChosen: boolean;
  readonly onChoose: (isChosen: boolean) => void;
}

export function CampaignRow(props: RowProps): ReactElement {
  const { campaign, outcome, isOffered, isChosen, onChoose } = props;
  const { name, platform, accountName, budget, canPause } = campaign;
  const words = usePauseWords();
  const titleOf = usePlatformTitle();
  const format = useFormat();
  const spend =
    budget && `${format.money(budget)} ${words.periods[budget.period]}`.replaceAll(' ', '\u00a0');
  const why = outcome?.why ?? (outcome?.kind === 'unknown' && words.lookOnPlatform);
  return (
    <li className="border-t px-3 py-1.5">
      <div className="flex items-center gap-3">
        <Choice
          label={name}
          hint={[titleOf(platform), accountName, spend].filter(Boolean).join(' · ')}
          className="min-w-0 flex-1"
          disabled={!isOffered}
          checked={isOffered && isChosen}
          onChange={(event) => onChoose(event.target.checked)}
        />
        {outcome && <Badge {...LOOKS[outcome.kind]}>{words.outcomes[outcome.kind]}</Badge>}
        {!canPause && <Badge>{words.cannotPause}</Badge>}
      </div>
      {why && <p className="pb-1 pl-6.5 text-[0.8125rem]">{why}</p>}
    </li>
  );
}
