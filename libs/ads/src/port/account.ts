import type { PlatformAccount } from './platform.js';

/** A platform's account, as one tenant has connected it. */
export type AdAccount = PlatformAccount & {
  /** What agents and people call it. Unique across platforms, and the same after reconnecting. */
  readonly id: string;
  readonly platform: string;
  readonly connectionId: string;
  readonly sandbox: boolean;
  /** The platform refuses the grant that reaches it. */
  readonly needsReconnect?: boolean;
  /** The conversion goals that a person chose. Without them, the platform's default. */
  readonly goalIds?: readonly string[];
};
