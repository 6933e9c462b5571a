import type { JsonObject } from '#libs/kernel';

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Readonly<Record<string, unknown>>;
}

export interface ModelCall {
  /** The model's own name for the call, by which its result is given back. */
  readonly id: string;
  readonly tool: string;
  /** As the model wrote them, which need not be JSON. */
  readonly argsText: string;
  readonly echo?: JsonObject;
}

export interface Said {
  readonly text: string;
  readonly calls: readonly ModelCall[];
  /** What the provider wants back unchanged with this message, such as signed reasoning. */
  readonly echo?: JsonObject;
}

export interface CallResult {
  readonly id: string;
  readonly content: string;
  readonly isError: boolean;
}

export type Message =
  | ({ readonly role: 'assistant' } & Said)
  | { readonly role: 'user'; readonly results: readonly CallResult[]; readonly text?: string };

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly maxOutputTokens: number;
}

export interface ModelReply extends Said {
  readonly stop: 'finished' | 'cut_off' | 'refused';
  readonly inputTokens: number;
  readonly outputTokens: number;
}

export class ModelFailure {
  constructor(
    readonly message: string,
    readonly mayPass: boolean,
    readonly retryAfterMs = 0,
  ) {}
}

/** The port behind which every model sits. */
export interface Model {
  readonly name: string;
  reply(request: ModelRequest): Promise<ModelReply | ModelFailure>;
}
