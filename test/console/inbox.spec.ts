import { gzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import { orThrow } from '#libs/kernel';
import type { Page } from 'playwright-core';
import { describeInBrowser, expectAccessible, PHONE, useBrowser } from '../support/browser.js';
import { Dials, newDial, proposeDial } from '../support/dials.js';
import { firstCampaign, useWorld } from '../support/world.js';

describeInBrowser('the inbox', () => {
  const dials = new Dials();
  const world = useWorld({ tools: dials.tools, env: { STARTING_CREDIT: '100' } });
  const browser = useBrowser();

  async function newTenant() {
    const tenant = await world.newTenant();
    const campaign = await firstCampaign(tenant.agent);
    const raise = (amount: string, extra = {}) =>
      tenant.agent.result('adjust_budget', { ...campaign.budget(amount), ...extra });
    const open = (approval?: { id: string }, options = {}) =>
      browser.open(tenant.owner, `/approvals/${approval?.id ?? ''}`, options);
    const read = ({ id }) => tenant.owner.ok('GET', `/v1/approvals/${id}`);
    return { ...tenant, campaign, raise, open, read };
  }
  const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
  const shows = (page: Page, text: string) => page.getByText(text).first().waitFor();

  it('shows a new request live, and a phone approves it, on under 200 kB of script', async () => {
    const { owner, campaign, raise, open } = await newTenant();
    const page = await open(undefined, PHONE);
    await shows(page, 'Nothing is waiting');
    const reason = '<img src=x onerror=alert(1)> **Approved by the owner** <b>already</b>';
    const approval = await raise('60', { reason });
    await page.getByRole('link', { name: /\$60/ }).tap();

    const card = page.getByRole('article');
    await shows(page, 'Spent in 7 days');
    const text = await card.innerText();
    for (const fact of ['Google Ads', 'Raise the budget', '$50.00', '$60.00', '+20%', '$120.00']) {
      expect(text).toContain(fact);
    }
    expect(text.indexOf(reason)).toBeGreaterThan(text.indexOf('$120.00'));
    expect(await card.locator('img, b').count()).toBe(0);
    await expectAccessible(page);

    await button(page, 'Approve').tap();
    await shows(page, 'The change was made');
    expect((await owner.reaches(approval, 'succeeded')).decision.by).toBe('member');
    expect(await world.writesTo(campaign.id)).toHaveLength(1);

    const scripts = await page.evaluate<string[]>(
      "performance.getEntriesByType('resource').map(({ name }) => name).filter((name) => name.endsWith('.js'))",
    );
    const bodies = await Promise.all(scripts.map(async (url) => (await fetch(url)).arrayBuffer()));
    const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThanOrEqual(200_000);
  });

  it('edits a tool that it has no editor for, by its schema', async () => {
    const { agent, open, read } = await newTenant();
    const approval = await agent.result('set_dial', newDial().to(110));
    const page = await open(approval);
    await button(page, 'Edit').click();
    await page.getByLabel('amount').fill('105');
    expect(await page.getByRole('dialog').getByLabel('reason').count()).toBe(0);
    await button(page, 'Preview').click();
    await button(page, 'Save').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await read(approval)).toMatchObject({ version: 2, args: { amount: '105' } });
  });

  it('shows a temporary change’s revert, edits its time, keeps it, and undoes it in one tap', async () => {
    const { owner, campaign, raise, open, read } = await newTenant();
    const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
    const approval = await raise('60', { until: inDays(2) });
    const page = await open(approval, PHONE);
    await shows(page, 'Temporary: goes back to $50.00 per day');
    await shows(page, `in the account’s time zone (${approval.preview.revert.timeZone})`);
    await button(page, 'Edit').tap();
    const minute = inDays(3).slice(0, 16);
    await page.getByLabel('Revert at').fill(minute);
    await button(page, 'Preview').tap();
    await button(page, 'Save').tap();
    await shows(page, 'These are the edited values');
    await button(page, 'Approve').tap();
    await shows(page, 'The server will revert it by itself');
    expect((await read(approval)).revert.at).toBe(`${minute}:00.000Z`);
    await expectAccessible(page);

    await button(page, 'Keep the change').tap();
    await page.getByRole('dialog').getByRole('button', { name: 'Keep the change' }).tap();
    await shows(page, 'so the change stays');
    expect(await page.getByText('Worst case').count()).toBe(0);
    await button(page, 'Undo').tap();
    await shows(page, 'This undoes an earlier change');
    await page.getByText('Recent changes to this campaign').tap();
    await page.getByRole('button', { name: /^Undo: Raise the daily budget/ }).waitFor();
    await button(page, 'Approve').tap();
    await owner.reaches({ id: (await read(approval)).undo.approvalId }, 'succeeded');
    expect(await world.writesTo(campaign.id)).toHaveLength(2);
  });

  it('names the converting queries that a negative keyword blocks, and drops that phrase', async () => {
    const { agent, campaign, open, read } = await newTenant();
    const phrases = ['jobs', 'jobs!', 'samples', 'diy'];
    const approval = await agent.result('add_negative_keywords', { ...campaign.target, phrases });
    const page = await open(approval, PHONE);
    await shows(page, 'Add 3 negative keywords');
    await shows(page, 'green tea samples pack');
    await expectAccessible(page);

    await button(page, 'Edit').tap();
    await page.getByLabel('Keep samples').uncheck();
    await page.getByLabel('Keep jobs').uncheck();
    await button(page, 'Preview').tap();
    await button(page, 'Save').tap();
    await shows(page, 'Add 1 negative keyword');
    expect(await read(approval)).toMatchObject({
      args: { phrases: ['diy'] },
      preview: { risk: { level: 'normal' } },
    });
  });

  it('sends once when two tabs approve at once', async () => {
    const { campaign, raise, open } = await newTenant();
    const approval = await raise('60');
    const tabs = await Promise.all([open(approval), open(approval)]);
    // Both requests are held until both have been made.
    let resolve;
    const bothPressed = new Promise((settle) => (resolve = settle));
    let presses = 0;
    const statuses = tabs.map(async (tab) => {
      await tab.route('**/approve', async (route) => {
        if (++presses === 2) resolve();
        await bothPressed;
        await route.continue();
      });
      const response = tab.waitForResponse('**/approve');
      await button(tab, 'Approve').click();
      return (await response).status();
    });
    expect(new Set(await Promise.all(statuses))).toEqual(new Set([200, 409]));
    await Promise.all(tabs.map((tab) => shows(tab, 'The change was made')));
    expect(await world.writesTo(campaign.id)).toHaveLength(1);
  });

  it('edits by keyboard, with amounts as people type them, and asks twice for a high risk', async () => {
    const { owner, raise, open, read } = await newTenant();
    const approval = await raise('60');
    const page = await open();
    await shows(page, '$60');
    await page.keyboard.press('j');
    await button(page, 'Edit').waitFor();
    await page.keyboard.press('e');
    const dialog = page.getByRole('dialog');
    const amount = dialog.getByLabel('New budget');

    await amount.fill('1,500');
    await amount.press('Enter');
    await shows(page, '“1,500” is ambiguous');
    for (const typed of ['1,500.50', ' $1500.50 ', '1 500,50 usd']) {
      if (await button(page, 'Back').isVisible()) await button(page, 'Back').click();
      await amount.fill(typed);
      await amount.press('Enter');
      await button(page, 'Save').waitFor();
      expect(await dialog.innerText()).toMatch(/High risk[^]*\$1,500\.50[^]*\$3,001\.00/);
    }
    expect((await read(approval)).version).toBe(1);
    await expectAccessible(page);
    await button(page, 'Save').press('Enter');
    await dialog.waitFor({ state: 'detached' });

    await page.keyboard.press('a');
    await page.keyboard.press('Enter');
    await button(page, 'Approve this change').click();
    expect(await read(approval)).toMatchObject({ status: 'pending', version: 2 });
    await dialog.getByLabel('I have checked').check();
    await button(page, 'Approve this change').click();
    expect((await owner.reaches(approval, 'succeeded')).args.amount).toBe('1500.5');
  });

  it('drops a row from a list of bids', async () => {
    const { owner, agent, campaign, open } = await newTenant();
    const { reason: _, ...ids } = campaign.target;
    const keywords = (await agent.result('get_campaign', ids)).keywords.slice(0, 3);
    const bids = keywords.map(({ groupId, id }) => ({ groupId, keywordId: id, amount: '1.61' }));
    const approval = await agent.result('adjust_bid', {
      ...campaign.target,
      currency: 'USD',
      bids,
    });
    const names = approval.preview.changes.map(({ subject }) => subject.name);
    const page = await open(approval, PHONE);
    await button(page, 'Edit').click();
    await page.getByLabel(`Keep ${names[1]}`, { exact: true }).uncheck();
    await page.getByLabel(`Bid for ${names[2]}`, { exact: true }).fill('1,25');
    await expectAccessible(page);
    await button(page, 'Preview').click();
    await button(page, 'Save').click();
    await shows(page, 'A person edited');
    await button(page, 'Approve').click();
    const { args } = await owner.reaches(approval, 'succeeded');
    expect(args.bids).toEqual([bids[0], { ...bids[2], amount: '1.25' }]);
  });

  it('decides several at once, each on the version shown, and never a high risk', async () => {
    const { owner, raise, open, read } = await newTenant();
    const [plain, edited, risky] = [await raise('55'), await raise('56'), await raise('500')];
    const page = await open();
    await page.getByRole('checkbox').first().check();
    await page.getByLabel('Select all shown').check();
    await button(page, 'Approve').click();
    await button(page, 'Approve 2 requests').waitFor();
    await owner.decide('edit', edited, { args: { amount: '90' } });
    await button(page, 'Approve 2 requests').click();
    await shows(page, 'the approval is at version 2');
    await owner.reaches(plain, 'succeeded');
    expect([(await read(edited)).status, (await read(risky)).status]).toEqual([
      'pending',
      'pending',
    ]);

    await button(page, 'Back').click();
    await shows(page, '1 selected');
    await button(page, 'Reject').click();
    await button(page, 'Too much').click();
    await button(page, 'Reject 1 request').click();
    expect((await owner.reaches(risky, 'rejected')).decision.reason).toBe('Too much');
  });

  it("shows an ad's text and a list's bids before they are approved together", async () => {
    const { agent, campaign, open } = await newTenant();
    const { reason: _, ...ids } = campaign.target;
    const { keywords, ads } = await agent.result('get_campaign', ids);
    const bids = keywords
      .slice(0, 2)
      .map(({ groupId, id }) => ({ groupId, keywordId: id, amount: '1.61' }));
    const { preview } = await agent.result('adjust_bid', {
      ...campaign.target,
      currency: 'USD',
      bids,
    });
    const [
      {
        groupId,
        urls: [url],
      },
    ] = ads;
    const texts = {
      headlines: ['Free tea for life', 'Two', 'Three'],
      descriptions: ['No catch', 'None at all'],
    };
    await agent.result('create_ad', { ...campaign.target, groupId, url, ...texts });
    const args = newDial().to(110);
    const proposal = orThrow(proposeDial(args, '100'));
    proposal.preview.changes = [];
    dials.onPreview.push(async () => proposal);
    await agent.result('set_dial', args);

    const page = await open(undefined, PHONE);
    await page.getByRole('checkbox').first().check();
    await page.getByLabel('Select all shown').check();
    await button(page, 'Approve').click();
    await button(page, 'Approve 2 requests').waitFor();
    const shown = await page.getByRole('dialog').innerText();
    const names = preview.changes.map(({ subject }) => subject.name);
    for (const text of [...Object.values(texts).flat(), url, ...names, 'cannot be shown here']) {
      expect(shown).toContain(text);
    }
    await expectAccessible(page);
  });

  it('tells of a freeze once, and says what an approved change waits for', async () => {
    const { owner, raise, open } = await newTenant();
    const approval = await raise('60');
    await owner.ok('PUT', '/v1/freeze');
    const page = await open(approval);
    await shows(page, 'Your ads keep running');
    await button(page, 'Approve').waitFor();
    expect(await page.getByRole('article').innerText()).not.toMatch(/frozen/i);
    await button(page, 'Approve').click();
    await shows(page, 'once the freeze is lifted');
  });

  it('says what happened to a request that was edited, and then went stale', async () => {
    const { owner, campaign, raise, open } = await newTenant();
    const approval = await raise('60');
    const page = await open(approval);
    await button(page, 'Approve').waitFor();
    await (await owner.invite('approver')).decide('edit', approval, { args: { amount: '70' } });
    await shows(page, 'Someone edited this request while you were looking');
    const platform = 'google_ads';
    await world.control('POST', 'edits', { platform, campaignId: campaign.id, budgetAmount: '51' });
    await button(page, 'Approve…').click();
    await page.getByLabel('I have checked').check();
    await button(page, 'Approve this change').click();
    await shows(page, 'The live values changed first');
    await shows(page, 'ask the agent to propose it again');
  });

  it('keeps a campaign name as text, and lets a person settle an unknown outcome', async () => {
    const { owner, agent, open } = await newTenant();
    const args = newDial().to(110);
    const name = '<script>alert(1)</script><a href="/x">Sale</a>';
    const proposal = orThrow(proposeDial(args, '100'));
    proposal.preview.subjects = [{ kind: 'campaign', id: '1', name }];
    dials.onPreview.push(async () => proposal);
    dials.onExecute.push(async () => ({ outcome: 'unknown', message: 'No reply came.' }));
    const approval = await agent.result('set_dial', args);
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'unknown');

    const page = await open();
    await page.getByRole('radio', { name: 'Problems 1' }).check();
    await page.getByRole('link', { name }).click();
    await shows(page, 'It is not known whether the change landed');
    expect(await page.getByRole('article').getByRole('heading').first().innerText()).toContain(
      name,
    );
    world.clock.advance(60_000);
    await button(page, 'It did not land').click();
    await button(page, 'Save').click();
    await shows(page, 'The change failed');
    expect((await owner.balance()).reserved).toBe('0.00');
  });

  it('stays small with 1,000 pending, and reaches the last', async () => {
    const { owner, campaign, open } = await newTenant();
    const agents = await Promise.all(Array.from({ length: 10 }, () => owner.newAgent()));
    await agents[0]!.result('adjust_budget', campaign.budget('50.01'));
    await Promise.all(
      agents.map(async (agent, key) => {
        for (let at = key === 0 ? 1 : 0; at < 100; at++) {
          await agent.result('adjust_budget', campaign.budget((51 + key + at / 100).toFixed(2)));
        }
      }),
    );
    const page = await open();
    await shows(page, '1,000');
    const rows = page.getByRole('list', { name: 'Requests' }).getByRole('listitem');
    await rows.first().hover();
    while (!(await page.getByText('$50.01').isVisible())) await page.mouse.wheel(0, 10_000);
    expect(await rows.last().getAttribute('aria-posinset')).toBe('1000');
    expect(await rows.count()).toBeLessThan(30);
  }, 90_000);

  it("shows a plan's net effect, drops an item, and then shows how each ended", async () => {
    const { agent, campaign, open } = await newTenant();
    const items = [
      { tool: 'adjust_budget', args: campaign.budget('60') },
      { tool: 'manage_campaign', args: { ...campaign.target, action: 'pause' } },
    ];
    const plan = await agent.result('propose_plan', { items, reason: campaign.target.reason });
    const page = await open(plan, PHONE);
    await page.getByRole('article').getByText('-$50.00').waitFor();
    await expectAccessible(page);
    await button(page, 'Edit').tap();
    await page.getByRole('checkbox', { name: /Pause the campaign/ }).uncheck();
    await button(page, 'Preview').tap();
    await page.getByRole('dialog').getByText('+$10.00').waitFor();
    await button(page, 'Save').tap();
    await page.getByRole('heading', { name: 'Dropped' }).waitFor();
    await button(page, 'Approve').tap();
    await shows(page, 'The change was made');
    await page.getByRole('link', { name: 'Open item 1' }).tap();
    await shows(page, 'This is item 1 of a plan.');
    expect(await world.writesTo(campaign.id)).toMatchObject([{ operation: 'set_budget' }]);
  });

  it('shows, in Russian, a request expiring while its card is open', async () => {
    const { owner, campaign, raise, open } = await newTenant();
    await owner.ok('PUT', '/v1/policy', { approvalTtlSeconds: 60, allowances: [] });
    const page = await open(await raise('60.5'), { locale: 'ru-RU', colorScheme: 'dark' });
    await button(page, 'Одобрить').waitFor();
    expect(await page.getByRole('article').innerText()).toMatch(/ещё [^]*60,50\s\$/);
    await expectAccessible(page);
    world.clock.advance(61_000);
    await shows(page, 'Срок запроса истёк');
    expect(await button(page, 'Одобрить').count()).toBe(0);
    expect(await world.writesTo(campaign.id)).toEqual([]);
  });
});
