import { Injectable } from '@nestjs/common';
import { type AgentCaller, type Key, usableKey } from '#libs/identity';
import { Clock, Refusal } from '#libs/kernel';
import { priceMicros } from '#libs/ledger';
import { Tenants } from '#libs/tenant';
import { ApprovalTools } from '../approvals/approval-tools.js';
import { mayCall } from '../calls/call.rules.js';
import { GateOptions } from '../gate.options.js';
import type { GateState } from '../gate.state.js';
import { ownCallable } from '../own-tools/own-callable.js';
import { OwnTools } from '../own-tools/own-tool.js';
import type { Standing } from '../own-tools/own-tools.slice.js';
import { isInScope, whyUnusable } from '../own-tools/terms.rules.js';
import { planTool } from '../plans/plan-tool.js';
import { getBalance } from './balance-tool.js';
import { type CallableTool, toCallable, type ToolListing } from './callable.js';
import type { Tool } from './tool.js';

/** Every tool, defined once for MCP and REST. */
@Injectable()
export class ToolCatalog {
  private readonly byName = new Map<string, CallableTool>();
  private readonly ownByStanding = new WeakMap<Standing, CallableTool>();

  constructor(
    { tools, executionWhitelist }: GateOptions,
    approvalTools: ApprovalTools,
    private readonly ownTools: OwnTools,
    private readonly tenants: Tenants<GateState>,
    private readonly clock: Clock,
  ) {
    for (const tool of [...tools, getBalance, ...approvalTools.tools]) {
      if (this.byName.has(tool.name)) throw new Error(`Two tools are named ${tool.name}`);
      if (tool.access !== 'read' && tool.access !== 'write') {
        throw new Error(`The tool ${(tool as Tool).name} declares no access`);
      }
      if (tool.tier === 'write' && !executionWhitelist.includes(tool.name)) {
        throw new Error(`The write tool ${tool.name} is not on the execution whitelist`);
      }
      this.byName.set(tool.name, toCallable(tool));
    }
    const plan = planTool((name, state) => this.find(name, state));
    this.byName.set(plan.name, plan);
  }

  builtIn(): CallableTool[] {
    return [...this.byName.values()];
  }

  /** A built-in tool or, given a tenant's state, one of its own. */
  find(name: string, state?: GateState): CallableTool | undefined {
    const builtIn = this.byName.get(name);
    if (builtIn || !state) return builtIn;
    const standing = state.ownTools.byName.get(name);
    if (!standing || whyUnusable(standing)) return undefined;
    const known = this.ownByStanding.get(standing);
    if (known) return known;
    const tool = this.ownTools.source?.find(state, name);
    const made = tool && ownCallable(tool, standing);
    if (made) this.ownByStanding.set(standing, made);
    return made;
  }

  /** What a call would reserve. A plan costs what its items do. */
  feeMicrosOf(name: string, input: unknown, state: GateState): bigint {
    const tool = this.find(name, state);
    const args = tool?.tier === 'write' && tool.partsOf && tool.parse(input);
    const parts = args && !(args instanceof Refusal) ? tool.partsOf?.(args) : undefined;
    return (parts ?? (tool ? [tool] : [])).reduce(
      (sum, { price }) => sum + priceMicros(state.ledger.currency, price),
      0n,
    );
  }

  /** What the caller's key may call now. It waits for no outside server. */
  async list({ tenantId, actor }: AgentCaller): Promise<ToolListing[] | Refusal> {
    const state = await this.tenants.read(tenantId, 'last');
    const key = usableKey(state, actor.id, this.clock.nowMs());
    if (key instanceof Refusal) return key;
    this.ownTools.source?.noteListing(tenantId, state);
    return this.listFor(key, state);
  }

  /** In a stable order. */
  listFor(key: Key, state: GateState): ToolListing[] {
    const own = [...state.ownTools.byName.filter((terms) => isInScope(key.scope, terms)).keys()];
    return [...new Set([...this.byName.keys(), ...own.sort()])].flatMap((name) => {
      if (key.scope.clientIds && name === getBalance.name) return [];
      const tool = this.find(name, state);
      return tool && mayCall(key, tool) ? [tool.listing] : [];
    });
  }
}
