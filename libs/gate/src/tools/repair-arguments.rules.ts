import type { z } from 'zod';
import { isRecord } from '#libs/kernel';

type JsonSchema = z.core.JSONSchema.JSONSchema;

function fromText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Undoes what MCP clients do to arguments: other types sent as JSON text, ids sent as numbers, and
 * null sent for "not set". Anything else is left for validation to refuse.
 */
export function repairArguments(value: unknown, schema: JsonSchema): unknown {
  const { type, properties, items } = schema;
  // An unsafe integer has already lost digits, so it must not become an id.
  if (type === 'string') return Number.isSafeInteger(value) ? String(value) : value;
  const parsed = typeof value === 'string' && type !== undefined ? fromText(value) : value;
  if (Array.isArray(parsed) && isRecord(items)) {
    return parsed.map((item) => repairArguments(item, items));
  }
  if (!isRecord(parsed) || !properties) return parsed;
  const repaired = Object.entries(parsed).flatMap(([name, item]): [string, unknown][] => {
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!isRecord(property)) return [[name, item]];
    return item === null ? [] : [[name, repairArguments(item, property)]];
  });
  return Object.fromEntries(repaired);
}
