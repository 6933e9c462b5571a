import { MoonStar } from 'lucide-react';
import type { ReactElement } from 'react';
import { dotted, usePlace } from '../inbox/facts/place';
import { useServerText } from '../server-text';
import { Badge } from '../ui/badge';
import { LinkButton } from '../ui/button';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Row, Rows } from '../ui/rows';
import { Empty } from '../ui/states';
import { RelativeTime } from '../ui/time';
import type { Watch } from './watch';
import { useWords } from './words';

function Finding({ finding }: { readonly finding: Watch['findings'][number] }): ReactElement {
  const words = useWords();
  const say = useServerText();
  const { kind, account, campaign, facts, pause, at, isOngoing } = finding;
  const isPending = pause?.status === 'pending';
  const isPaused = pause?.status === 'succeeded';
  const [platform = ''] = account.id.split(':');
  const { client, place } = usePlace([
    { kind: 'platform', id: platform, name: '' },
    { kind: 'account', ...account },
  ]);
  return (
    <Row
      title={(kind === 'spike' ? campaign : account)?.name}
      badges={
        <>
          <Badge tone={isOngoing && !isPaused ? 'warning' : 'neutral'}>{words.kinds[kind]}</Badge>
          {pause && !isPending && (
            <Badge tone={isPaused ? 'success' : 'neutral'}>{words.pauses[pause.status]}</Badge>
          )}
        </>
      }
      actions={
        pause && (
          <LinkButton
            size="small"
            look={isPending ? 'primary' : 'plain'}
            href={`/approvals/${pause.id}`}
          >
            {isPending ? words.review : words.open}
          </LinkButton>
        )
      }
    >
      <p className="max-w-2xl text-ink">{facts.map((fact) => say(fact.text, fact)).join(' ')}</p>
      <p className="mt-0.5">
        <bdi>{dotted(client, place, kind !== 'spike' && campaign?.name)}</bdi> ·{' '}
        <RelativeTime at={at} />
      </p>
    </Row>
  );
}

export function Findings({ findings }: Pick<Watch, 'findings'>): ReactElement {
  const words = useWords();
  return (
    <Card title={words.findings} isFlush>
      {findings.length === 0 ? (
        <Empty icon={MoonStar} title={words.noFindings}>
          {words.noFindingsHint}
        </Empty>
      ) : (
        <Rows label={words.findings}>
          {findings.map((finding) => (
            <Finding key={finding.id} finding={finding} />
          ))}
        </Rows>
      )}
    </Card>
  );
}

/** By cause, since an outage takes many accounts at once and must not push the findings away. */
export function Unchecked({ unchecked }: Pick<Watch, 'unchecked'>): ReactElement {
  const words = useWords();
  const causes = [...new Set(unchecked.map(({ cause }) => cause))];
  return (
    <Notice tone="warning" title={words.unchecked(unchecked.length)}>
      <p>{words.uncheckedHint}</p>
      {causes.map((cause) => (
        <p key={cause} className="mt-1.5">
          <span className="font-medium">{words.causes[cause]}:</span>{' '}
          {unchecked
            .filter((each) => each.cause === cause)
            .map(({ account }) => account.name)
            .join(', ')}
        </p>
      ))}
    </Notice>
  );
}
