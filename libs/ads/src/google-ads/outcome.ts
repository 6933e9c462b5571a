import { z } from 'zod';
import type { Change } from '../port/change.js';
import type { Sent } from '../port/platform.js';
import type { Answer } from '../transport/http-transport.js';
import {
  COLLISION,
  describeAnswer,
  type GoogleError,
  readError,
  requestIdOf,
  statusSchema,
} from './errors.js';

const resultSchema = z.object({ resourceName: z.string().min(1) });
const singleSchema = z.object({ results: z.tuple([resultSchema], resultSchema) });
const rowsSchema = z.object({
  mutateOperationResponses: z
    .array(
      z.object({
        adGroupResult: resultSchema.partial().optional(),
        adGroupCriterionResult: resultSchema.partial().optional(),
      }),
    )
    .default([]),
  partialFailureError: statusSchema.default([]),
});

const notApplied = ({ code }: GoogleError, cause: string): Sent =>
  code === COLLISION
    ? { outcome: 'retry', message: `Google Ads turned the write away for now (${cause}).` }
    : { outcome: 'failed', message: `Google Ads refused the write (${cause}).`, details: { code } };

/** Google has no idempotency key, so whatever is not proven either way is `unknown`. */
function unconfirmed(answer: Answer): Sent {
  const error = readError(answer);
  const cause = describeAnswer(answer);
  if (error && answer.status >= 400 && answer.status < 499) return notApplied(error, cause);
  return { outcome: 'unknown', message: `Google Ads did not confirm the write (${cause}).` };
}

export function outcomeOfOne(answer: Answer, { kind }: Change): Sent {
  const reply = answer.status === 200 ? singleSchema.safeParse(answer.body).data : undefined;
  if (!reply) return unconfirmed(answer);
  const createdAdId = kind === 'ad' ? reply.results[0].resourceName.split('~')[1] : undefined;
  return {
    outcome: 'applied',
    landed: { requestId: requestIdOf(answer), ...(createdAdId && { createdAdId }) },
  };
}

/** With `partialFailure`, refused rows come in a 200. Each row needs a result or an error. */
export function outcomeOfRows(answer: Answer, rowCount: number): Sent {
  const reply = answer.status === 200 ? rowsSchema.safeParse(answer.body).data : undefined;
  if (!reply) return unconfirmed(answer);
  const errors = new Map(reply.partialFailureError.map((error) => [error.operationIndex, error]));
  const failed: { index: number; error: GoogleError }[] = [];
  for (let index = 0; index < rowCount; index++) {
    const slot = reply.mutateOperationResponses[index];
    if ((slot?.adGroupResult ?? slot?.adGroupCriterionResult)?.resourceName) continue;
    const error = errors.get(index);
    if (!error) return unconfirmed(answer);
    failed.push({ index, error });
  }
  const [first] = failed;
  if (first && failed.length === rowCount) {
    const { index, error } = failed.find((row) => row.error.code === COLLISION) ?? first;
    return notApplied(error, `no row was applied; bids.${index}: ${error.text}`);
  }
  const failedRows = failed.map(({ index, error }) => ({ index, message: error.text }));
  return {
    outcome: 'applied',
    landed: { requestId: requestIdOf(answer), ...(first && { failedRows }) },
  };
}
