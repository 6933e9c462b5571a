/** A reply other than success. VK's bodies have four shapes, one for each function below. */
export class Failure extends Error {
  constructor(
    readonly status: number,
    readonly body: object,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(`HTTP ${status}`);
  }
}

export const failure = (status: number, code: string, message: string): Failure =>
  new Failure(status, { error: { code, message } });

/** `path` may lead into sub-objects, as in `urls.primary`. */
export function invalidField(path: string, code: string, message: string): Failure {
  const error = path.split('.').reduceRight<object>(
    (inner, name) => ({
      code: 'validation_failed',
      message: 'Validation failed',
      fields: { [name]: inner },
    }),
    { code, message },
  );
  return new Failure(400, { error });
}

export const unauthorized = (code: string, message: string): Failure =>
  new Failure(
    401,
    { code, message },
    { 'www-authenticate': `Bearer realm="api", error="${code}", error_description="${message}"` },
  );

export const oauthFailure = (status: number, error: string, description: string): Failure =>
  new Failure(status, { error, error_description: description });

export const notFound = (): Failure => failure(404, 'not_found', 'Resource not found');
