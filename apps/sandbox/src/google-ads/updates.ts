import { invalid } from './failure.js';
import {
  BILLABLE_UNIT_MICROS,
  type Campaign,
  type Customer,
  resourceName,
  type Status,
} from './world.js';

const MAX_BUDGET_UNITS = 1_000_000_000n;
const MAX_BID_UNITS = 100_000n;

/** A change that has passed every check and only waits for the rest of its request to pass. */
export interface CheckedUpdate {
  readonly operation: string;
  readonly targetId: bigint;
  apply(): void;
}

export interface Update {
  readonly name: string;
  readonly field: string;
  readonly value: string | undefined;
}

function changeable<Found extends { readonly campaign: Campaign }>(found?: Found): Found {
  if (!found) throw invalid('mutateError', 'RESOURCE_NOT_FOUND', 'Resource was not found.');
  if (found.campaign.status === 'REMOVED') {
    throw invalid(
      'contextError',
      'OPERATION_NOT_PERMITTED_FOR_REMOVED_RESOURCE',
      'The operation is not allowed for removed resources.',
    );
  }
  if (found.campaign.channel === 'VIDEO') {
    throw invalid(
      'mutateError',
      'MUTATE_NOT_ALLOWED',
      'Mutates are not allowed for this resource.',
    );
  }
  return found;
}

function expectField({ field }: Update, ...known: string[]): void {
  if (known.includes(field)) return;
  throw invalid(
    'fieldMaskError',
    'FIELD_NOT_FOUND',
    `The mask names an unknown field: '${field}'.`,
  );
}

function findCampaign(customer: Customer, isWanted: (campaign: Campaign) => boolean): Campaign {
  const campaign = customer.campaigns.find(isWanted);
  return changeable(campaign && { campaign }).campaign;
}

export function setStatus(customer: Customer, name: string, status: Status): CheckedUpdate {
  const campaign = findCampaign(
    customer,
    ({ id }) => resourceName(customer, 'campaigns', id) === name,
  );
  const operation = { ENABLED: 'resume', PAUSED: 'pause', REMOVED: 'remove' }[status];
  return { operation, targetId: campaign.id, apply: () => void (campaign.status = status) };
}

function updateCampaign(customer: Customer, update: Update): CheckedUpdate {
  expectField(update, 'status');
  if (update.value !== 'ENABLED' && update.value !== 'PAUSED') {
    throw invalid(
      'requestError',
      'INVALID_ENUM_VALUE',
      `Enum value '${update.value}' cannot be used.`,
    );
  }
  return setStatus(customer, update.name, update.value);
}

function updateBudget(customer: Customer, update: Update): CheckedUpdate {
  expectField(update, 'amountMicros', 'totalAmountMicros');
  const { id, budget } = findCampaign(
    customer,
    (campaign) => resourceName(customer, 'campaignBudgets', campaign.budget.id) === update.name,
  );
  const refuse = (code: string, message: string): never => {
    throw invalid('campaignBudgetError', code, message);
  };
  if (budget.period === 'DAILY' && update.field !== 'amountMicros') {
    refuse(
      'TOTAL_BUDGET_AMOUNT_MUST_BE_UNSET_FOR_BUDGET_PERIOD_DAILY',
      'A daily budget has no total.',
    );
  }
  if (budget.period !== 'DAILY' && update.field === 'amountMicros') {
    refuse('BUDGET_AMOUNT_MUST_BE_UNSET_FOR_CUSTOM_BUDGET_PERIOD', 'This budget has only a total.');
  }
  const micros = BigInt(update.value ?? 0);
  const unit = BILLABLE_UNIT_MICROS[customer.currency];
  if (micros < 0n) refuse('NEGATIVE_MONEY_AMOUNT', 'The amount is negative.');
  if (micros === 0n) refuse('BUDGET_BELOW_PER_DAY_MINIMUM', 'The budget is below the minimum.');
  if (micros > MAX_BUDGET_UNITS * unit)
    refuse('MONEY_AMOUNT_TOO_LARGE', 'The amount is too large.');
  if (micros % unit !== 0n) {
    refuse('NON_MULTIPLE_OF_MINIMUM_CURRENCY_UNIT', 'The amount is not a multiple of the unit.');
  }
  return { operation: 'set_budget', targetId: id, apply: () => void (budget.micros = micros) };
}

/** As on Google, a bid is stored even where the campaign's strategy ignores it. */
function setBid(
  customer: Customer,
  holder: { readonly id: bigint; bidMicros?: bigint },
  update: Update,
): CheckedUpdate {
  expectField(update, 'cpcBidMicros');
  const micros = BigInt(update.value ?? 0);
  const unit = BILLABLE_UNIT_MICROS[customer.currency];
  if (micros < 0n) throw invalid('biddingError', 'BID_TOO_SMALL', 'The bid is too small.');
  if (micros > MAX_BID_UNITS * unit)
    throw invalid('biddingError', 'BID_TOO_BIG', 'The bid is too big.');
  if (micros % unit !== 0n) {
    throw invalid(
      'currencyError',
      'VALUE_NOT_MULTIPLE_OF_BILLABLE_UNIT',
      'The bid is not a multiple of the billable unit.',
    );
  }
  return {
    operation: 'set_bid',
    targetId: holder.id,
    apply: () => void (holder.bidMicros = micros),
  };
}

function updateGroup(customer: Customer, update: Update): CheckedUpdate {
  const { group } = changeable(
    customer.campaigns
      .flatMap((campaign) => campaign.groups.map((group) => ({ campaign, group })))
      .find((at) => resourceName(customer, 'adGroups', at.group.id) === update.name),
  );
  return setBid(customer, group, update);
}

function updateKeyword(customer: Customer, update: Update): CheckedUpdate {
  const { keyword } = changeable(
    customer.campaigns
      .flatMap((campaign) => campaign.groups.map((group) => ({ campaign, group })))
      .flatMap((at) => at.group.keywords.map((keyword) => ({ ...at, keyword })))
      .find(
        (at) =>
          resourceName(customer, 'adGroupCriteria', at.group.id, at.keyword.id) === update.name,
      ),
  );
  if (keyword.negative) {
    throw invalid(
      'adGroupCriterionError',
      'CANT_UPDATE_NEGATIVE',
      'A negative keyword cannot be updated.',
    );
  }
  return setBid(customer, keyword, update);
}

export const UPDATERS = {
  campaigns: updateCampaign,
  campaignBudgets: updateBudget,
  adGroups: updateGroup,
  adGroupCriteria: updateKeyword,
};
