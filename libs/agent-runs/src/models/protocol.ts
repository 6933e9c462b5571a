import type { z } from 'zod';
import { isRecord, parseJson } from '#libs/kernel';
import type { ModelCall, ModelReply, ModelRequest } from './model.js';

/** Some servers do not count tokens. */
export type WireReply = Omit<ModelReply, 'inputTokens' | 'outputTokens'> & {
  readonly inputTokens?: number;
  readonly outputTokens?: number;
};

/** One provider's wire format. */
export interface Protocol {
  /** Where to post, given a base URL as people copy it from a provider's page. */
  address(baseUrl: string): string;
  headers(apiKey: string | undefined): Record<string, string>;
  body(request: ModelRequest, model: string, baseUrl: string): object;
  readonly replySchema: z.ZodType<WireReply>;
}

/** Servers refuse a history that holds malformed arguments, even their own. */
export function echoedArgs({ argsText }: ModelCall): object {
  const args = parseJson(argsText);
  return isRecord(args) ? args : {};
}

/** One tool with these at the top would fail the whole request. The gate still checks them. */
export function plainSchema(schema: Readonly<Record<string, unknown>>): object {
  const { oneOf: _one, anyOf: _any, allOf: _all, not: _not, ...rest } = schema;
  return { properties: {}, ...rest };
}
