import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Decided } from '#libs/event-store';
import type { AgentCaller } from '#libs/identity';
import { Clock, digestOf, Refusal, SECOND_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { failCall, type ToolCaller } from '../calls/call.rules.js';
import type { GateState } from '../gate.state.js';
import { contextFor, runPreview } from '../tools/run-tool.js';
import type { CallableWriteTool, WriteArgs } from '../tools/callable.js';
import type { ApprovalView } from './approval.view.js';
import { whyHeld } from './ending.rules.js';
import { Inbox } from './inbox.js';
import { acceptWrite, requestApproval, toStored, type WriteRequest } from './request.rules.js';

// Clients give up at about a minute, and some much sooner.
const ANSWER_WITHIN_MS = 24 * SECOND_MS;

type Requested = Decided<GateState, string>;

/** An allowance granted it, and nothing keeps it from ending by then. */
function mayEndUnasked(state: GateState, approvalId: string, byMs: number): boolean {
  const approval = state.approvals.open.get(approvalId);
  if (approval?.decision?.memberId !== null) return false;
  if (approval.status !== 'approved') return approval.status === 'executing';
  return !whyHeld(state, approval) && (approval.dueAtMs ?? 0) < byMs;
}

/** Turns a call to a write tool into an approval. It previews, and can never execute. */
@Injectable()
export class WriteCalls {
  private readonly inProgress = new Map<string, Promise<Requested>>();

  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly inbox: Inbox,
    private readonly clock: Clock,
  ) {}

  async propose(
    caller: ToolCaller,
    callId: string,
    tool: CallableWriteTool,
    allArgs: WriteArgs,
  ): Promise<ApprovalView | Refusal> {
    const answerByMs = this.clock.nowMs() + ANSWER_WITHIN_MS;
    const { reason, idempotencyKey, ...args } = allArgs;
    const keyId = caller.actor.id;
    const parts = tool.partsOf?.(args);
    const fingerprint = digestOf([keyId, tool.name, parts ?? args]);
    const write = { keyId, fingerprint, idempotencyKey, args, reason };
    const prices = parts?.map(({ price }) => price);
    const guard = caller.announced?.guard;
    const request = { callId, keyId, tool, prices, args: allArgs, write, guard };

    const { reply: approvalId, state } = await this.afterTwin(fingerprint, () =>
      this.request(caller, tool, request),
    );
    if (approvalId instanceof Refusal) return approvalId;
    const latest = await this.tenants.waitFor(
      caller.tenantId,
      state,
      (current) => !mayEndUnasked(current, approvalId, answerByMs),
      answerByMs - this.clock.nowMs(),
    );
    return this.inbox.find(caller, latest, approvalId);
  }

  /** Some clients send each call twice. The second waits, so it needs no preview and no fee. */
  private async afterTwin(fingerprint: string, run: () => Promise<Requested>): Promise<Requested> {
    const twin = this.inProgress.get(fingerprint);
    if (twin) return twin.then(run, run);
    const running = run();
    this.inProgress.set(fingerprint, running);
    return running.finally(() => this.inProgress.delete(fingerprint));
  }

  private async request(
    caller: AgentCaller,
    tool: CallableWriteTool,
    request: WriteRequest,
  ): Promise<Requested> {
    const accepted = await this.tenants.decide(
      caller,
      (state, nowMs) => acceptWrite(state, request, nowMs),
      'last',
    );
    const { reply } = accepted;
    if (reply instanceof Refusal || typeof reply === 'string') return { ...accepted, reply };

    const context = contextFor(caller.tenantId, accepted.state, request.keyId);
    const previewed = await runPreview(tool, request.write.args, context);
    const proposal = previewed instanceof Refusal ? previewed : toStored(previewed);
    const approvalId = randomUUID();
    const requested = await this.tenants.decide(caller, (state, nowMs) =>
      requestApproval(state, request, approvalId, proposal, nowMs),
    );
    if (requested.reply instanceof Refusal) {
      const { code } = requested.reply;
      await this.tenants.decide(caller, (state) => failCall(state, request.callId, code));
    }
    return requested;
  }
}
