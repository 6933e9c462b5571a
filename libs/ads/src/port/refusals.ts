import { Refusal, SECOND_MS } from '#libs/kernel';

const toSeconds = (ms: number): number => Math.max(1, Math.ceil(ms / SECOND_MS));

export const notSupported = (message: string): Refusal =>
  new Refusal(422, 'change_not_supported', message);

export const strategyChanged = (strategy: string): Refusal =>
  notSupported(
    `The strategy has changed (${strategy}), and the amount would now mean something else.`,
  );

/** What can go wrong with any platform, in one wording. 429 and 5xx mean that it may work later. */
export class PlatformRefusals {
  constructor(private readonly title: string) {}

  unavailable(cause: string): Refusal {
    const message = `${this.title} is not answering (${cause}). Try again in a minute.`;
    return new Refusal(503, 'platform_unavailable', message);
  }

  unreadable(cause: string): Refusal {
    const message =
      `${this.title} sent a reply that cannot be read (${cause}). Try again, and if it lasts ask ` +
      "the server's operator to run countersign check-connection.";
    return new Refusal(502, 'platform_reply_unreadable', message);
  }

  tooLarge(cause: string): Refusal {
    const message = `${this.title} sent too much (${cause}). Ask for fewer days or campaigns.`;
    return new Refusal(422, 'platform_reply_too_large', message);
  }

  rateLimited(cause: string, waitMs: number): Refusal {
    const seconds = toSeconds(waitMs);
    const message = `${this.title} is limiting requests (${cause}). Try again in ${seconds} s.`;
    return new Refusal(429, 'platform_rate_limited', message, seconds);
  }

  reportNotReady(waitMs: number): Refusal {
    const seconds = toSeconds(waitMs);
    const message = `The ${this.title} report is not ready. Ask again in ${seconds} seconds; this call was free.`;
    return new Refusal(429, 'report_not_ready', message, seconds);
  }

  /** Only for a grant that is dead for good, never for an outage. */
  reconnectNeeded(cause: string): Refusal {
    const message = `${this.title} does not accept these credentials (${cause}). A person must connect the account again.`;
    return new Refusal(409, 'reconnect_needed', message);
  }

  accessDenied(cause: string): Refusal {
    const message = `${this.title} denied access (${cause}). A person must check the account's status and the connected user's rights.`;
    return new Refusal(409, 'platform_access_denied', message);
  }

  refused(cause: string): Refusal {
    return new Refusal(422, 'platform_refused', `${this.title} refuses this (${cause}).`);
  }
}
