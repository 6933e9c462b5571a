import { equal } from 'node:assert/strict';
import { POLICY } from './agency.mjs';
import { DASHBOARD } from './inputs.mjs';
import { INTERFACES, request } from './request.mjs';

const reason = 'Measuring';

/** Each leaves the tenant as it found it, apart from a longer log. */
const TOOL_STORIES = {
  async proposals(call, { writes }) {
    for (const [name, args] of Object.entries(writes)) {
      const { id } = await call(name, { ...args, reason });
      await call('cancel_approval', { approvalId: id });
    }
  },
  async dashboards(call) {
    const { id: dashboardId } = await call('create_dashboard', DASHBOARD);
    await call('update_dashboard', { dashboardId, title: reason });
    await call('delete_dashboard', { dashboardId });
  },
};

const ROUTE_STORIES = {
  async decisions(send, { writes, call, land }) {
    const { id, version, args } = await call('adjust_budget', { ...writes.adjust_budget, reason });
    const edit = { version, args: { ...args, amount: '778' } };
    await send('POST /v1/approvals/{id}/preview', id, edit);
    await land(await send('POST /v1/approvals/{id}/edit', id, edit));
    await send('POST /v1/approvals/{id}/keep', id);
    await land(await send('POST /v1/approvals/{id}/undo', id));
    const other = await call('adjust_budget', { ...writes.adjust_budget, reason });
    await send('POST /v1/approvals/{id}/reject', other.id, { version: other.version, reason });
  },
  async 'negative keywords'(_, { writes, call, timedCall, land }) {
    const args = { ...writes.add_negative_keywords, reason };
    await land(await call('add_negative_keywords', args));
    const { id } = await timedCall('REST', 'remove_negative_keywords', args);
    await call('cancel_approval', { approvalId: id });
    await land(await timedCall('MCP', 'remove_negative_keywords', args));
  },
  async pause(send, { writes, call, land }) {
    const { accountId, campaignId } = writes.manage_campaign;
    const campaigns = [{ accountId, campaignId }];
    const { items } = await send('POST /v1/campaigns/pause', '', { campaigns });
    await land(items[0].approval);
    await land(await call('manage_campaign', { accountId, campaignId, action: 'resume', reason }));
  },
  async policy(send) {
    await send('POST /v1/policy/replay', '', POLICY);
    await send('PUT /v1/policy', '', { ...POLICY, approvalTtlSeconds: 80_000 });
    await send('PUT /v1/policy', '', POLICY);
    await send('PUT /v1/freeze');
    await send('DELETE /v1/freeze');
    await send('PUT /v1/watch', '', { enabled: false });
    await send('PUT /v1/low-balance', '', { threshold: '1' });
    await send('PUT /v1/sign-in-policy', '', { requiresSecondFactor: false });
  },
  async access(send) {
    const key = await send('POST /v1/keys', '', { name: reason, access: 'write' });
    await send('PUT /v1/keys/{id}/fee-cap', key.id, { dailyFeeCap: '5' });
    await send('DELETE /v1/keys/{id}', key.id);
    const token = await send('POST /v1/decision-tokens', '', { name: reason });
    await send('DELETE /v1/decision-tokens/{id}', token.id);
    const invitation = await send('POST /v1/invitations', '', { role: 'viewer' });
    await send('DELETE /v1/invitations/{id}', invitation.id);
  },
  async session(send, { owner }) {
    const first = await send('POST /v1/auth/login', '', owner);
    const next = await send('POST /v1/auth/refresh', '', { refreshToken: first.refreshToken });
    await send('POST /v1/auth/logout', '', { refreshToken: next.refreshToken });
  },
  async accounts(send, { needed: { accountId }, quietClient }) {
    await send('PATCH /v1/accounts', '', { accountIds: [accountId], monthlyTarget: '80000' });
    await send('PATCH /v1/accounts/{id}', accountId, { monthlyTarget: '90000' });
    await send('PATCH /v1/clients/{id}', quietClient.id, { label: quietClient.label });
  },
  async sharing(send, { call }) {
    const { id } = await call('create_dashboard', DASHBOARD);
    const { version } = await send('PATCH /v1/dashboards/{id}', id, { title: reason });
    const link = await send('POST /v1/dashboards/{id}/links', id, { version });
    await send('POST /v1/shared-dashboard', '', { token: link.url.split('=').at(-1) });
    await send('DELETE /v1/dashboard-links/{id}', link.id);
    await send('DELETE /v1/dashboards/{id}', id);
  },
};

/** The tools and routes that change something, as short stories in which each step is timed. */
export function writeProbes(tenant, inputs) {
  const { token, agency } = tenant;
  const { key } = agency.keys[0];
  const call = (name, args) => INTERFACES.REST(tenant, key, name, args);
  const timedCall = (time) => (via, name, args) =>
    time(`${via} ${name}`, () => INTERFACES[via](tenant, key, name, args));
  const send = (time) => (operation, id, body) => {
    const [method, path] = operation.replace('{id}', encodeURIComponent(id)).split(' ');
    return time(operation, () => request(tenant, token, method, path, body));
  };
  const land = (time) => async (approval) => {
    const { id, version, status } = approval;
    if (status === 'pending') await send(time)('POST /v1/approvals/{id}/approve', id, { version });
    let now = approval;
    while (!now.result) now = await request(tenant, token, 'GET', `/v1/approvals/${id}`);
    equal(now.status, 'succeeded', now.message);
  };
  const given = { ...agency, ...inputs, call };
  return [
    ...Object.keys(INTERFACES).flatMap((via) =>
      Object.entries(TOOL_STORIES).map(([name, story]) => [
        `${via} ${name}`,
        (time) => story((tool, args) => timedCall(time)(via, tool, args), given),
      ]),
    ),
    ...Object.entries(ROUTE_STORIES).map(([name, story]) => [
      `Changing ${name}`,
      (time) => story(send(time), { ...given, timedCall: timedCall(time), land: land(time) }),
    ]),
  ];
}
