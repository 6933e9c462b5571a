import { money, Refusal } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { Action, Campaign } from '../port/campaign.js';

export const spell = (micros: bigint, currency: string): string =>
  `${money(micros, currency).amount} ${currency}`;

export const notSupported = (message: string): Refusal =>
  new Refusal(422, 'change_not_supported', message);

export const noChange = (fact: string): Refusal =>
  new Refusal(409, 'no_change', `${fact}, so there is nothing to change.`);

export const NO_BUDGET = 'The campaign has no budget of its own that can be changed.';

/** Why the campaign cannot take this kind of change, whatever its values. */
export function whyRestricted(campaign: Campaign, action: Action): string | undefined {
  return (
    campaign.restrictions[action] ??
    (action === 'budget' && !campaign.budget ? NO_BUDGET : undefined)
  );
}

export function checkAction(campaign: Campaign, action: Action): Refusal | undefined {
  const reason = whyRestricted(campaign, action);
  return reason === undefined ? undefined : notSupported(reason);
}

export function checkCurrency(account: AdAccount, currency: string): Refusal | undefined {
  if (currency === account.currency) return undefined;
  return new Refusal(
    422,
    'wrong_currency',
    `currency: this account is in ${account.currency}, not ${currency}. Nothing is converted, so give the amount in ${account.currency}.`,
  );
}

/** An amount is refused and never rounded, so that what a person approves is what is sent. */
export function checkUnit(
  field: string,
  micros: bigint,
  unitMicros: bigint,
  currency: string,
): Refusal | undefined {
  const excess = micros % unitMicros;
  if (excess === 0n) return undefined;
  const nearest = [micros - excess, micros - excess + unitMicros]
    .filter((candidate) => candidate > 0n)
    .map((candidate) => money(candidate, currency).amount);
  return new Refusal(
    422,
    'amount_off_unit',
    `${field}: must be a multiple of ${spell(unitMicros, currency)}, such as ${nearest.join(' or ')}.`,
  );
}
