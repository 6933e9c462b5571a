import { MAX_REPLY_NESTING, Refusal } from '#libs/kernel';
import { DEFAULT_MAX_BYTES, OutboundError } from '#libs/outbound';

/** What a failure says about a write: it may have run, it did not and may later, or it never will. */
type Effect = 'unknown' | 'retry' | 'failed';

/** Never a 401, which would tell an agent that its own key had failed. */
export class UpstreamFailure extends Refusal {
  constructor(
    code: string,
    message: string,
    readonly effect: Effect,
    retryAfterSeconds?: number,
    status = 502,
  ) {
    super(status, code, message, retryAfterSeconds);
  }
}

export const MALFORMED = new UpstreamFailure(
  'upstream_malformed',
  "The upstream's answer is not MCP. Its URL must be that of a Streamable HTTP endpoint.",
  'unknown',
);

export const TOO_DEEP = new UpstreamFailure(
  'upstream_too_large',
  `The upstream's answer is nested more than ${MAX_REPLY_NESTING} levels deep.`,
  'unknown',
);

export function failureOfStatus(status: number, retryAfter?: unknown): UpstreamFailure {
  if (status === 401 || status === 403) {
    const message = `The upstream refused its credentials (HTTP ${status}). An admin must replace them.`;
    return new UpstreamFailure('upstream_unauthorized', message, 'failed');
  }
  if (status === 429) {
    const seconds = Math.min(Math.max(Math.ceil(Number(retryAfter)) || 1, 1), 3_600);
    const message = 'The upstream is taking no more calls for now. Try again later.';
    return new UpstreamFailure('upstream_busy', message, 'retry', seconds, 429);
  }
  const wasTurnedAway = status >= 400 && status < 500 && status !== 408 && status !== 499;
  const message = `The upstream answered with HTTP ${status}.`;
  return new UpstreamFailure('upstream_failed', message, wasTurnedAway ? 'failed' : 'unknown');
}

// Bad request, method or parameters, and the protocol's header, capability and version errors.
const REFUSED_BEFORE_RUNNING = new Set([-32_600, -32_601, -32_602, -32_020, -32_021, -32_022]);

export const failureOfRpc = ({
  code,
  message,
}: {
  code: number;
  message: string;
}): UpstreamFailure =>
  new UpstreamFailure(
    'upstream_failed',
    `The upstream answered with error ${code}: ${message.slice(0, 500).toWellFormed()}`,
    REFUSED_BEFORE_RUNNING.has(code) ? 'failed' : 'unknown',
  );

export function failureOfError(error: unknown): UpstreamFailure {
  if (!(error instanceof OutboundError)) return MALFORMED;
  const message = `The upstream could not be used. ${error.message}`;
  if (error.code === 'address_refused') {
    return new UpstreamFailure('address_refused', message, 'failed', undefined, 422);
  }
  if (error.code === 'too_large') {
    const advice = `The upstream's answer is over ${DEFAULT_MAX_BYTES / 2 ** 20} MiB. Ask for less.`;
    return new UpstreamFailure('upstream_too_large', advice, 'unknown');
  }
  const effect = error.mayHaveArrived ? 'unknown' : 'retry';
  return new UpstreamFailure('upstream_unavailable', message, effect);
}
