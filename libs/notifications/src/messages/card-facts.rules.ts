import type { ApprovalView } from '#libs/gate';
import { capitalized, visibleJson } from '#libs/kernel';
import { type Line, quote, type Quoted, type Voice } from './message.js';

type Change = ApprovalView['preview']['changes'][number];
type Part = string | Quoted;
type Write = Pick<ApprovalView, 'tool' | 'args' | 'preview'>;

const nameIn = (names: Voice['words']['terms'], key: string): string | undefined =>
  Object.hasOwn(names, key) ? names[key] : undefined;

/** A tool names its own fields, so only plain words count as ours. */
const term = (word: string, { words }: Voice): Part =>
  nameIn(words.terms, word) ?? (/^[a-z ]{1,30}$/i.test(word) ? word : quote(word));

export function label(word: string, voice: Voice): Part {
  const said = term(word, voice);
  return typeof said === 'string' ? capitalized(said) : said;
}

function valueOf({ field }: Change, value: Change['after'], voice: Voice): Part[] {
  if (value === null) return [voice.words.notSet];
  if (typeof value === 'string') return [field === 'status' ? term(value, voice) : quote(value)];
  return [voice.money(value), ...(value.period ? [' ', term(value.period, voice)] : [])];
}

/** A phrase is added or removed whole, and the headline says which. */
function valuesOf(change: Change, voice: Voice): Part[] {
  const { field, before, after } = change;
  if (field === 'negative keyword') return valueOf(change, after ?? before, voice);
  return [...valueOf(change, before, voice), ' → ', ...valueOf(change, after, voice)];
}

export function headlineOf({ tool }: ApprovalView, { words }: Voice): Line {
  const known = nameIn(words.tools, tool);
  return known ? [known] : [`${words.tool}: `, quote(tool)];
}

function revertOf({ preview: { revert, changes } }: Write, voice: Voice): Line[] {
  if (!revert) return [];
  const { words, time } = voice;
  const times = new Set([time(revert.at, revert.timeZone), time(revert.at)]);
  const [only, another] = changes;
  return [
    [`${words.until}: ${[...times].join(' = ')}`],
    only && !another
      ? [`${words.thenBack}: `, ...valueOf(only, only.before, voice)]
      : [words.thenAllBack],
  ];
}

const isLine = (line: Line | false | null): line is Line => line !== false && line !== null;

const warningsOf = ({ preview }: Write, { words, say }: Voice): Line[] =>
  preview.warnings.map((text, at) => [
    `${words.warning}: `,
    quote(say(text, preview.warningCodes?.[at])),
  ]);

/** What a write does, whether it stands alone or in a plan. */
function effectOf(write: Write, voice: Voice): Line[] {
  const { words, say } = voice;
  const { subjects, changes, risk } = write.preview;
  const isNamed = ({ subject }: Change): boolean =>
    subjects.some(({ kind, id }) => kind === subject.kind && id === subject.id);
  // Only our own tools are known to say in their changes all that their arguments do.
  const showsArguments = !nameIn(words.tools, write.tool);
  return [
    ...risk.reasons.map((reason) => [`${words.highRisk}: `, quote(say(reason.text, reason))]),
    ...changes.map((change) => [
      label(change.field, voice),
      ...(isNamed(change) ? [] : [' ', quote(change.subject.name)]),
      ': ',
      ...valuesOf(change, voice),
    ]),
    ...revertOf(write, voice),
    showsArguments && [`${words.arguments}: `, quote(visibleJson(write.args))],
  ].filter(isLine);
}

function stakeOf(
  { exposure, worstCase }: Pick<Write['preview'], 'exposure' | 'worstCase'>,
  { words, money }: Voice,
): Line[] {
  const lines: (Line | null)[] = [
    exposure && [`${words.exposure}: ${money(exposure)}`],
    worstCase && [words.worstCase(money(worstCase.day), money(worstCase.restOfMonth))],
  ];
  return lines.filter(isLine);
}

const sideEffectsOf = (write: Write, voice: Voice): Line[] => [
  ...write.preview.alsoAffects.map(({ name }) => [`${voice.words.alsoAffects}: `, quote(name)]),
  ...warningsOf(write, voice),
];

const factsOfOne = (write: Write, voice: Voice): Line[] => [
  ...write.preview.subjects.map(({ kind, name }) => [label(kind, voice), ': ', quote(name)]),
  ...effectOf(write, voice),
  ...stakeOf(write.preview, voice),
  ...sideEffectsOf(write, voice),
];

/** The net effect comes first, since a long plan is cut short. */
function factsOfPlan(plan: ApprovalView, voice: Voice): Line[] {
  const { words, money } = voice;
  const { items = [], landedNet, preview, status } = plan;
  const isPending = status === 'pending';
  const net = (landedNet ?? preview.net ?? []).flatMap(({ perDay, cuts, rises, ...stake }) => [
    [
      words.net(
        `${Number(perDay.amount) > 0 ? '+' : ''}${money(perDay)}`,
        money(cuts),
        money(rises),
      ),
    ],
    ...stakeOf(stake, voice),
  ]);
  const rows = items.flatMap((item) => {
    const standing = nameIn(
      words.itemStandings,
      item.result?.code === 'partly_applied' ? item.result.code : item.status,
    );
    const place = quote(item.preview.subjects.map(({ name }) => name).join(' / '));
    const title = [`${item.number}. `, place, ...(standing ? [` (${standing})`] : [])];
    if (item.status === 'dropped') return [title];
    return [title, ...effectOf(item, voice), ...(isPending ? sideEffectsOf(item, voice) : [])];
  });
  const heading = landedNet?.length ? [[words.landed]] : [];
  return [
    ...heading,
    ...net,
    ...warningsOf(plan, voice),
    ...(isPending ? [[words.planOrder]] : []),
    ...rows,
  ];
}

/** Everything that the console shows an approver, the server's facts first. */
export function factsOf(approval: ApprovalView, voice: Voice): Line[] {
  const { words, say } = voice;
  const { risk } = approval.preview;
  const { votes } = approval;
  const kind = approval.origin?.kind;
  const toldAlready = [votes?.because, ...risk.reasons.map(({ text }) => text)];
  const asks =
    approval.status === 'pending' &&
    !toldAlready.includes(approval.asksBecause ?? '') &&
    approval.asksBecause;
  const lines: (Line | false | null)[] = [
    headlineOf(approval, voice),
    (kind === 'undo' || kind === 'revert') && [words.takesBack[kind]],
    !!votes && [
      `${words.votes(votes.given, votes.needed)} ${say(votes.because, votes.becauseCode)}`,
    ],
    [`${words.workspace}: `, quote(voice.workspace)],
    ...(approval.items ? factsOfPlan : factsOfOne)(approval, voice),
    !!asks && [`${words.asks}: `, quote(say(asks, approval.asksBecauseCode))],
    approval.version > 1 && [words.edited(approval.version)],
    approval.key && [`${words.agent}: `, quote(approval.key.name)],
    approval.key && [`${words.claim}: `, quote(approval.reason)],
  ];
  return lines.filter(isLine);
}
