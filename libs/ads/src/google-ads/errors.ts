import { z } from 'zod';
import { Refusal, SECOND_MS } from '#libs/kernel';
import { PlatformRefusals } from '../port/refusals.js';
import type { Answer } from '../transport/http-transport.js';
import type { Trouble } from '../transport/platform-wire.js';

const MAX_MESSAGE_LENGTH = 500;
const USUAL_WAIT_MS = 30 * SECOND_MS;
/** They come as a 401, yet the token is sound and a new one would not help. */
const USER_PROBLEMS = ['NOT_ADS_USER', 'CUSTOMER_NOT_FOUND', 'TWO_STEP_VERIFICATION_NOT_ENROLLED'];
export const COLLISION = 'CONCURRENT_MODIFICATION';

const ADVICE: Readonly<Record<string, string>> = {
  EU_POLITICAL_ADVERTISING_DECLARATION_REQUIRED:
    'A person must declare in Google Ads, for every campaign, whether it has EU political ads.',
  RESOURCE_LIMIT: 'A group may have 3 enabled responsive search ads: pause one first.',
  CLOUD_PROJECT_NOT_APPROVED_FOR_PRODUCTION:
    "The OAuth client's Cloud project must apply for access to real accounts.",
};

export const refusals = new PlatformRefusals('Google Ads');

const adsErrorSchema = z.object({
  errorCode: z.record(z.string(), z.string()),
  message: z.string().default(''),
  location: z
    .object({ fieldPathElements: z.array(z.object({ index: z.number().optional() })).default([]) })
    .optional(),
  details: z
    .object({
      quotaErrorDetails: z
        .object({ rateScope: z.string().optional(), retryDelay: z.string().optional() })
        .optional(),
      policyFindingDetails: z
        .object({ policyTopicEntries: z.array(z.object({ topic: z.string() })).default([]) })
        .optional(),
    })
    .optional(),
});

const adsFailureSchema = z.object({
  '@type': z.string().endsWith('GoogleAdsFailure'),
  errors: z.array(adsErrorSchema),
});

export interface GoogleError {
  readonly code: string;
  /** The code, Google's message and what would help. */
  readonly text: string;
  /** Which operation of a mutate was refused. */
  readonly operationIndex?: number;
  readonly quota?: { readonly rateScope?: string; readonly retryDelay?: string };
}

const textOf = (code: string, message: string): string =>
  [`${code}:`, message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed(), ADVICE[code]]
    .filter(Boolean)
    .join(' ');

function toError(error: z.infer<typeof adsErrorSchema>): GoogleError {
  const { errorCode, message, location, details } = error;
  const [code = 'UNKNOWN'] = Object.values(errorCode);
  const topics = details?.policyFindingDetails?.policyTopicEntries.map(({ topic }) => topic);
  return {
    code,
    text: textOf(code, topics?.length ? `${message} Policies: ${topics.join(', ')}.` : message),
    operationIndex: location?.fieldPathElements[0]?.index,
    quota: details?.quotaErrorDetails,
  };
}

/** A `google.rpc.Status`, as its errors. One from Google's front end has no GoogleAdsFailure. */
export const statusSchema = z
  .object({
    status: z.string().default('UNKNOWN'),
    message: z.string().default(''),
    details: z.array(z.unknown()).default([]),
  })
  .transform(({ status, message, details }): GoogleError[] => {
    const errors = details.flatMap((each) => adsFailureSchema.safeParse(each).data?.errors ?? []);
    return errors.length > 0
      ? errors.map(toError)
      : [{ code: status, text: textOf(status, message) }];
  });

const errorBodySchema = z.object({ error: statusSchema });

/** Undefined where the body is not Google's, such as a proxy's error page. */
export const readError = ({ body }: Answer): GoogleError | undefined =>
  errorBodySchema.safeParse(body).data?.error[0];

export const requestIdOf = ({ headers }: Answer): string | undefined =>
  headers['request-id']?.toString();

/** Google's support asks for the request id. */
export function describeAnswer(answer: Answer): string {
  const what = readError(answer)?.text ?? `HTTP ${answer.status}`;
  const requestId = requestIdOf(answer);
  return requestId ? `${what} [request ${requestId}]` : what;
}

export function troubleOf(
  answer: Answer,
  scopes: { readonly account: string; readonly project: string },
): Trouble | undefined {
  const { status } = answer;
  if (status === 200) return undefined;
  const error = readError(answer);
  if (status === 429) {
    const delaySeconds = Number.parseFloat(error?.quota?.retryDelay ?? '');
    return {
      kind: 'throttled',
      scope: error?.quota?.rateScope === 'DEVELOPER' ? scopes.project : scopes.account,
      waitMs: delaySeconds >= 0 ? Math.ceil(delaySeconds * SECOND_MS) : USUAL_WAIT_MS,
      // The code alone, since other tenants of the project may be told.
      cause: error?.code,
    };
  }
  if (status === 401 && !USER_PROBLEMS.includes(error?.code ?? '')) return { kind: 'token' };
  return status >= 499 || error?.code === COLLISION ? { kind: 'passing' } : undefined;
}

/** Why a read or a rehearsal failed, once trying again has not helped. */
export function refusalFor(answer: Answer): Refusal {
  const { status } = answer;
  const error = readError(answer);
  const cause = describeAnswer(answer);
  if (status >= 499 || error?.code === COLLISION) return refusals.unavailable(cause);
  if (!error) return refusals.unreadable(cause);
  if (error.code === 'UNSUPPORTED_VERSION') {
    return new Refusal(
      502,
      'platform_version_retired',
      `Google has retired the API version that this server uses (${cause}). Ask the server's ` +
        'operator to raise GOOGLE_ADS_API_VERSION.',
    );
  }
  if (status === 403 || USER_PROBLEMS.includes(error.code)) return refusals.accessDenied(cause);
  return status === 401 ? refusals.reconnectNeeded(cause) : refusals.refused(cause);
}
