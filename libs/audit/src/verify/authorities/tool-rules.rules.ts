import type {
  Approval,
  ApprovalEvent,
  ArgumentRule,
  CallEvent,
  TermsEvent,
  ToolTerms,
} from '#libs/gate';
import {
  DAY_MS,
  emptyWindow,
  type JsonObject,
  recall,
  type Recorded,
  remember,
  RollingSum,
  toMicros,
} from '#libs/kernel';
import type { Authority, Case, Grant } from './authority.js';

type Seen = Recorded<ApprovalEvent | CallEvent | TermsEvent>;
type Amounts = readonly (readonly [sum: RollingSum, micros: bigint])[];

function microsIn(value: unknown): bigint | undefined {
  const text = typeof value === 'number' ? String(value) : value;
  return typeof text === 'string' && /^\d+(\.\d{1,6})?$/.test(text) ? toMicros(text) : undefined;
}

function isListed(rule: Exclude<ArgumentRule, { kind: 'limit' }>, item: unknown): boolean {
  if (rule.kind === 'values') return rule.values.some((value) => value === item);
  if (typeof item !== 'string') return false;
  const host = /^(?:https?:\/\/([^/?#@\\]+)(?:[/?#]|$)|[^@/]+@([^@/]+)$)/i.exec(item);
  const name = (host?.[1] ?? host?.[2] ?? '').toLowerCase();
  return rule.hosts.some(
    (each) => each === name || (each[0] === '*' && name.endsWith(each.slice(1))),
  );
}

/** The terms that people set on a tenant's own tools, by the verifier's own count of their caps. */
export class ToolRulesAuthority implements Authority {
  readonly name = 'rule';
  private readonly terms = new Map<string, ToolTerms>();
  private readonly sums = new Map<string, RollingSum>();
  private readonly counted = new Map<string, { atMs: number; amounts: Amounts }>();
  private objections = emptyWindow<true>(7 * DAY_MS);

  isNamedBy({ data }: Grant): boolean {
    return data.memberId === null && data.byRules !== undefined;
  }

  faultIn({
    approval: { id, tool, args, keyId, proposal },
    known,
    atMs,
  }: Case): string | undefined {
    const key = known.access.keys.get(keyId ?? '');
    let why = this.whyUnmet(tool, args, atMs, id);
    if (!key || atMs >= (key.expiresAtMs ?? Infinity)) why = 'it had no live key';
    if (proposal.targets.some((target) => recall(this.objections, target, atMs))) {
      why = 'a person rejected or edited the same call in the week before';
    }
    return why && `was not covered by its tool's rules: ${why}`;
  }

  faultInEvent(recorded: Recorded, approval: Approval | undefined): string | undefined {
    const { type, data, atMs } = recorded as Seen;
    if (type === 'CallAccepted' && data.byRules) {
      const why = this.whyUnmet(data.tool, data.args ?? {}, atMs);
      return why && `call ${data.callId} was not covered by its tool's rules: ${why}`;
    }
    if (type !== 'ExecutionSending' || !approval?.proposal.definition) return undefined;
    const terms = this.terms.get(approval.tool);
    return terms?.definition === approval.proposal.definition && terms.tier !== 'blocked'
      ? undefined
      : `approval ${approval.id} is sent to a tool that was blocked, or not the one reviewed`;
  }

  see(recorded: Recorded, approval: Approval | undefined): void {
    const { type, data, atMs } = recorded as Seen;
    if (type === 'ToolTermsSet') this.terms.set(data.tool, data);
    if (type === 'ToolsRemoved') {
      for (const [tool, { providerId }] of this.terms) {
        if (providerId === data.providerId) this.terms.delete(tool);
      }
    }
    if (type === 'CallAccepted' && data.byRules) this.count(data.tool, data.args ?? {}, atMs);
    if (!approval?.proposal.definition) return;
    if (type === 'ApprovalGranted' && data.byRules) {
      this.counted.set(approval.id, {
        atMs,
        amounts: this.count(approval.tool, approval.args, atMs),
      });
    }
    if (type === 'ApprovalEdited' || (type === 'ApprovalEnded' && data.status === 'rejected')) {
      for (const target of approval.proposal.targets) {
        this.objections = remember(this.objections, target, true, atMs);
      }
    }
    const counted = type === 'ApprovalEnded' && this.counted.get(approval.id);
    if (!counted) return;
    this.counted.delete(approval.id);
    if (approval.claim?.settleAtMs !== undefined) return;
    for (const [sum, micros] of counted.amounts) sum.add(counted.atMs, -micros);
  }

  private whyUnmet(
    tool: string,
    args: JsonObject,
    atMs: number,
    approvalId = '',
  ): string | undefined {
    const terms = this.terms.get(tool);
    if (!terms?.rules.length || terms.tier === 'blocked') return 'it had none';
    const own = this.counted.get(approvalId);
    for (const rule of terms.rules) {
      const { argument } = rule;
      if (rule.kind !== 'limit') {
        const items: unknown[] = [args[argument]].flat();
        if (items.length > 0 && items.every((item) => isListed(rule, item))) continue;
        return `${argument} is not on the list`;
      }
      const micros = microsIn(args[argument]);
      if (micros === undefined || micros > toMicros(rule.threshold)) {
        return `${argument} is not within the threshold of ${rule.threshold}`;
      }
      const sum = this.sumOf(tool, argument);
      const isCounted =
        own && atMs - own.atMs < DAY_MS && own.amounts.some(([each]) => each === sum);
      if (sum.at(atMs) + (isCounted ? 0n : micros) > toMicros(rule.dailyCap)) {
        return `${argument} goes over the daily cap of ${rule.dailyCap}`;
      }
    }
    return undefined;
  }

  private count(tool: string, args: JsonObject, atMs: number): Amounts {
    const amounts = (this.terms.get(tool)?.rules ?? [])
      .filter(({ kind }) => kind === 'limit')
      .map(({ argument }) => [this.sumOf(tool, argument), microsIn(args[argument]) ?? 0n] as const);
    for (const [sum, micros] of amounts) sum.add(atMs, micros);
    return amounts;
  }

  private sumOf(tool: string, argument: string): RollingSum {
    const name = `${tool} ${argument}`;
    const sum = this.sums.get(name) ?? new RollingSum(DAY_MS);
    this.sums.set(name, sum);
    return sum;
  }
}
