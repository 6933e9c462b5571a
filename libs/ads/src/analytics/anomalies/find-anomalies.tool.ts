import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { money, sum, totalMicros } from '#libs/kernel';
import { settle } from '../../port/settle.js';
import { answerWith, ofAccountView } from '../answer.rules.js';
import { commonFields } from '../fields.js';
import { inSlices } from '../in-time.js';
import { rankInPools } from '../ranking.rules.js';
import type { Surveyor } from '../surveyor.js';
import { BLOCK_DAYS, HISTORY_DAYS } from './episodes.rules.js';
import { findingView, stakeMicros } from './finding-view.js';
import { examine } from './findings.rules.js';

const RANGE = { defaultDays: BLOCK_DAYS, maxDays: 92, endsToday: true };

const STAKE_DEFINITION =
  'moneyAtStake is an estimate: the spend above the usual (spend_spike), the extra paid for the ' +
  'same clicks (cpc_jump), the usual spend that did not happen (delivery_collapse), or the spend ' +
  'that brought none of its usual conversions (conversion_drop). A change that someone made on ' +
  'purpose looks the same: see list_changes.';

const input = z.strictObject(commonFields(RANGE));

type Args = z.infer<typeof input>;

async function find(surveyor: Surveyor, args: Args, context: ToolContext): Promise<object> {
  const survey = await surveyor.survey(args, context, {
    range: RANGE,
    daysBefore: () => HISTORY_DAYS,
    alsoRead: async (source) => ({ campaigns: await source.campaigns() }),
  });
  const reads = [];
  for (const read of survey.reads) {
    const steps = examine(
      read.rows,
      read.days,
      (id) => read.campaigns.get(id)?.status,
      !args.campaignIds,
    );
    reads.push({ ...read, ...(await inSlices(steps)) });
  }
  const entries = reads.flatMap((read) =>
    read.findings.map((finding) => ({
      account: read.account,
      key: `${finding.campaignId} ${finding.first}`,
      read,
      finding,
    })),
  );

  return answerWith({
    args,
    survey: { ...survey, reads },
    entries: rankInPools(entries, ({ finding }) => stakeMicros(finding)),
    notes: [STAKE_DEFINITION],
    item({ account, read, finding }) {
      const { kind, campaignId } = finding;
      const campaign = campaignId === null ? undefined : read.campaigns.get(campaignId);
      const subject =
        campaignId === null
          ? { level: 'account', name: account.name }
          : { level: 'campaign', name: campaign?.name ?? null, status: campaign?.status ?? null };
      return {
        kind,
        ...ofAccountView(read),
        campaignId,
        ...subject,
        notServingBecause: campaign?.notServingBecause,
        ...findingView(finding, read.days, account.currency),
      };
    },
    total(pool, currency) {
      const findings = pool.flatMap((read) => read.findings);
      return {
        findings: findings.length,
        moneyAtStake: money(totalMicros(findings.map(stakeMicros)), currency),
        campaignsExamined: sum(pool, ({ examined }) => examined),
        campaignsTooNewToJudge: sum(pool, ({ tooNew }) => tooNew),
      };
    },
  });
}

export const findAnomalies = (surveyor: Surveyor): ReadTool<Args> => ({
  name: 'find_anomalies',
  title: 'Find anomalies',
  description:
    'Use it for "did anything break?". Finds spend spikes, delivery collapses, conversion drops and ' +
    "CPC jumps against each campaign's own previous weeks, allowing for weekdays, small numbers and " +
    'today being unfinished. Each finding gives the expected and actual value and the money at ' +
    'stake, largest first. A campaign that has always done badly is no anomaly: build_report finds those.',
  tier: 'read',
  access: 'read',
  price: 'analysis',
  input,
  run: (args, context) => settle(find(surveyor, args, context)),
});
