import pLimit from 'p-limit';
import { z } from 'zod';
import { invalidInput, type JsonObject, Refusal } from '#libs/kernel';
import { type PriceClass, priceMicros } from '#libs/ledger';
import { toStored, whyBlocked } from '../approvals/request.rules.js';
import { OUT_OF_SCOPE } from '../calls/call.rules.js';
import type { GateState } from '../gate.state.js';
import { isInScope, whyUnusable } from '../own-tools/terms.rules.js';
import { whyNoRoom } from '../reversals/temporary.rules.js';
import {
  callable,
  type CallableTool,
  type CallableWriteTool,
  HOW_WRITES_WORK,
  WRITE_FIELDS,
  type WriteArgs,
} from '../tools/callable.js';
import { runPreview } from '../tools/run-tool.js';
import type { Proposal, ToolContext } from '../tools/tool.js';
import { bundle } from './bundle.rules.js';
import { inRunningOrder } from './order.rules.js';
import { MAX_ITEMS, PLAN_TOOL, type PlanItem } from './plan.rules.js';

// Each tool also keeps to its own platform's limit on requests at once.
const PREVIEWS_AT_ONCE = 10;
// An item starts in the append that holds the last one's result, so it cannot have all of it.
const MAX_PLAN_KILOBYTES = 640;

const TOO_LARGE = new Refusal(
  413,
  'plan_too_large',
  `items: with their previews they are over ${MAX_PLAN_KILOBYTES} KB. Split them into several plans.`,
);
const NESTED = invalidInput('a plan cannot hold another plan. List its items here instead.');
const NOT_A_WRITE = invalidInput('it only reads, and a plan holds writes. Call it by itself.');
const NO_SUCH_TOOL = invalidInput('there is no such tool. List the tools to see their names.');

const inputWith = (args: z.ZodType): z.ZodType =>
  z.strictObject({
    items: z
      .array(
        z.strictObject({
          tool: z
            .string()
            .trim()
            .min(1)
            .max(200)
            .describe('A write tool, such as "adjust_budget".'),
          args,
          reason: WRITE_FIELDS.reason.optional().describe("Only if it adds to the plan's."),
        }),
      )
      .min(1)
      .max(MAX_ITEMS, `a plan holds up to ${MAX_ITEMS}. Split them into several plans`),
    ...WRITE_FIELDS,
  });
// Models send either form, and some clients check a call against the listing first. Some providers
// refuse an object with no listed property, or a description beside `anyOf`.
const LISTED = inputWith(
  z.union([
    z
      .looseObject({ reason: z.string().optional() })
      .describe("The tool's arguments, as if it were called alone. It needs no `reason`."),
    z.string().describe('The same object as JSON text.'),
  ]),
);
const TAKEN = inputWith(
  z.looseObject({}, { error: "must be a JSON object of the tool's arguments" }),
);

const DESCRIPTION =
  `Proposes up to ${MAX_ITEMS} writes as one approval that shows their net effect, such as moving ` +
  'budget between platforms. Each is checked now, and costs what its tool costs if it runs. The ' +
  'approver may drop items. Cuts run before rises, one at a time, and a failure stops the rest. ' +
  `Items are numbered from 1. ${HOW_WRITES_WORK}`;

type Asked = { readonly tool: string; readonly args: JsonObject; readonly reason?: string };
type Find = (name: string, state?: GateState) => CallableTool | undefined;

const askedIn = (args: JsonObject): readonly Asked[] => args.items as readonly Asked[];

const naming = (at: number, { tool }: Asked, refusal: Refusal): Refusal =>
  new Refusal(
    refusal.status,
    refusal.code,
    `Item ${at + 1} (${tool}): ${refusal.message}`,
    refusal.retryAfterSeconds,
    refusal.choices,
  );

/** Models often give an item the gate's fields, since its tool's own schema has them. */
function parseItem(tool: CallableTool | undefined, item: Asked): Asked | Refusal {
  if (item.tool === PLAN_TOOL) return NESTED;
  if (tool?.tier === 'read') return NOT_A_WRITE;
  const { reason: own, idempotencyKey: _, ...sent } = item.args;
  const given = item.reason ?? own ?? undefined;
  const parsed = tool ? tool.parse({ ...sent, reason: given ?? 'As the plan says.' }) : sent;
  if (parsed instanceof Refusal) return parsed;
  const { reason = given, ...args } = parsed;
  return { tool: item.tool, args, ...(given !== undefined && { reason: reason as string }) };
}

async function previewItem(
  find: Find,
  asked: Asked,
  number: number,
  context: ToolContext,
): Promise<PlanItem | Refusal> {
  const state = context.state as GateState;
  const terms = find(asked.tool) ? undefined : state.ownTools.byName.get(asked.tool);
  const barred = terms && (isInScope(context.scope, terms) ? whyUnusable(terms) : OUT_OF_SCOPE);
  if (barred) return barred;
  const tool = find(asked.tool, state);
  if (tool?.tier !== 'write') return tool ? NOT_A_WRITE : NO_SUCH_TOOL;
  const item = terms ? parseItem(tool, asked) : asked;
  if (item instanceof Refusal) return item;
  const previewed = await runPreview(tool, item.args, context);
  if (previewed instanceof Refusal) return previewed;
  const proposal = toStored(previewed);
  const feeMicros = String(priceMicros(state.ledger.currency, tool.price));
  const { footprint } = previewed;
  const refusal = whyBlocked(state, proposal) ?? whyNoRoom(state.approvals.reverts, proposal);
  return refusal ?? { number, ...item, feeMicros, proposal, footprint };
}

async function preview(
  find: Find,
  args: JsonObject,
  context: ToolContext,
): Promise<Proposal | Refusal> {
  let isRefused = false;
  const previewOne = async (asked: Asked, at: number): Promise<PlanItem | Refusal | undefined> => {
    // The rest would only spend the platforms' quota.
    if (isRefused) return undefined;
    const item = await previewItem(find, asked, at + 1, context);
    if (!(item instanceof Refusal)) return item;
    isRefused = true;
    return naming(at, asked, item);
  };
  const inTurn = pLimit(PREVIEWS_AT_ONCE);
  const previewed = await Promise.all(askedIn(args).map((one, at) => inTurn(previewOne, one, at)));
  const items =
    previewed.find((item) => item instanceof Refusal) ?? inRunningOrder(previewed as PlanItem[]);
  if (items instanceof Refusal) return items;
  const proposal = { ...bundle(items), basis: null };
  const bytes = Buffer.byteLength(JSON.stringify([args, proposal]));
  return bytes > MAX_PLAN_KILOBYTES * 1024 ? TOO_LARGE : proposal;
}

/** It has no `execute`, and no place on the whitelist: only its items are ever sent. */
export function planTool(find: Find): CallableWriteTool {
  const kind = {
    name: PLAN_TOOL,
    tier: 'write',
    access: 'write',
    price: 'write',
    title: 'Propose a plan',
  } as const;
  const outer = callable<WriteArgs>(kind, TAKEN, DESCRIPTION);
  return {
    ...kind,
    listing: callable(kind, LISTED, DESCRIPTION).listing,
    fixedArgs: [],
    parse(sent) {
      const args = outer.parse(sent);
      if (args instanceof Refusal) return args;
      const items: Asked[] = [];
      // A tenant's own tools are known only with its state, so the preview checks those.
      for (const [at, asked] of askedIn(args).entries()) {
        const item = parseItem(find(asked.tool), asked);
        if (item instanceof Refusal) return naming(at, asked, item);
        items.push(item);
      }
      return { ...args, items };
    },
    partsOf: (args) =>
      askedIn(args).map(({ tool, args: itemArgs }) => {
        const price: PriceClass = find(tool)?.price ?? 'write';
        return { tool, args: itemArgs, price };
      }),
    preview: (args, context) => preview(find, args, context),
  };
}
