import { z } from 'zod';
import { Failure, invalid } from './failure.js';
import { parseBody } from './parse-body.js';
import { type CheckedUpdate, setStatus, UPDATERS } from './updates.js';
import type { Customer } from './world.js';

const int64Schema = z.union([z.string().regex(/^-?\d{1,19}$/), z.int().transform(String)]);

const operationSchema = z.strictObject({
  update: z
    .strictObject({
      resourceName: z.string().default(''),
      status: z.string().optional(),
      amountMicros: int64Schema.optional(),
      totalAmountMicros: int64Schema.optional(),
      cpcBidMicros: int64Schema.optional(),
    })
    .optional(),
  updateMask: z.string().optional(),
  remove: z.string().optional(),
});

const requestSchema = z.strictObject({
  operations: z.array(operationSchema).default([]),
  validateOnly: z.boolean().default(false),
  partialFailure: z.literal(false, 'The sandbox does not emulate partial failure').optional(),
});

type Collection = keyof typeof UPDATERS;
type CheckedOperation = CheckedUpdate & { readonly resourceName: string };

interface CheckedMutate {
  readonly validateOnly: boolean;
  readonly operations: readonly CheckedOperation[];
}

export const isCollection = (name: string): name is Collection => Object.hasOwn(UPDATERS, name);

function checkOperation(
  customer: Customer,
  collection: Collection,
  { update, updateMask, remove }: z.infer<typeof operationSchema>,
): CheckedOperation {
  if (remove !== undefined) {
    if (updateMask) {
      throw invalid('fieldMaskError', 'FIELD_MASK_NOT_ALLOWED', 'A remove takes no field mask.');
    }
    if (collection !== 'campaigns') throw new Failure(400, 'The sandbox removes only campaigns.');
    return { ...setStatus(customer, remove, 'REMOVED'), resourceName: remove };
  }
  if (!update) throw invalid('requestError', 'OPERATION_REQUIRED', 'The operation is empty.');
  if (!updateMask) {
    throw invalid('fieldMaskError', 'FIELD_MASK_MISSING', 'An update needs a field mask.');
  }
  const { resourceName, ...fields } = update;
  const value = new Map(Object.entries(fields)).get(updateMask);
  const checked = UPDATERS[collection](customer, { name: resourceName, field: updateMask, value });
  return { ...checked, resourceName };
}

/** Checks every operation and applies none, since a request is one transaction. */
export function checkMutate(
  customer: Customer,
  collection: Collection,
  body: unknown,
): CheckedMutate {
  const { operations, validateOnly } = parseBody(requestSchema, body);
  if (operations.length === 0) {
    throw invalid('requestError', 'REQUIRED_FIELD_MISSING', 'There are no operations.');
  }
  const seen = new Set<string>();
  const checkAt = (operation: z.infer<typeof operationSchema>, index: number): CheckedOperation => {
    try {
      const checked = checkOperation(customer, collection, operation);
      if (seen.has(checked.resourceName)) {
        throw invalid(
          'mutateError',
          'ID_EXISTS_IN_MULTIPLE_MUTATES',
          'A resource is changed twice.',
        );
      }
      seen.add(checked.resourceName);
      return checked;
    } catch (error) {
      if (!(error instanceof Failure) || !error.adsError) throw error;
      const location = { fieldPathElements: [{ fieldName: 'operations', index }] };
      throw new Failure(error.status, error.message, { ...error.adsError, location });
    }
  };
  return { validateOnly, operations: operations.map(checkAt) };
}
