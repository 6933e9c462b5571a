import { expect, it } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { describeInBrowser, expectAccessible, PHONE, useBrowser } from '../support/browser.js';
import { eventually } from '../support/eventually.js';
import { firstCampaign, useWorld } from '../support/world.js';

const MARKUP = '<img src=x onerror=alert(1)> 100%41';

const expectTexts = (all: Locator, ...patterns: RegExp[]) =>
  eventually(async () =>
    expect(await all.allTextContents()).toEqual(
      patterns.map((each) => expect.stringMatching(each)),
    ),
  );

describeInBrowser('activity and the freeze', () => {
  const world = useWorld();
  const browser = useBrowser();

  it('shows calls and decisions as they happen, and finds them', async () => {
    const { owner, agent } = await world.newTenant();
    const page = await browser.open(owner, '/activity');
    await page.getByText('Nothing has happened yet').waitFor();
    const rows = page.locator('main li > button[aria-expanded]');

    const { budget } = await firstCampaign(agent);
    const approval = await agent.result('adjust_budget', { ...budget('60'), reason: MARKUP });
    await agent.call('no_such_tool');
    await expectTexts(
      rows,
      /An unknown tool.*Refused/,
      /\$50.00\s→\s\$60.00.*Proposed/,
      /List campaigns/,
    );
    await rows.nth(1).click();
    await page.getByText(MARKUP).waitFor();
    await owner.decide('approve', approval);
    const steps = page.getByRole('list', { name: 'Timeline' }).getByRole('listitem');
    await expectTexts(steps, /Requested/, new RegExp(`Approved ${owner.email}`), /Sent/, /Done/);
    await page.getByRole('button', { name: 'Filters' }).click();
    await expectAccessible(page);

    await page.getByRole('searchbox').fill('100%41');
    await expectTexts(rows, /Approved/, /Proposed/);
    await page.getByRole('radio', { name: 'Decisions' }).check();
    await page.reload();
    await expectTexts(rows, /Approved/);
    expect(await page.getByRole('searchbox').inputValue()).toBe('100%41');
    await page.getByRole('button', { name: 'Filters' }).click();
    await page.getByLabel('To', { exact: true }).fill(approval.createdAt.slice(0, 10));
    await page.getByLabel('Result').selectOption('rejected');
    await page.getByText('Nothing matches').waitFor();
    await page.getByLabel('Result').selectOption('approved');
    await expectTexts(rows, /Approved/);
    await page.getByLabel('To', { exact: true }).fill('2020-01-01');
    await page.getByRole('button', { name: 'Clear filters' }).click();

    await Promise.all(Array.from({ length: 50 }, () => agent.result('list_accounts')));
    await page.getByRole('button', { name: 'Show more' }).click();
    await eventually(async () => expect(await rows.count()).toBe(54));
  }, 60_000);

  it('freezes in one tap on a phone, and shows how each pause ended', async () => {
    const { owner, agent } = await world.newTenant();
    const campaign = await firstCampaign(agent);
    const page = await browser.open(owner, '/activity', PHONE);
    const fetched: string[] = [];
    page.on('request', (request) => fetched.push(request.url()));
    const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });

    await page.route('**/v1/freeze', (route) => route.abort());
    await button('Freeze').tap();
    await page.getByText('Agents may still be able to write').waitFor();
    await page.unrouteAll();
    await button('Try again').tap();
    await page.getByText('Your ads keep running').waitFor();
    expect((await agent.call('adjust_budget', campaign.budget('60'))).body.code).toBe('frozen');
    await expectAccessible(page);

    const accountIds = [campaign.target.accountId];
    await owner.ok('PATCH', '/v1/accounts', { accountIds, client: 'Acme' });
    await button('Pause campaigns').tap();
    await page.getByRole('dialog').getByRole('searchbox').fill('acme');
    const rows = page.getByRole('dialog').getByRole('listitem');
    await rows.first().getByRole('checkbox').check();
    await button('Pause 1 campaign').tap();
    await expectTexts(rows.first(), /Paused$/);
    expect(await world.writesTo(campaign.id)).toMatchObject([{ operation: 'pause' }]);

    const [{ id }] = (await owner.ok('GET', '/v1/connections')).items;
    await rows.nth(1).getByRole('checkbox').check();
    await owner.ok('DELETE', `/v1/connections/${id}`);
    await button('Pause 1 campaign').tap();
    await expectTexts(rows.nth(1), /Not paused.*no such ad account/);
    await page.getByText('Paused 1 of 2').waitFor();
    await expectAccessible(page);

    await button('Close').tap();
    await button('Unfreeze').tap();
    await page.getByRole('dialog').getByRole('button', { name: 'Unfreeze' }).tap();
    await button('Freeze').tap();
    await button('Frozen').waitFor();
    expect(await owner.ok('GET', '/v1/freeze')).toEqual({ frozen: true });
    expect(fetched.filter((url) => url.includes('russian'))).toEqual([]);
  }, 60_000);

  it("tells a Russian viewer the server's words in Russian, and offers no freeze controls", async () => {
    const { owner, agent } = await world.newTenant();
    const { budget } = await firstCampaign(agent);
    const { id } = await agent.result('adjust_budget', budget('60'));
    await agent.result('cancel_approval', { approvalId: id });
    await owner.ok('PUT', '/v1/freeze');
    const options = { ...PHONE, locale: 'ru-RU', colorScheme: 'dark' } as const;
    const page = await browser.open(await owner.invite('viewer'), '/activity', options);
    await page.getByRole('button', { name: /Изменение бюджета/ }).tap();
    await page.getByText('Агент отозвал запрос.').waitFor();
    await page.getByText('Снять заморозку может администратор.').waitFor();
    expect(await page.getByRole('button', { name: /морози|Остановить/ }).count()).toBe(0);
    await expectAccessible(page);
  }, 60_000);
});
