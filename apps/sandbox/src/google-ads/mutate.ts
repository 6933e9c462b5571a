import { z } from 'zod';
import { adsFailure, Failure, invalid } from './failure.js';
import {
  type CheckedOperation,
  type Collection,
  COLLECTIONS,
  type Operation,
  operationChecker,
  operationSchema,
} from './operations.js';
import { parseBody } from './parse-body.js';
import type { Customer } from './world.js';

const MAX_OPERATIONS = 10_000;
const INVALID_ARGUMENT = 3;

const flags = {
  validateOnly: z.boolean().default(false),
  partialFailure: z.boolean().default(false),
};
const oneKindSchema = z.strictObject({
  ...flags,
  operations: z.array(operationSchema).default([]),
});
const mixedSchema = z.strictObject({
  ...flags,
  mutateOperations: z
    .array(
      z.union([
        z.strictObject({ adGroupOperation: operationSchema }),
        z.strictObject({ adGroupCriterionOperation: operationSchema }),
      ]),
    )
    .default([]),
});

/** A request in either form: a collection's own, or `googleAds:mutate`, which mixes kinds. */
interface Request {
  readonly validateOnly: boolean;
  readonly partialFailure: boolean;
  readonly listName: string;
  readonly resultsName: string;
  readonly items: readonly {
    readonly collection: Collection;
    readonly operation: Operation;
    /** What its result is wrapped in. */
    readonly resultName?: string;
  }[];
}

interface CheckedMutate {
  readonly validateOnly: boolean;
  /** Those that passed. */
  readonly operations: readonly CheckedOperation[];
  readonly answer: object;
}

function readRequest(call: string, body: unknown): Request {
  if (call === 'googleAds:mutate') {
    const { mutateOperations, ...rest } = parseBody(mixedSchema, body);
    const items = mutateOperations.map((each): Request['items'][number] =>
      'adGroupOperation' in each
        ? { collection: 'adGroups', operation: each.adGroupOperation, resultName: 'adGroupResult' }
        : {
            collection: 'adGroupCriteria',
            operation: each.adGroupCriterionOperation,
            resultName: 'adGroupCriterionResult',
          },
    );
    return {
      ...rest,
      items,
      listName: 'mutate_operations',
      resultsName: 'mutateOperationResponses',
    };
  }
  const collection = COLLECTIONS.find((name) => call === `${name}:mutate`);
  if (!collection) throw new Failure(404, `The sandbox does not serve ${call}.`);
  const { operations, ...rest } = parseBody(oneKindSchema, body);
  const items = operations.map((operation) => ({ collection, operation }));
  return { ...rest, items, listName: 'operations', resultsName: 'results' };
}

/** Checks every operation and applies none. Without `partialFailure` a request is one transaction. */
export function checkMutate(
  customer: Customer,
  version: string,
  call: string,
  body: unknown,
): CheckedMutate {
  const { items, validateOnly, partialFailure, listName, resultsName } = readRequest(call, body);
  if (items.length === 0) {
    throw invalid('requestError', 'REQUIRED_FIELD_MISSING', 'There are no operations.');
  }
  if (items.length > MAX_OPERATIONS) {
    throw invalid('requestError', 'TOO_MANY_MUTATE_OPERATIONS', 'There are too many operations.');
  }
  const check = operationChecker(customer);
  const passed = new Map<string, CheckedOperation>();
  const failures: Failure[] = [];
  const results = items.map(({ collection, operation, resultName }, index) => {
    try {
      const checked = check(collection, operation);
      const { resourceName } = checked;
      if (passed.has(resourceName)) {
        throw invalid(
          'mutateError',
          'ID_EXISTS_IN_MULTIPLE_MUTATES',
          'A resource is changed twice.',
        );
      }
      passed.set(resourceName, checked);
      return resultName ? { [resultName]: { resourceName } } : { resourceName };
    } catch (error) {
      if (!(error instanceof Failure) || !error.adsError) throw error;
      if (!partialFailure) throw error.at(listName, index);
      failures.push(error.at(listName, index));
      return {};
    }
  });
  const [first] = failures;
  const partialFailureError = first && {
    code: INVALID_ARGUMENT,
    message: first.message,
    details: [adsFailure(version, failures)],
  };
  const answer = { partialFailureError, [resultsName]: validateOnly ? undefined : results };
  return { validateOnly, operations: [...passed.values()], answer };
}
