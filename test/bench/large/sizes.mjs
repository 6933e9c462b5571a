export const PASSWORD = 'a benchmark tenant';

/** An approval and its share of reads make a little over ten events. */
export const SMALL = { name: 'small', approvals: 200, googleLogins: 1, extraCampaigns: 0 };
export const largeOf = (events) => ({
  name: 'large',
  approvals: Math.ceil(events / 10),
  googleLogins: 10,
  extraCampaigns: 160,
});
