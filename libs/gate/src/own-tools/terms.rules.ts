import type { KeyScope } from '#libs/identity';
import { digestOf, Refusal, toMicros } from '#libs/kernel';
import type { Standing } from './own-tools.slice.js';
import { type ArgumentRule, LOOSENINGS, type TermsEvent, type ToolTerms } from './terms.events.js';

const BLOCKED = new Refusal(403, 'tool_blocked', 'An admin has blocked this tool. Do not retry.');
const HELD = new Refusal(
  409,
  'tool_held',
  'This tool has changed or gone since it was reviewed. An admin must review it again.',
);

export function whyUnusable({ tier, offered, definition }: Standing): Refusal | undefined {
  if (tier === 'blocked') return BLOCKED;
  return offered === definition ? undefined : HELD;
}

/** A key that was limited to some ad accounts gains no tool that is added later, unless it names it. */
export function isInScope(scope: KeyScope, { tool, providerId }: ToolTerms): boolean {
  const { upstreamIds, tools, platforms, accountIds, clientIds } = scope;
  if (!upstreamIds && !tools) return !platforms && !accountIds && !clientIds;
  return (upstreamIds?.includes(providerId) ?? true) && (tools?.includes(tool) ?? true);
}

function isAsStrict(rule: ArgumentRule, old: ArgumentRule): boolean {
  if (rule.argument !== old.argument) return false;
  if (rule.kind === 'values' && old.kind === 'values') {
    return rule.values.every((value) => old.values.includes(value));
  }
  if (rule.kind === 'hosts' && old.kind === 'hosts') {
    return rule.hosts.every((host) => old.hosts.includes(host));
  }
  return (
    rule.kind === 'limit' &&
    old.kind === 'limit' &&
    toMicros(rule.threshold) <= toMicros(old.threshold) &&
    toMicros(rule.dailyCap) <= toMicros(old.dailyCap)
  );
}

/** Whether the new rules let anything run unasked that the old terms did not. */
function rulesLoosen(old: ToolTerms, { tier, rules }: ToolTerms): boolean {
  if (tier === 'write' && rules.length === 0) return false;
  if (old.tier === 'blocked' || old.rules.length === 0) {
    return old.tier !== 'read' && rules.length > 0;
  }
  return !old.rules.every((before) => rules.some((rule) => isAsStrict(rule, before)));
}

const OPENNESS = { blocked: 0, write: 1, read: 2 };

/** No event if nothing changes. A new tool is measured against a high-risk write with no rules. */
export function termsSet(known: Standing | undefined, terms: ToolTerms): TermsEvent[] {
  const old: ToolTerms = known ?? { ...terms, tier: 'write', risk: 'high', rules: [] };
  const essence = ({ definition, tier, risk, rules }: ToolTerms): string =>
    digestOf([definition, tier, risk, rules]);
  if (known && essence(known) === essence(terms)) return [];
  const isLooser = {
    definition: old.definition !== terms.definition,
    tier: OPENNESS[terms.tier] > OPENNESS[old.tier],
    risk: old.risk === 'high' && terms.risk === 'normal',
    rules: rulesLoosen(old, terms),
  };
  const loosens = LOOSENINGS.filter((way) => terms.tier !== 'blocked' && isLooser[way]);
  return [{ type: 'ToolTermsSet', data: { ...terms, loosens } }];
}
