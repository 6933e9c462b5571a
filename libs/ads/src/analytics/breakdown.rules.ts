import { groupBy } from '#libs/kernel';
import type { MetricsLevel, MetricsRow } from '../port/metrics.js';
import type { Days } from './days.rules.js';
import { addUp, byCampaign, isIdle, rowsIn, sumCampaign, type Sums } from './sums.rules.js';

export type Level = 'account' | Exclude<MetricsLevel, 'term'>;

export type Ids = Partial<Pick<MetricsRow, 'campaignId' | 'groupId' | 'keywordId'>>;

/** An account, campaign, group or keyword, with its figures over the range. */
export interface Part {
  readonly key: string;
  readonly ids: Ids;
  readonly sums: Sums;
  sumsIn(days: Days): Sums;
}

const keyOf = ({ campaignId = '', groupId = '', keywordId = '' }: Ids): string =>
  `${campaignId}/${groupId}/${keywordId}`;

function partOf(ids: Ids, rows: readonly MetricsRow[], campaign: Sums): Part {
  return {
    key: keyOf(ids),
    ids,
    sums: sumCampaign(rows, campaign),
    sumsIn: (days) => sumCampaign(rowsIn(rows, days), campaign),
  };
}

/** One account's rows, which were read at `level`. What had no activity is left out, bar the account. */
export function breakDown(rows: readonly MetricsRow[], level: Level): Part[] {
  const parts = [...byCampaign(rows)].flatMap(([campaignId, ofCampaign]) => {
    const campaign = sumCampaign(ofCampaign);
    if (level === 'account' || level === 'campaign') {
      return [partOf({ campaignId }, ofCampaign, campaign)];
    }
    return [...groupBy(ofCampaign, keyOf).values()].map((ofPart) => {
      const [{ groupId, keywordId }] = ofPart;
      return partOf({ campaignId, groupId, keywordId }, ofPart, campaign);
    });
  });
  if (level !== 'account') return parts.filter(({ sums }) => !isIdle(sums));
  return [
    {
      key: '',
      ids: {},
      sums: addUp(parts.map(({ sums }) => sums)),
      sumsIn: (days) => addUp(parts.map((part) => part.sumsIn(days))),
    },
  ];
}
