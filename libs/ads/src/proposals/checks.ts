import { money, Refusal } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { Action, Campaign, Group, Keyword, Status } from '../port/campaign.js';
import { notSupported } from '../port/refusals.js';
import { spell } from './wording.js';

export const noChange = (fact: string): Refusal =>
  new Refusal(409, 'no_change', `${fact}, so there is nothing to change.`);

export const missing = (field: string, thing: string, where: string): Refusal =>
  new Refusal(
    404,
    `${thing}_not_found`,
    `${field}: ${where} has no such ${thing}. Call get_campaign for the ids.`,
  );

/** Some platforms and kinds of campaign have no keywords at all, so looking again would not help. */
export const missingKeyword = (field: string, inGroups: readonly Keyword[]): Refusal =>
  inGroups.length > 0
    ? missing(field, 'keyword', 'the group')
    : new Refusal(
        404,
        'keyword_not_found',
        `${field}: the group has no keywords. Leave keywordId out to change the group itself.`,
      );

export const findGroup = (groups: readonly Group[], groupId: string): Group | Refusal =>
  groups.find(({ id }) => id === groupId) ?? missing('groupId', 'group', 'the campaign');

export const NO_BUDGET = 'Neither the campaign nor its groups have a budget that can be changed.';

const NOT_RESUMABLE: Partial<Record<Status, string>> = {
  ended: 'has passed its end date, so resuming would not start it. A person must move that date',
  draft: 'is a draft, so resuming would not start it. A person must submit it',
  unknown: 'has a status that this server does not know. A person must resume it',
};

/** What a status rules out everywhere. On some platforms a pause would revive what is archived. */
export function whyStatusForbids(kind: string, status: Status, action: Action): string | undefined {
  if (status === 'removed') return `The ${kind} was removed, which is permanent.`;
  if (status === 'archived' && action !== 'archive') {
    return `The ${kind} is archived. A person must restore it on the platform first.`;
  }
  const obstacle = action === 'resume' ? NOT_RESUMABLE[status] : undefined;
  return obstacle && `The ${kind} ${obstacle} on the platform.`;
}

/** Why the campaign cannot take this kind of change, whatever its values. */
export const whyRestricted = (campaign: Campaign, action: Action): string | undefined =>
  campaign.restrictions[action] ?? whyStatusForbids('campaign', campaign.status, action);

export const refusalIf = (reason: string | undefined): Refusal | undefined =>
  reason === undefined ? undefined : notSupported(reason);

export const checkAction = (campaign: Campaign, action: Action): Refusal | undefined =>
  refusalIf(whyRestricted(campaign, action));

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
