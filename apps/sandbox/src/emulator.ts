import type { FastifyPluginCallback } from 'fastify';
import type { Faults } from './control/faults.js';

export interface AppliedWrite {
  readonly platform: string;
  readonly operation: string;
  readonly targetId: string;
  /** The platform's own address of what changed. */
  readonly resourceName: string;
}

export interface EmulatorContext {
  readonly faults: Faults;
  readonly writes: AppliedWrite[];
  readonly pageRows?: number;
}

export interface Emulator {
  readonly platform: string;
  /** Served under `/{platform}`. */
  readonly routes: FastifyPluginCallback;
  /** Changes a budget as a person on the platform would. False if there is no such campaign. */
  editBudget(campaignId: string, amountMicros: bigint): boolean;
}
