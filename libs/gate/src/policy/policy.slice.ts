import { DAY_MS, type EventDraft, type Recorded, SECOND_MS, type Slice } from '#libs/kernel';

/** Amounts are plain decimals in `currency`. */
export interface Allowance {
  readonly currency: string;
  readonly threshold: string;
  readonly dailyCap: string;
  readonly maxStepPercent: number;
}

/** More exposure than `above`, a plain decimal in `currency`, takes two people. */
interface OneApproverLimit {
  readonly currency: string;
  readonly above: string;
}

/** A rule that is off is left out. */
export interface Policy {
  readonly approvalTtlSeconds: number;
  readonly allowances: readonly Allowance[];
  readonly twoApprovers?: readonly OneApproverLimit[];
  readonly unaskedCuts?: { readonly maxPerDay: number };
}

export interface PolicyState extends Policy {
  readonly isFrozen: boolean;
}

export type PolicyEvent =
  EventDraft<'PolicySet', Policy> | EventDraft<'FreezeSet' | 'FreezeLifted', Record<string, never>>;

export const DEFAULT_APPROVAL_TTL_SECONDS = DAY_MS / SECOND_MS;

function evolve(state: PolicyState, event: Recorded<PolicyEvent>): PolicyState {
  switch (event.type) {
    case 'PolicySet':
      return { ...event.data, isFrozen: state.isFrozen };
    case 'FreezeSet':
    case 'FreezeLifted':
      return { ...state, isFrozen: event.type === 'FreezeSet' };
    default:
      return state;
  }
}

export const policySlice: Slice<PolicyState, PolicyEvent> = {
  name: 'policy',
  version: 1,
  initialState: {
    approvalTtlSeconds: DEFAULT_APPROVAL_TTL_SECONDS,
    allowances: [],
    isFrozen: false,
  },
  evolve,
};
