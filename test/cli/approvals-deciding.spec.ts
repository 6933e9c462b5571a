import { expect, it } from '@jest/globals';
import { firstCampaign, useWorld } from '../support/world.js';
import { approvals, expectFailure, scriptedTool, UNSAFE_CHARACTER } from './harness.js';

const world = useWorld({ tools: [scriptedTool] });
const reason = 'It converts well';

async function proposeBudget() {
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', campaign.budget('75'));
  const current = () => owner.ok('GET', `/v1/approvals/${approval.id}`);
  return { owner, agent, campaign, approval, id: approval.id as string, current };
}

it('approves, waits, and reports the one write', async () => {
  const { owner, campaign, id } = await proposeBudget();
  const run = await approvals(owner, 'approve', id.slice(0, 8), '--version', '1');
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('It succeeded.') });
  expectFailure(await approvals(owner, 'approve', id, '--version', '1'), 'no longer pending');
  expect(await world.writesTo(campaign.id)).toHaveLength(1);
});

it.each([['approve'], ['reject', '--reason', 'No'], ['edit', 'amount=70']])(
  'does not %s without the version that is current',
  async (verb, ...rest) => {
    const { owner, approval, id, current } = await proposeBudget();
    await owner.decide('edit', approval, { args: { amount: '500' } });
    expectFailure(await approvals(owner, verb, id, ...rest), 'give --version');
    const outdated = await approvals(owner, verb, id, ...rest, '--version', '1');
    expectFailure(outdated, 'is at version 2, not 1');
    expect(await current()).toMatchObject({ status: 'pending', version: 2 });
  },
);

it('proposes an undo, and leaves it pending', async () => {
  const { owner, campaign, approval, id, current } = await proposeBudget();
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  const { code, stdout } = await approvals(owner, 'undo', id.slice(0, 8));
  const { undo } = await current();
  expect([code, undo.status]).toEqual([0, 'open']);
  expect(stdout).toMatch(new RegExp(`Undoes +${id.slice(0, 8)}`));
  expect(stdout.replace(/\s+/g, ' ')).toContain(
    `approve ${undo.approvalId.slice(0, 8)} --version 1`,
  );
  expect(await world.writesTo(campaign.id)).toHaveLength(1);
});

it('keeps a temporary change, and no other', async () => {
  const { owner, agent, campaign, id } = await proposeBudget();
  expectFailure(await approvals(owner, 'keep', id), 'No revert of this change is scheduled');
  const until = new Date(world.clock.nowMs() + 3_600_000).toISOString();
  const change = await agent.result('adjust_budget', { ...campaign.budget('80'), until });
  await owner.decide('approve', change);
  await owner.reaches(change, 'succeeded');
  const run = await approvals(owner, 'keep', change.id.slice(0, 8));
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('the change stays') });
  expect((await owner.ok('GET', `/v1/approvals/${change.id}`)).revert.status).toBe('kept');
});

it('gives the first of two approvals, and says that a second is needed', async () => {
  const { owner, id } = await proposeBudget();
  await owner.invite('approver');
  await owner.ok('PUT', '/v1/policy', { twoApprovers: [{ currency: 'USD', above: '1' }] });
  const run = await approvals(owner, 'approve', id, '--version', '1');
  expect(run).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('It has 1 of 2 approvals'),
  });
  expect((await approvals(owner, 'show', id)).stdout).toMatch(/Approvals +1 of 2, by member/);
});

it("drops a plan's item by its number, and tells how each item ended", async () => {
  const { owner, agent } = await world.newTenant();
  const { budget, target } = await firstCampaign(agent);
  const items = [
    { tool: 'adjust_budget', args: budget('75') },
    { tool: 'manage_campaign', args: { ...target, action: 'pause' } },
  ];
  const { id } = await agent.result('propose_plan', { items, reason: target.reason });
  const { stdout } = await approvals(owner, 'edit', id, '--drop', '2', '--version', '1');
  expect(stdout).toMatch(
    /Net effect +\+25.00 USD a day[^]*Item 1[^]*-> 75.00[^]*Item 2[^]*Dropped/,
  );
  const run = await approvals(owner, 'approve', id, '--version', '2');
  expect(run.stdout).toContain('1 succeeded (item 1), 1 dropped (item 2)');
});

it('fails when the approval goes stale', async () => {
  const { owner, campaign, id } = await proposeBudget();
  const edit = { platform: 'google_ads', campaignId: campaign.id, budgetAmount: '55' };
  await world.control('POST', 'edits', edit);
  const run = await approvals(owner, 'approve', id, '--version', '1', '--json');
  expectFailure(run, 'It went stale, and nothing was changed');
  expect(JSON.parse(run.stdout).status).toBe('stale');
});

it("fails with the platform's words, cleaned, when the write fails", async () => {
  const { owner, agent } = await world.newTenant();
  const { id } = await agent.result('scripted', { outcome: 'failed', reason });
  const run = await approvals(owner, 'approve', id, '--version', '1');
  expectFailure(run, 'It failed, and nothing was changed. The platform said');
  expect(run.stderr).not.toMatch(UNSAFE_CHARACTER);
});

it('does not call it a success when only a part was applied', async () => {
  const { owner, agent } = await world.newTenant();
  const { id } = await agent.result('scripted', { outcome: 'partial', reason });
  const run = await approvals(owner, 'approve', id, '--version', '1');
  expectFailure(run, 'Only a part of it was applied. One bid was refused.', 2);
});

it('says what holds an approved write up, and can still take it back', async () => {
  const { owner, id, current } = await proposeBudget();
  await owner.ok('PUT', '/v1/freeze');
  const { code, stdout } = await approvals(owner, 'approve', id, '--version', '1', '--wait', '0');
  expect(code).toBe(0);
  expect(stdout).toContain('the server will make the change by itself. Writes are frozen.');
  await approvals(owner, 'reject', id, '--version', '1', '--reason', 'On second thought');
  expect(await current()).toMatchObject({ status: 'rejected' });
});

it('rejects only with a reason, which the agent gets', async () => {
  const { owner, agent, id } = await proposeBudget();
  expectFailure(await approvals(owner, 'reject', id, '--version', '1'), 'Give --reason');
  const run = await approvals(owner, 'reject', id, '--version', '1', '--reason', 'Too much');
  expect(run.code).toBe(0);
  expect(await agent.result('get_approval', { approvalId: id })).toMatchObject({
    status: 'rejected',
    decision: { reason: 'Too much' },
  });
});

it('edits an amount as it was typed, and leaves the approval pending', async () => {
  const { owner, id, current } = await proposeBudget();
  const edit = (...args: string[]) => approvals(owner, 'edit', id, '--version', '1', ...args);
  expectFailure(await edit('amount=1,500'), '"1,500" is ambiguous');
  expectFailure(await edit('--args', '{"campaignId":"1"}'), 'not aim at something else');

  const { stdout } = await edit('amount=1 500,50', '--note', 'For the launch');
  expect(stdout).toContain('50.00 USD daily -> 1500.50 USD daily');
  expect(stdout).toMatch(/Agent asked +amount 75\n/);
  expect(stdout).toContain(`approve ${id.slice(0, 8)} --version 2`);
  expect(await current()).toMatchObject({
    status: 'pending',
    version: 2,
    reason,
    args: { amount: '1500.5' },
    edits: [{ note: 'For the launch' }],
  });
});

it('edits one row of bids and drops another', async () => {
  const { owner, agent } = await world.newTenant();
  const { target } = await firstCampaign(agent);
  const { accountId, campaignId } = target;
  const { groups } = await agent.result('get_campaign', { accountId, campaignId });
  const bids = groups.map(({ id }: { id: string }) => ({ groupId: id, amount: '3' }));
  const { id } = await agent.result('adjust_bid', { ...target, bids, currency: 'USD' });

  const edits = ['--drop', 'bids.0', 'bids.1.amount=1,20'];
  const { stdout } = await approvals(owner, 'edit', id, ...edits, '--version', '1', '--json');
  expect(JSON.parse(stdout).args.bids).toEqual([{ groupId: groups[1].id, amount: '1.2' }]);
});

it('drops a negative keyword by the number on its card, though a row before it was left out', async () => {
  const { owner, agent } = await world.newTenant();
  const { target } = await firstCampaign(agent);
  const phrases = ['jobs', 'jobs!', 'samples'];
  const { id } = await agent.result('add_negative_keywords', { ...target, phrases });

  const { stdout } = await approvals(owner, 'show', id);
  const [, row] = /(phrases\.\d) +none -> samples/.exec(stdout)!;
  await approvals(owner, 'edit', id, '--drop', row, '--version', '1');
  const { preview } = await owner.ok('GET', `/v1/approvals/${id}`);
  expect(preview.changes).toMatchObject([{ after: 'jobs' }]);
});

it('lets a viewer look but not decide', async () => {
  const { owner, id, current } = await proposeBudget();
  const viewer = await owner.invite('viewer');
  expect((await approvals(viewer, 'show', id)).code).toBe(0);
  expectFailure(await approvals(viewer, 'approve', id, '--version', '1'), 'viewer role lacks');
  expect(await current()).toMatchObject({ status: 'pending' });
});

it('explains an unknown outcome, and settles it once the write can no longer land', async () => {
  const { owner, agent } = await world.newTenant();
  const { id } = await agent.result('scripted', { outcome: 'unknown', reason });
  const run = await approvals(owner, 'approve', id, '--version', '1');
  expectFailure(run, 'may or may not have landed. It will not be sent again.', 2);
  expectFailure(await approvals(owner, 'settle', id, 'failed'), 'may still be on its way');

  world.clock.advance(60_000);
  expect((await approvals(owner, 'settle', id, 'failed', '--note', 'Not there')).code).toBe(0);
  expect(await owner.ok('GET', `/v1/approvals/${id}`)).toMatchObject({
    status: 'failed',
    result: { message: 'Not there' },
  });
});
