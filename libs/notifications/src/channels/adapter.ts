import type { ClientLimit, WithAccess } from '#libs/identity';
import { type JsonObject, SECOND_MS } from '#libs/kernel';
import { OutboundError } from '#libs/outbound';
import type { Message } from '../messages/message.js';

export const SEND_TIMEOUT_MS = 10 * SECOND_MS;

/** A channel's row, with its settings opened. */
export interface Destination<Settings = unknown> {
  readonly id: string;
  readonly tenantId: string;
  readonly settings: Settings;
}

export interface Prepared<Settings> {
  /** Sealed, and never shown again. */
  readonly settings: Settings;
  /** Says where it leads, to every member. */
  readonly target: string;
  readonly bot?: string;
  readonly isPolled?: boolean;
  /** Shown once, to the member who added it. */
  readonly secret?: string;
}

/** What a program receives. */
export interface Envelope {
  readonly id: string;
  readonly type: string;
  readonly timestamp: string;
  readonly tenantId: string;
  readonly sequence: number;
  readonly data: JsonObject;
}

interface Posted {
  /** Names the message, if it can be edited. */
  readonly ref?: string;
  /** For the delivery log. */
  readonly detail?: string;
}

/** Its message goes into the delivery log, so it must hold no secret. */
export class ChannelError extends Error {
  constructor(
    message: string,
    /** `isFinal` says that this very message is refused, so another try cannot help. */
    readonly advice: { readonly isFinal?: boolean; readonly retryAfterSeconds?: number } = {},
  ) {
    super(message.slice(0, 300).toWellFormed().replaceAll('\0', ''));
  }
}

export function asChannelError(error: unknown): never {
  throw error instanceof OutboundError ? new ChannelError(error.message) : error;
}

/** Some of a channel's readers, whose own limit to clients is the same. */
export interface Audience<Settings = unknown> {
  readonly to: Destination<Settings>;
  readonly limit?: ClientLimit;
}

interface Adapter<Input, Settings> {
  /** For a channel that knows which members read it. */
  audiences?(to: Destination<Settings>, state: WithAccess): Audience<Settings>[];
  /** Checks what it can, and changes nothing outside. */
  prepare(input: Input, tenantId: string): Promise<Prepared<Settings>>;
  open?(to: Destination<Settings>): Promise<void>;
  close?(to: Destination<Settings>): Promise<void>;
  /** Where the service must send its requests, if a person has to enter that there. */
  requestUrl?(channelId: string): string;
  /** For a chat: what a person sends there to link their account. */
  linking?(to: Destination<Settings>, code: string): { command: string; url?: string };
}

export interface ProgramAdapter<Input = never, Settings = unknown> extends Adapter<
  Input,
  Settings
> {
  send(to: Destination<Settings>, envelope: Envelope, signal: AbortSignal): Promise<void>;
}

export interface PeopleAdapter<Input = never, Settings = unknown> extends Adapter<Input, Settings> {
  /** More than this many at once are merged into one. */
  readonly mostAtOnce: number;
  /** How long the channel stays quiet for each message, while the next ones gather. */
  readonly quietMs: number;
  post(to: Destination<Settings>, message: Message, signal: AbortSignal): Promise<Posted>;
  edit?(
    to: Destination<Settings>,
    ref: string,
    message: Message,
    signal: AbortSignal,
  ): Promise<void>;
}
