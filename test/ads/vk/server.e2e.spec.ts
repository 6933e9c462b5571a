import { randomUUID } from 'node:crypto';
import { expect, it } from '@jest/globals';
import { Member } from '../../support/clients.js';
import { firstCampaign, useWorld } from '../../support/world.js';

const world = useWorld();

/** A tenant connected with its own keys, and other software that uses the same keys. */
async function connected() {
  const keys = { clientId: `sandbox-advertiser-${randomUUID()}`, clientSecret: 'sandbox-secret' };
  const owner = await Member.signUp(world.url);
  const { id } = await owner.ok('POST', '/v1/connections', {
    platform: 'vk_ads',
    credentials: keys,
  });
  const api = `${world.sandbox.url}/vk_ads/api`;
  const form = new URLSearchParams({
    grant_type: 'client_credentials',
    client_id: keys.clientId,
    client_secret: keys.clientSecret,
  });
  const issued = await fetch(`${api}/v2/oauth2/token.json`, { method: 'POST', body: form });
  const { access_token: token } = await issued.json();
  const outsider = (path: string, body?: object) =>
    fetch(`${api}/${path}`, {
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
  return { owner, id, outsider };
}

it("leaves other software's tokens alive when disconnecting", async () => {
  const { owner, id, outsider } = await connected();
  await owner.ok('DELETE', `/v1/connections/${id}`);

  expect((await owner.ok('GET', '/v1/connections')).items).toEqual([]);
  expect((await outsider('v3/user.json')).status).toBe(200);
});

it('makes no ad with images that the approver was not told of', async () => {
  const { owner, outsider } = await connected();
  const agent = await owner.newAgent();
  const { target } = await firstCampaign(agent);
  const { accountId, campaignId } = target;
  const { ads } = await agent.result('get_campaign', { accountId, campaignId });
  const { id, version, preview } = await agent.result('create_ad', {
    ...target,
    groupId: ads[0].groupId,
    headlines: ['Стол с ящиками'],
    descriptions: ['Три ящика и место для проводов.'],
    url: 'https://severny-dub.example/stoly/yashchiki',
  });
  expect(preview.warnings.join()).toContain(`images from ad ${ads[0].id}`);

  await outsider(`v2/banners/${ads[0].id}.json`, { status: 'deleted' });
  await owner.ok('POST', `/v1/approvals/${id}/approve`, { version });

  const ended = await agent.result('get_approval', { approvalId: id, waitSeconds: 10 });
  expect(ended.status).toBe('stale');
  expect((await agent.result('get_campaign', { accountId, campaignId })).ads).toEqual(ads.slice(1));
});
