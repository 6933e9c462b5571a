import { Refusal } from '#libs/kernel';
import type { Campaign } from '../../port/campaign.js';
import type { Funds } from '../../port/metrics.js';
import { settle } from '../../port/settle.js';
import type { AccountSource } from '../account-source.js';
import type { Pace } from '../pace/pace.rules.js';

interface Extras {
  readonly pace?: Pace;
  readonly funds: Funds;
  readonly campaigns: ReadonlyMap<string, Campaign>;
  readonly namesFailure?: Refusal;
}

/** The figures stand without the funds and the names. */
export async function readExtras(source: AccountSource, pacing?: Promise<Pace>): Promise<Extras> {
  const [pace, funds, campaigns] = await Promise.all([
    pacing,
    settle(source.funds()),
    settle(source.campaigns()),
  ]);
  return {
    pace,
    funds: funds instanceof Refusal ? { kind: 'unavailable', reason: funds.message } : funds,
    ...(campaigns instanceof Refusal
      ? { campaigns: new Map(), namesFailure: campaigns }
      : { campaigns }),
  };
}
