import { expect, it } from '@jest/globals';
import { firstCampaign, useWorld } from '../support/world.js';
import { approvals, expectFailure, scriptedTool, UNSAFE_CHARACTER } from './harness.js';

const world = useWorld({ tools: [scriptedTool] });
const reason = 'It converts well';

it('lists what needs a person, with before, after and the reason', async () => {
  const { owner, agent } = await world.newTenant();
  expect((await approvals(owner)).stdout).toBe('No pending or unknown approvals.\n');
  const campaign = await firstCampaign(agent);
  const rejected = await agent.result('adjust_budget', campaign.budget('60'));
  await owner.decide('reject', rejected, { reason: 'Not now' });
  const pending = await agent.result('adjust_budget', campaign.budget('75'));
  const unknown = await agent.result('scripted', { outcome: 'unknown', reason });
  await owner.decide('approve', unknown);
  await owner.reaches(unknown, 'unknown');

  const { code, stdout } = await approvals(owner);
  expect(code).toBe(0);
  expect(stdout).toContain(`${pending.id.slice(0, 8)}: pending, version 1`);
  expect(stdout).toContain('50.00 USD daily -> 75.00 USD daily (+50%)');
  expect(stdout).toContain(`> ${reason}`);
  expect(stdout).toContain(`${unknown.id.slice(0, 8)}: unknown`);
  expect(stdout).not.toContain(rejected.id.slice(0, 8));

  const asked = await approvals(owner, 'list', '--status', 'rejected', '--json');
  expect(JSON.parse(asked.stdout).items).toMatchObject([{ id: rejected.id }]);
});

it("shows the server's facts, and after them the agent's claim", async () => {
  const { owner } = await world.newTenant();
  const agent = await owner.newAgent({ name: 'Night shift' });
  const { items } = await agent.result('list_campaigns', { search: 'Gifts: Sets' });
  const { accountId, id: campaignId, budget } = items[0];
  const args = { accountId, campaignId, ...budget, amount: '100', reason };
  const { id } = await agent.result('adjust_budget', args);

  const { stdout } = await approvals(owner, 'show', id.slice(0, 8));
  expect(stdout.trimEnd().split('\n')).toEqual([
    `Approval ${id}: pending, version 1`,
    '  Platform      Google Ads (sandbox)',
    `  Account       "Hillside Tea US" (${accountId})`,
    `  Campaign      "Gifts: Sets" (${campaignId})`,
    '  Budget        80.00 USD daily -> 100.00 USD daily (+25%)',
    '  Exposure      20.00 USD of daily spend at stake',
    '  Worst case    200.00 USD in a day, 3040.00 USD in a month',
    expect.stringMatching(/^ {2}Also affects {2}campaign "Gifts: Cards"/),
    '  Warning       The budget is shared by 2 campaigns.',
    '  Asks because  There is no allowance for USD.',
    '  Asked by      key "Night shift", with adjust_budget',
    '  Time left     23 h 59 min',
    "  The agent's claim, which nothing has checked:",
    `  > ${reason}`,
  ]);
});

it('lets no outside text steer the terminal or pose as one of its lines', async () => {
  const { owner } = await world.newTenant();
  const agent = await owner.newAgent({ name: 'key\u001B[8m' });
  const forged = '  Exposure      FORGED';
  const text = `\u001B]0;x\u0007\u009B2J\u202E\r\n${forged}\u2028${'x'.repeat(200)}${forged}`;
  const { id } = await agent.result('scripted', { name: text, reason: text });

  for (const command of [['list'], ['show', id]]) {
    const { stdout } = await approvals(owner, ...command);
    expect(stdout).not.toMatch(UNSAFE_CHARACTER);
    const outside = stdout.split('\n').filter((line) => /FORGED|xxx/.test(line));
    expect(outside.length).toBeGreaterThan(4);
    for (const line of outside) {
      expect(line).toMatch(/^ {2}(> |Campaign {6}"|Where {9}"| {14})/);
      expect(line.length).toBeLessThan(80);
    }
  }
  const { stdout } = await approvals(owner, 'show', id, '--json');
  expect(stdout).not.toMatch(UNSAFE_CHARACTER);
  expect(JSON.parse(stdout).reason).toBe(text);
});

it('prints all of 1,000 rows, and points out the steepest', async () => {
  const { owner, agent } = await world.newTenant();
  const bids = Array.from({ length: 1_000 }, (_, row) => ({ amount: row === 617 ? '90' : '1.1' }));
  const { id } = await agent.result('scripted', { bids, reason });
  const summary =
    '1000 changes: 1000 up, 0 down. Steepest rise: bids.617, 1 USD -> 90 USD (+8900%)';

  const shown = (await approvals(owner, 'show', id)).stdout;
  expect(shown.match(/^ {2}bids\.\d+ /gm)).toHaveLength(1_000);
  expect(shown.split('In short:')[1]?.replace(/\s+/g, ' ')).toContain(summary);
  const listed = (await approvals(owner)).stdout;
  expect(listed.split('\n').length).toBeLessThan(20);
  expect(listed.replace(/\s+/g, ' ')).toContain(summary);
  expect(listed).toContain(`countersign approvals show ${id.slice(0, 8)}`);
});

it('reads every page, and takes only a prefix that one id has', async () => {
  const { owner } = await world.newTenant();
  const ids: string[] = [];
  for (let key = 0; key < 3; key++) {
    const agent = await owner.newAgent();
    const proposals = Array.from({ length: 70 }, (_, index) =>
      agent.result('scripted', { name: `Tea ${index}`, reason }),
    );
    ids.push(...(await Promise.all(proposals)).map(({ id }) => id));
  }
  const { items } = JSON.parse((await approvals(owner, '--json')).stdout);
  expect(new Set(items.map(({ id }: { id: string }) => id))).toEqual(new Set(ids));

  const shared = ids.find((id) => ids.some((other) => other !== id && other[0] === id[0]))!;
  expectFailure(await approvals(owner, 'show', shared[0]!), 'Type more of it');
  expectFailure(await approvals(owner, 'show', 'zz'), 'No approval\'s id starts with "zz"');
  const found = await approvals(owner, 'show', shared.slice(0, 7).toUpperCase());
  expect(found.stdout).toContain(shared);
});
