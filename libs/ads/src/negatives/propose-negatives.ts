import type { Proposal } from '#libs/gate';
import { Refusal, type Sentence } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type { Group } from '../port/campaign.js';
import type { NegativesChange } from '../port/change.js';
import type { Dialect, MatchType } from '../port/negatives.js';
import { noChange } from '../proposals/checks.js';
import { dailyMicros, worstCaseOfAll } from '../proposals/exposure.js';
import type { Plan } from '../proposals/plan.js';
import { type Live, toProposal } from '../proposals/proposal.js';
import { clip, firstOf, subjectOf } from '../proposals/wording.js';
import type { Impact } from './impact.rules.js';
import { identityOf } from './matching.rules.js';

const MAX_NAMED = 5;
const PHRASE_BYTES = 100;

type Action = NegativesChange['action'];

/** The phrases to send, each with its place in the arguments. */
export interface Selection {
  readonly rows: readonly {
    readonly row: number;
    readonly text: string;
    readonly stored?: string;
  }[];
  readonly leftOut: readonly string[];
}

const named = (texts: readonly string[]): string =>
  firstOf(
    texts.map((text) => `“${clip(text, PHRASE_BYTES)}”`),
    MAX_NAMED,
  ).join(', ');

/** Keeps the phrases that would change `listed`, the list as it is now. */
export function selectPhrases(
  dialect: Dialect,
  listed: readonly string[],
  action: Action,
  request: { readonly phrases: readonly string[]; readonly matchType?: MatchType },
): Selection | Refusal {
  const stored = new Map(listed.map((text) => [identityOf(dialect, text), text]));
  const rows = new Map<string, Selection['rows'][number]>();
  const leftOut: string[] = [];
  for (const [row, typed] of request.phrases.entries()) {
    const text = dialect.spell(typed, request.matchType ?? 'broad');
    if (text instanceof Refusal) {
      return new Refusal(
        422,
        'invalid_phrase',
        `phrases.${row}: ${named([typed])} ${text.message}`,
      );
    }
    const identity = identityOf(dialect, text);
    const twin = listed.includes(text) ? text : stored.get(identity);
    // A list may hold several that block the same, such as free and "free".
    const key = twin ?? identity;
    if (rows.has(key) || (twin !== undefined) === (action === 'add')) leftOut.push(text);
    else rows.set(key, { row, text, stored: twin });
  }
  if (rows.size > 0) return { rows: [...rows.values()], leftOut };
  const has = action === 'add' ? 'already has, in this or another form,' : 'does not have';
  return noChange(`phrases: the list ${has} ${named(leftOut)}`);
}

/** Yandex marks stop words and drops the dots of ё when it stores a phrase, which stays the same one. */
function isRespelled(text: string, stored: string): boolean {
  const plain = (phrase: string): string => phrase.replace(/[!+]/g, '').replaceAll('ё', 'е');
  return plain(text) === plain(stored);
}

function summarize(action: Action, phrases: readonly string[], place: string): string {
  const what = phrases.length > 1 ? `${phrases.length} negative keywords` : 'a negative keyword';
  const deed = action === 'add' ? `Add ${what} to` : `Remove ${what} from`;
  return `${deed} ${place}: ${named(phrases)}`;
}

export function proposeNegatives(
  live: Live & { readonly group?: Group },
  action: Action,
  { rows, leftOut }: Selection,
  impact?: Impact,
): Proposal<Plan> {
  const { account, campaign, group } = live;
  const phrases = rows.map(({ text, stored }) => stored ?? text);
  const ofCampaign = subjectOf('campaign', campaign);
  const subject = group ? subjectOf('group', group) : ofCampaign;
  const place = group ? `"${subject.name}" of "${ofCampaign.name}"` : `"${subject.name}"`;
  const isAdding = action === 'add';
  const budgets = campaign.budget && [campaign.budget];
  const skipped: Sentence[] = [
    say(isAdding ? 'phrases_present' : 'phrases_absent', { names: named(leftOut) }),
  ];
  // A list belongs to one campaign, whoever shares its budget.
  const proposal = toProposal(
    { ...live, campaign: { ...campaign, sharesBudgetWith: [] } },
    {
      plan: {
        change: { kind: 'negatives', action, campaignId: campaign.id, groupId: group?.id, phrases },
      },
      summary: summarize(action, phrases, place),
      within: group && [subject],
      changes: rows.map(({ row, text, stored = text }) => ({
        field: 'negative keyword',
        subject,
        row,
        before: isAdding ? null : isRespelled(text, stored) ? text : stored,
        after: isAdding ? text : null,
      })),
      // The list and not its phrases, which an edit may change.
      targets: [`${account.id}/${subject.kind}s/${subject.id}/negatives`],
      budgets,
      exposureMicros: isAdding ? 0n : dailyMicros(budgets),
      worstCase: isAdding ? null : worstCaseOfAll(budgets),
      allowable: false,
      warnings: [...(impact?.warnings ?? []), ...(leftOut.length > 0 ? skipped : [])],
      risks: impact?.risks,
    },
  );
  // Blocking puts no budget at stake, so a new budget leaves it as it was approved.
  if (isAdding) return { ...proposal, basis: phrases, footprint: undefined };
  return { ...proposal, basis: [proposal.basis, phrases] };
}
