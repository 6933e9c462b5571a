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

/** The forms that a value may take. A nullable field has two. */
function formsOf(schema: JsonSchema): JsonSchema[] {
  const { anyOf, type } = schema;
  if (anyOf) return anyOf.flatMap(formsOf);
  return Array.isArray(type) ? type.map((each) => ({ ...schema, type: each })) : [schema];
}

const allowsNull = (schema: JsonSchema): boolean =>
  formsOf(schema).some(({ type }) => type === 'null');

function repairAs(value: unknown, { type, properties, items }: JsonSchema): unknown {
  // An unsafe integer has already lost digits, so it must not become an id.
  if (type === 'string') return Number.isSafeInteger(value) ? String(value) : value;
  const parsed = typeof value === 'string' && type !== undefined ? fromText(value) : value;
  if (Array.isArray(parsed) && isRecord(items)) {
    return parsed.map((item) => repairArguments(item, items));
  }
  if (!isRecord(parsed) || !properties) return parsed;
  const fields = Object.entries(parsed).flatMap(([name, item]): [string, unknown][] => {
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!isRecord(property)) return [[name, item]];
    const repaired = repairArguments(item, property);
    return repaired === null && !allowsNull(property) ? [] : [[name, repaired]];
  });
  return Object.fromEntries(fields);
}

/**
 * Undoes what MCP clients do to arguments: other types sent as JSON text, ids sent as numbers, and
 * null sent for "not set". Anything else is left for validation to refuse.
 */
export function repairArguments(value: unknown, schema: JsonSchema): unknown {
  if (typeof schema.type === 'string') return repairAs(value, schema);
  const [only, another] = formsOf(schema).filter(({ type }) => type !== 'null');
  // Where several types would do, there is no telling which was meant.
  return only && !another ? repairAs(value, only) : value;
}
