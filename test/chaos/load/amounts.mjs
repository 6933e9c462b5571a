// One leap takes one approver, and the other takes two even when it is spread over a week.
const LEAPS = [201, 4_000];

/**
 * No amount is asked for twice on a campaign, so each write names the one request it came from.
 * Rises take the even steps, cuts the odd step below the last rise, and leaps the halves.
 */
export function freshBudget(campaign, step, random) {
  const { id: campaignId, accountId, currency, period } = campaign;
  const whole = Math.ceil(Number(campaign.amount)) + 2 * ++campaign.amountsUsed;
  let amount = `${step === 'cut' ? whole - 3 : whole}`;
  if (step === 'leap' && currency !== 'JPY') amount = `${whole + random.pick(LEAPS)}.5`;
  return { accountId, campaignId, amount, currency, period };
}
