import type { z } from 'zod';
import type { KeyScope } from '#libs/identity';
import type { Json, JsonObject, Refusal, Sentence } from '#libs/kernel';
import type { PriceClass } from '#libs/ledger';
import type { Preview } from './preview.js';

export type Progress = {
  readonly progress: number;
  readonly total?: number;
  readonly message?: string;
};

export interface ToolContext {
  readonly tenantId: string;
  /** The tenant's state, no older than the start of this call. Read it with `stateOf`. */
  readonly state: object;
  /** Empty when a member acts. */
  readonly keyId: string;
  /** A tool must refuse whatever lies outside it. */
  readonly scope: KeyScope;
  /** Set if the caller of a read wants to hear how far it has got. */
  readonly onProgress?: (progress: Progress) => void;
}

interface ToolBase<Args> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** The least access that a key needs to see and call the tool. */
  readonly access: 'read' | 'write';
  readonly price: PriceClass;
  /** MCP annotations, where those that follow from the tier and access would be untrue. */
  readonly hints?: Partial<Record<`${'readOnly' | 'destructive' | 'idempotent'}Hint`, boolean>>;
  /** A strict object. Its output is stored, so it must be JSON, and valid as input again. */
  readonly input: z.ZodType<Args> & z.ZodObject;
}

/** Runs at once. A refusal, returned or thrown as a `RefusalError`, is free. */
export interface ReadTool<Args = JsonObject> extends ToolBase<Args> {
  readonly tier: 'read';
  run(args: Args, context: ToolContext): Promise<object | Refusal>;
}

/** An amount that a write moves. Micros are decimal strings here, since this is stored. */
export type Step = {
  readonly target: string;
  readonly beforeMicros: string;
  readonly afterMicros: string;
  /** Any change, however small, restarts the week's spend count. Only one a week may run unasked. */
  readonly restartsWeek?: boolean;
};

/** How a write bears on others, and on the total, when a plan bundles them. All are named as targets. */
export type Footprint = {
  /** A write to any of these would make this one stale. */
  readonly reliesOn: readonly string[];
  /** The budgets behind its worst case. */
  readonly spendsFrom: readonly string[];
  /** The limits on a day's spend that it moves. One that is switched off is zero. */
  readonly dailyLimits: readonly Omit<Step, 'restartsWeek'>[];
};

/** What `preview` found. It is stored with the approval. */
export interface Proposal<Plan = Json> {
  readonly preview: Preview;
  /** Writes in one lane, such as one ad account, run one at a time. */
  readonly lane: string;
  /** Every lane that it touches, where a write bundles others. Read it with `lanesOf`. */
  readonly lanes?: readonly string[];
  /** A stable name, unique in the tenant, for each value that the write sets. */
  readonly targets: readonly string[];
  /** The "before", and each live fact the exposure rests on. If it differs later, it is stale. */
  readonly basis: Json;
  /** All that `execute` and `verify` need. */
  readonly plan: Plan;
  /** Whether an allowance may ever cover this write. It also needs a known exposure. */
  readonly allowable: boolean;
  /** It can only lower spend: a pause, a lower budget, or bids that all fall. */
  readonly isCut?: boolean;
  /** What does the spending, such as a campaign, if that is less than the whole lane. */
  readonly spender?: string;
  /** For a tenant's own tool: the digest of its definition. Its rules then stand in for allowances. */
  readonly definition?: string;
  /** Stored only when it is a plan's item. */
  readonly footprint?: Footprint;
  /** The amounts whose drift an allowance bounds. */
  readonly steps: readonly Step[];
  /** With it, the worst case is also counted to the end of the month that is running there. */
  readonly billing?: { readonly timeZone: string; readonly laterDayMicros: string };
}

export interface Recheck<Plan = Json> extends Proposal<Plan> {
  /** Set if approved targets went stale and were left out. Then this `plan` is the one sent. */
  readonly isNarrowed?: boolean;
}

/** What a write did, once some or all of it is known to have landed. */
export interface Landing {
  readonly details: JsonObject;
  /** What did not land, in words for the agent and the approver. */
  readonly shortfall?: string;
  /** Of the targets that were sent. */
  readonly unappliedTargets?: readonly string[];
}

export interface SendContext extends ToolContext {
  /** The same for every attempt at one write. */
  readonly approvalId: string;
  /** Asked just before transmission. Once it is false, nothing may be sent. */
  maySend(): boolean;
  /** The request must be abandoned this long after transmission. */
  readonly timeoutMs: number;
}

/** Anything thrown by `execute` counts as `unknown`. */
export type SendOutcome =
  | ({ readonly outcome: 'applied' } & Landing)
  /** Proven not applied, and worth another try. */
  | { readonly outcome: 'retry'; readonly message: string; readonly retryAfterMs?: number }
  /** Proven not applied, for good. */
  | { readonly outcome: 'failed'; readonly message: string; readonly details?: JsonObject }
  | { readonly outcome: 'unknown'; readonly message: string };

/** A write that succeeded, in whole or in part. */
export interface Done<Args = JsonObject, Plan = Json> {
  readonly args: Args;
  /** The approved plan and changes, with any rows that did not land. */
  readonly plan: Plan;
  readonly changes: Preview['changes'];
  /** The approved targets that were left out at sending, or that the platform refused. */
  readonly missedTargets: ReadonlySet<string>;
  /** Its landing's. There are none if a person settled it. */
  readonly details?: JsonObject;
}

/** The write that takes back a `Done`. It is previewed and approved like any other. */
export interface Reversal {
  readonly tool: string;
  readonly args: JsonObject;
  /** What its preview shows if nobody has touched these values since. */
  readonly changes: Preview['changes'];
  /** What it cannot put back exactly as it was. */
  readonly warnings?: readonly Sentence[];
}

/** Goes through approval. The gate adds `reason` and `idempotencyKey` to its arguments. */
export interface WriteTool<Args = JsonObject, Plan = Json> extends ToolBase<Args> {
  readonly tier: 'write';
  readonly access: 'write';
  /** The arguments that name the target, which an edit may not change. */
  readonly fixedArgs: readonly string[];
  /**
   * Reads live state, never a cache. It runs again just before sending, with the `approved` plan:
   * there a refusal with status 429 or 5xx means "try later", and any other makes the approval stale.
   */
  preview(args: Args, context: ToolContext, approved?: Plan): Promise<Recheck<Plan> | Refusal>;
  /** Never transmits a request that changes anything twice. */
  execute(this: void, plan: Plan, context: SendContext): Promise<SendOutcome>;
  /** What live state shows to have landed. The old value proves nothing, and gives undefined. */
  verify(this: void, plan: Plan, context: ToolContext): Promise<Landing | undefined>;
  /** The reverse of what really landed, or why there is none: see `noReverse`. It reads nothing. */
  reverse?(this: void, done: Done<Args, Plan>): Reversal | Refusal;
}

export type Tool = ReadTool | WriteTool;
