import { expect } from '@jest/globals';
import { Member } from '../../support/clients.js';
import type { World } from '../../support/world.js';

export type Marketer = Awaited<ReturnType<typeof newMarketer>>;

/** A new tenant with one platform's sandbox accounts, who uses only the public interface. */
export async function newMarketer(world: World, platform: string) {
  const owner = await Member.signUp(world.url);
  await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
  const agent = await owner.newAgent();
  const [{ id: accountId, currency }] = (await agent.result('list_accounts')).items;
  const { items: campaigns } = await agent.result('list_campaigns', { accountId });

  const argsFor = (campaign, args: object) => ({
    accountId,
    campaignId: campaign.id,
    reason: 'The figures call for it',
    ...args,
  });
  const read = ({ id }) =>
    agent.result('get_campaign', { accountId, campaignId: id, limit: 1_000 });
  const propose = (tool: string, campaign, args: object) =>
    agent.result(tool, argsFor(campaign, args));

  async function approve(approval, status = 'succeeded') {
    expect((await owner.decide('approve', approval)).status).toBe(200);
    return owner.reaches(approval, status);
  }

  return {
    owner,
    agent,
    accountId,
    currency,
    argsFor,
    read,
    propose,
    approve,
    /** In full, the first campaign that fits, or else the first active one. */
    campaign: (fits = ({ status }) => status === 'active') => read(campaigns.find(fits)),
    carryOut: async (tool: string, campaign, args: object) =>
      approve(await propose(tool, campaign, args)),
  };
}
