import { RefusalError } from '#libs/kernel';
import type { AdChange } from '../port/change.js';
import { refusals } from './errors.js';

const LIMITS = [
  { field: 'headlines', fewest: 3, most: 15, longest: 30 },
  { field: 'descriptions', fewest: 2, most: 4, longest: 90 },
] as const;

// Such as {KeyWord:Tea}. Only Google knows how long it counts as.
const INSERTION = /\{[^}]*\}/g;

function* problemsOf(ad: AdChange): Generator<string> {
  for (const { field, fewest, most, longest } of LIMITS) {
    const texts = ad[field];
    if (texts.length < fewest || texts.length > most) {
      yield `${field}: a responsive search ad takes ${fewest} to ${most}, not ${texts.length}`;
    }
    for (const [index, text] of texts.entries()) {
      const { length } = Array.from(text.replace(INSERTION, ''));
      if (length > longest) {
        yield `${field}.${index}: ${length} characters, and the limit is ${longest}`;
      }
      const first = texts.indexOf(text);
      if (first < index) yield `${field}.${index}: the same text as ${field}.${first}`;
    }
  }
}

/** Names every fault at once, with its limit, which Google's own errors do not. */
export function checkAdLimits(ad: AdChange): void {
  const problems = [...problemsOf(ad)];
  if (problems.length > 0) throw new RefusalError(refusals.refused(problems.join('; ')));
}
