import { z } from 'zod';
import { type JsonObject, Refusal, validate } from '#libs/kernel';
import { repairArguments } from './repair-arguments.rules.js';
import type { ReadTool, Tool, WriteTool } from './tool.js';

export const WRITE_FIELDS = {
  reason: z
    .string()
    .trim()
    .min(5, 'must say why, in at least 5 characters')
    .max(2_000)
    .describe('Why this change is right, with the figures behind it. A person will read it.'),
  idempotencyKey: z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe('Send the same one again to get the same approval, for a day.'),
};

export const HOW_WRITES_WORK =
  'It changes nothing by itself: it returns an approval, which usually waits for a person. ' +
  'Once that is approved, the server makes the change. Follow it with get_approval.';

export type WriteArgs = JsonObject & { readonly reason: string; readonly idempotencyKey?: string };

/** A tool as MCP and REST list it. */
export interface ToolListing {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly inputSchema: { readonly type: 'object' } & Record<string, unknown>;
  readonly outputSchema?: Record<string, unknown>;
  readonly annotations: Record<
    `${'readOnly' | 'destructive' | 'idempotent' | 'openWorld'}Hint`,
    boolean
  >;
}

interface Callable<Args> {
  readonly listing: ToolListing;
  /** Set for a tenant's own tool: the terms that this was made from. */
  readonly termsRevision?: number;
  parse(input: unknown): Args | Refusal;
}

type Listed = 'input' | 'title' | 'description';

export type CallableWriteTool = Omit<WriteTool, 'execute' | 'verify' | Listed> &
  Callable<WriteArgs> & {
    /** Set for a plan: the writes that it bundles. */
    partsOf?(args: JsonObject): { tool: string; args: JsonObject; price: Tool['price'] }[];
  };
export type CallableReadTool = Omit<ReadTool, Listed> &
  Callable<JsonObject> & {
    /** Set if the read has rules. A call that they do not allow goes through approval as this. */
    readonly asking?: CallableWriteTool;
  };
export type CallableTool = CallableReadTool | CallableWriteTool;

export function callable<Args>(
  tool: Pick<Tool, 'name' | 'title' | 'tier' | 'access' | 'price' | 'hints'>,
  input: z.ZodType,
  description: string,
): Callable<Args> {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(input, { io: 'input', reused: 'inline' });
  const annotations = {
    readOnlyHint: tool.access === 'read',
    destructiveHint: tool.tier === 'write',
    // A repeated write returns the first one's approval.
    idempotentHint: true,
    openWorldHint: tool.price !== 'free',
    ...tool.hints,
  };
  const { name, title } = tool;
  return {
    listing: {
      name,
      title,
      description,
      inputSchema: { ...inputSchema, type: 'object' },
      annotations,
    },
    parse(sent) {
      const schema = input as z.ZodType<Args>;
      const args = validate(schema, sent ?? {});
      // Most calls need no repair, and one that is valid has nothing that a repair would change.
      return args instanceof Refusal
        ? validate(schema, repairArguments(sent ?? {}, inputSchema))
        : args;
    },
  };
}

export function toCallable(tool: Tool): CallableTool {
  if (tool.tier === 'read') return { ...tool, ...callable(tool, tool.input, tool.description) };
  // What calls see of a write tool has no way to send.
  const { execute: _execute, verify: _verify, ...harmless } = tool;
  const description = `${tool.description} ${HOW_WRITES_WORK}`;
  return {
    ...harmless,
    ...callable<WriteArgs>(tool, tool.input.safeExtend(WRITE_FIELDS), description),
  };
}
