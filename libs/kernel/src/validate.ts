import type { z } from 'zod';
import { invalidInput, type Refusal } from './refusal.js';
import { findUnstorable } from './text.js';

// Over any schema's own limit. Zod reports on every item, even of a list that it finds too long.
const MAX_LIST_ITEMS = 5_000;
const MAX_PROBLEMS_SHOWN = 10;
const MAX_PROBLEM_LENGTH = 300;

const requiredMessage = (issue: z.core.$ZodRawIssue): string | undefined =>
  issue.input === undefined ? 'is required' : undefined;

function describe(path: readonly PropertyKey[], message: string): string {
  const problem = path.length > 0 ? `${path.join('.')}: ${message}` : message;
  return problem.slice(0, MAX_PROBLEM_LENGTH).toWellFormed();
}

/** The one way in for outside input. A refusal names each field that is wrong. */
export function validate<Output>(
  schema: z.ZodType<Output>,
  input: unknown,
  path: readonly string[] = [],
): Output | Refusal {
  const unstorable = findUnstorable(input, path, MAX_LIST_ITEMS);
  if (unstorable) return invalidInput(unstorable);
  const parsed = schema.safeParse(input, { error: requiredMessage });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map((issue) => describe([...path, ...issue.path], issue.message));
  if (issues.length > problems.length) problems.push(`and ${issues.length - problems.length} more`);
  return invalidInput(problems.join('; '));
}
