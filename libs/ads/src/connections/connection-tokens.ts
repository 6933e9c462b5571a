import { RefusalError } from '#libs/kernel';
import { MAIN_SLOT, type RenewToken, type TokenKeeper, type TokenSet } from '../port/grant.js';

export const isDeadGrant = (error: unknown): boolean =>
  error instanceof RefusalError && error.refusal.code === 'reconnect_needed';

type OwnedTokens = TokenSet & { readonly connectionId?: string };

interface Parts {
  readonly keeper: TokenKeeper;
  readonly connectionId: string;
  /** Throws once the connection has been removed. */
  readonly checkStillStored: () => Promise<unknown>;
}

/** A connection's tokens as one client uses them. It notes which one a success or failure is about. */
export class ConnectionTokens implements TokenKeeper {
  /** Without `accessToken`, none could be had. */
  lastUse?: { readonly slot: string; readonly accessToken?: string };

  constructor(private readonly parts: Parts) {}

  /** Whether it was the token that all of the connection's accounts rest on. */
  get usedMainSlot(): boolean {
    return this.lastUse?.slot === MAIN_SLOT;
  }

  async get(slot: string, renew: RenewToken): Promise<string> {
    let accessToken: string | undefined;
    try {
      accessToken = await this.parts.keeper.get(slot, (stored) => this.renewed(stored, renew));
      return accessToken;
    } finally {
      this.lastUse = { slot, accessToken };
    }
  }

  refused(slot: string, accessToken: string): void {
    this.parts.keeper.refused(slot, accessToken);
  }

  /**
   * Runs reads. A platform that calls a token dead says nothing of a newer one, which another node
   * or a reconnection may have brought, so they get one more try.
   */
  async withNewest<Result>(reads: () => Promise<Result>): Promise<Result> {
    try {
      return await reads();
    } catch (error) {
      if (!isDeadGrant(error) || !this.lastUse?.accessToken) throw error;
      this.refused(this.lastUse.slot, this.lastUse.accessToken);
      return reads();
    }
  }

  private async renewed(stored: OwnedTokens | undefined, renew: RenewToken): Promise<OwnedTokens> {
    const { connectionId, checkStillStored } = this.parts;
    // The lease's row exists by now, so a removal that this misses deletes the new token with it.
    await checkStillStored();
    const tokens = await renew(stored).catch((error: unknown) => {
      // Connecting again must mend a dead token that came with the same credentials.
      const isInherited = stored && stored.connectionId !== connectionId;
      if (isInherited && isDeadGrant(error)) return renew(undefined);
      throw error;
    });
    return { ...tokens, connectionId };
  }
}
