import type { ApprovalView } from '#libs/gate';
import { capitalized, plainText } from '#libs/kernel';
import { quoted, wrap } from '../plain-text.js';
import { shortId } from './approvals-api.js';
import { valueText } from './changes.js';
import {
  changeFacts,
  editFacts,
  exposureText,
  type Fact,
  placeText,
  reversalFacts,
  riskFacts,
  standingFacts,
  subjectText,
} from './facts.js';

const LABEL_WIDTH = 14;
const VALUE_COLUMN = LABEL_WIDTH + 2;
const CLAIM_MARGIN = '  > ';
const SCREEN_LINES = 22;
const CHANGES_IN_A_LIST = 3;

/** Outside text stays right of the labels, however long it is and whatever it holds. */
function layOut(facts: readonly Fact[], width: number): string[] {
  return facts.flatMap(([label, value]) =>
    (value ? wrap(value, width - VALUE_COLUMN) : []).map(
      (line, index) => `  ${plainText(index === 0 ? label : '').padEnd(LABEL_WIDTH - 1)} ${line}`,
    ),
  );
}

const claim = ({ reason }: ApprovalView, width: number): string[] => [
  "  The agent's claim, which nothing has checked:",
  ...wrap(reason, width - CLAIM_MARGIN.length).map((line) => CLAIM_MARGIN + line),
];

const heading = (id: string, { status, version }: ApprovalView): string =>
  plainText(`Approval ${id}: ${status}, version ${version}`);

/** All that a person needs to decide: the server's facts, and apart from them the agent's word. */
export function card(approval: ApprovalView, width: number, nowMs: number): string {
  const { subjects, worstCase, alsoAffects, warnings } = approval.preview;
  const { decision, key } = approval;
  const facts: Fact[] = [
    ...(approval.items ? [] : subjects).map((subject): Fact => [
      capitalized(subject.kind),
      subjectText(subject),
    ]),
    ...changeFacts(approval, Infinity),
    ...reversalFacts(approval),
    ...riskFacts(approval),
    ['Exposure', exposureText(approval)],
    [
      'Worst case',
      worstCase &&
        !approval.items &&
        `${valueText(worstCase.day)} in a day, ${valueText(worstCase.month)} in a month`,
    ],
    ...alsoAffects.map((other): Fact => ['Also affects', `${other.kind} ${subjectText(other)}`]),
    ...warnings.map((warning): Fact => ['Warning', warning]),
    ['Asks because', approval.asksBecause],
    ['Asked by', `${key ? `key ${quoted(key.name)}` : 'a member'}, with ${approval.tool}`],
    ...editFacts(approval),
    ['First of two', decision?.coApproverId && `member ${shortId({ id: decision.coApproverId })}`],
    [
      'Decided',
      decision &&
        `${decision.at} by ${decision.memberId ? `member ${shortId({ id: decision.memberId })}` : 'an allowance'}`,
    ],
    ...standingFacts(approval, nowMs),
  ];
  const lines = [
    heading(approval.id, approval),
    ...layOut(facts, width),
    ...claim(approval, width),
  ];
  if (lines.length <= SCREEN_LINES) return lines.join('\n');
  // A long list or a long reason has scrolled the facts away.
  const recap: Fact[] = [
    ['Where', placeText(approval)],
    ...changeFacts(approval, CHANGES_IN_A_LIST).filter(([label]) => label !== 'Every row'),
    ...reversalFacts(approval),
    ...riskFacts(approval),
    ['Exposure', exposureText(approval)],
    ['Warnings', warnings.length > 0 && `${warnings.length}, above`],
  ];
  return [...lines, '', 'In short:', ...layOut(recap, width)].join('\n');
}

/** The few lines that stand for an approval in a list. */
export function listEntry(approval: ApprovalView, width: number, nowMs: number): string {
  const { warnings } = approval.preview;
  const facts: Fact[] = [
    ['Where', placeText(approval)],
    ...changeFacts(approval, CHANGES_IN_A_LIST),
    ...reversalFacts(approval),
    ...riskFacts(approval),
    ['Exposure', exposureText(approval)],
    ...(warnings.length > CHANGES_IN_A_LIST
      ? [['Warnings', `${warnings.length}, which "show" prints`] as const]
      : warnings.map((warning): Fact => ['Warning', warning])),
    ...standingFacts(approval, nowMs),
  ];
  const title = heading(shortId(approval), approval);
  return [title, ...layOut(facts, width), ...claim(approval, width)].join('\n');
}
