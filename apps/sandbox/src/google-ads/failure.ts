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

  /** The same failure, placed at one operation of a mutate. */
  at(fieldName: string, index: number): Failure {
    const location = { fieldPathElements: [{ fieldName, index }] };
    return new Failure(this.status, this.message, this.adsError && { ...this.adsError, location });
  }

  toBody(version: string, requestId: string): object {
    const { status: code, message, adsError } = this;
    const status = STATUS_NAMES[code];
    if (!adsError) return { error: { code, message, status } };
    const failure = { ...adsFailure(version, [this]), requestId };
    return { error: { code, message: SUMMARIES[code], status, details: [failure] } };
  }
}

export const adsFailure = (version: string, failures: readonly Failure[]): object => ({
  '@type': `type.googleapis.com/google.ads.googleads.${version}.errors.GoogleAdsFailure`,
  errors: failures.map(({ adsError, message }) => ({ ...adsError, message })),
});

export const invalid = (family: string, code: string, message: string, details?: object): Failure =>
  new Failure(400, message, { errorCode: { [family]: code }, details });
