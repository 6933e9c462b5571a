const STATUS_NAMES = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
} as const;

const SUMMARIES = {
  400: 'Request contains an invalid argument.',
  401: 'Request had invalid authentication credentials.',
  403: 'The caller does not have permission',
  404: 'Requested entity was not found.',
  429: 'Resource has been exhausted (e.g. check quota).',
} as const;

interface AdsError {
  /** One key: the error's family. */
  readonly errorCode: Readonly<Record<string, string>>;
  readonly location?: object;
  readonly details?: object;
}

/** Without an `adsError` it stands for Google's front end, which sends no GoogleAdsFailure. */
export class Failure extends Error {
  constructor(
    readonly status: keyof typeof STATUS_NAMES,
    message: string,
    readonly adsError?: AdsError,
  ) {
    super(message);
  }

  toBody(version: string, requestId: string): object {
    const { status: code, message, adsError } = this;
    const status = STATUS_NAMES[code];
    if (!adsError) return { error: { code, message, status } };
    const failure = {
      '@type': `type.googleapis.com/google.ads.googleads.${version}.errors.GoogleAdsFailure`,
      errors: [{ ...adsError, message }],
      requestId,
    };
    return { error: { code, message: SUMMARIES[code], status, details: [failure] } };
  }
}

export const invalid = (family: string, code: string, message: string): Failure =>
  new Failure(400, message, { errorCode: { [family]: code } });
