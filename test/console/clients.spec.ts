import { readFile } from 'node:fs/promises';
import { expect, it } from '@jest/globals';
import { describeInBrowser, expectAccessible, PHONE, useBrowser } from '../support/browser.js';
import { eventually } from '../support/eventually.js';
import { useWorld } from '../support/world.js';

describeInBrowser('clients in the console', () => {
  const world = useWorld();
  const { open } = useBrowser();
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
  const go = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
  let owner, agent, ours, other, acme;

  it('labels accounts, shows their pace, and filters the inbox', async () => {
    ({ owner, agent } = await world.newTenant());
    await owner.ok('POST', '/v1/connections', { platform: 'yandex_direct', sandbox: true });
    const { items } = await owner.ok('GET', '/v1/accounts');
    [ours, other] = [items[0], items.find(({ platform }) => platform === 'yandex_direct')];
    const page = await open(owner, '/clients');
    await press(page, 'Set clients and targets');
    await page.getByLabel(`Client of ${ours.name}`).fill(' Acme ');
    await page.getByLabel(`Monthly target of ${ours.name}`).fill('900 000 000');
    await page.getByLabel(`Client of ${other.name}`).fill('Bolt');
    await press(page, 'Save');
    await page
      .getByRole('listitem')
      .filter({ hasText: 'Acme' })
      .getByText('Heading under')
      .waitFor();
    await expectAccessible(page);
    const [saved] = (await owner.ok('GET', '/v1/accounts')).items;
    expect(saved).toMatchObject({
      client: { label: 'Acme' },
      monthlyTarget: { amount: '900000000.00' },
    });
    acme = saved.client;

    for (const { id: accountId } of [ours, other]) {
      const [{ id }] = (await agent.result('list_campaigns', { accountId, status: 'active' }))
        .items;
      await agent.result('manage_campaign', {
        accountId,
        campaignId: id,
        action: 'pause',
        reason: 'It is idle',
      });
    }
    await go(page, 'Inbox');
    const rows = page.getByRole('list', { name: 'Requests' }).getByRole('listitem');
    await rows.filter({ hasText: 'Acme' }).waitFor();
    await page.getByLabel('Client', { exact: true }).selectOption('Bolt');
    await eventually(async () =>
      expect(await rows.allTextContents()).toEqual([expect.stringContaining('Bolt')]),
    );

    await page.getByLabel('History').check();
    await page.getByText('Only this client’s requests are shown').waitFor();

    await go(page, 'Activity');
    const pauses = page.getByRole('button', { name: /Active.*Paused/ });
    await pauses.filter({ hasText: 'Bolt · ' }).waitFor();
    await press(page, 'Filters');
    await page.getByLabel('Client', { exact: true }).selectOption('Acme');
    await eventually(async () =>
      expect(await pauses.allTextContents()).toEqual([expect.stringContaining('Acme · ')]),
    );
  });

  it.each([
    ['keys', 'Create key', 'By client', 'Create key', 'Name'],
    ['invitations', 'Invite', 'Chosen clients', 'Create link', null],
  ])('limits new %s to a client', async (list, start, choice, send, field) => {
    const page = await open(owner, list === 'keys' ? '/keys' : '/members', PHONE);
    const dialog = page.getByRole('dialog');
    await page.getByRole('button', { name: start }).click();
    if (field) await dialog.getByLabel(field).fill('Theirs');
    await dialog.getByLabel(choice).check();
    await dialog.getByLabel('Acme').check();
    await press(dialog, send);
    await press(dialog, 'Done');
    expect((await owner.ok('GET', `/v1/${list}`)).items.at(-1).clientIds).toEqual([acme.id]);
  });

  it('gives a limited member only pages that work, with no trace of another client', async () => {
    const limited = await owner.invite('approver');
    await owner.ok('PATCH', `/v1/members/${limited.session.memberId}`, { clientIds: [acme.id] });
    const page = await open(limited, '/policy');
    const refused = [];
    page.on('response', (reply) => reply.status() >= 400 && refused.push(reply.url()));
    await page.getByRole('link', { name: 'Go to the inbox' }).click();
    await page.getByRole('list', { name: 'Requests' }).getByRole('link').click();
    await page.getByRole('article').getByText('Acme').waitFor();
    for (const link of await page.getByRole('navigation').getByRole('link').all()) {
      await link.click();
      await page.getByRole('heading', { level: 1, name: /\w/ }).waitFor();
      await eventually(async () => expect(await page.getByLabel('Loading').count()).toBe(0));
      expect(await page.content()).not.toMatch(new RegExp(`Bolt|${other.id}`));
    }
    await go(page, 'Balance');
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download' }).click();
    expect((await download).suggestedFilename()).toMatch(/^statement-[\d-]{7}-Acme\.csv$/);
    expect(await readFile(await (await download).path(), 'utf8')).toContain(',-0.005,USD,Acme');
    await go(page, 'API keys');
    await press(page, 'Create key');
    await page.getByLabel('Chosen').check();
    await page.getByLabel(ours.name).waitFor();
    expect(refused).toEqual([]);
  });

  it("limits a member in their dialog, and shows them a wider plan's item with no way to the plan", async () => {
    const member = await owner.invite('approver');
    const admin = await open(owner, '/members');
    const dialog = admin.getByRole('dialog');
    await admin
      .getByRole('listitem')
      .filter({ hasText: member.email })
      .getByRole('button', { name: /Change/ })
      .click();
    await dialog.getByLabel('Chosen clients').check();
    await dialog.getByLabel('Acme').check();
    await press(dialog, 'Save');
    await dialog.waitFor({ state: 'detached' });
    expect((await member.ok('GET', '/v1/me')).clientIds).toEqual([acme.id]);

    const items = [];
    for (const { id: accountId } of [ours, other]) {
      const active = await agent.result('list_campaigns', { accountId, status: 'active' });
      const args = { accountId, campaignId: active.items[1].id, action: 'pause' };
      items.push({ tool: 'manage_campaign', args });
    }
    const plan = await agent.result('propose_plan', { reason: 'Bolt is idle too', items });
    await owner.decide('approve', plan);
    await owner.reaches(plan, 'succeeded');
    const page = await open(member, `/approvals/${plan.id}-item-1`);
    const refused = [];
    page.on('response', (reply) => reply.status() >= 400 && refused.push(reply.url()));
    await page
      .getByText(/of a plan/)
      .first()
      .waitFor();
    await page.getByRole('link', { name: 'Receipt' }).waitFor();
    expect(await page.locator(`a[href$="${plan.id}"]`).count()).toBe(0);
    await page.getByRole('button', { name: /^Undo/ }).first().click();
    await page.getByRole('button', { name: /^Approve/ }).waitFor();
    await page.getByRole('link', { name: 'Receipt' }).click();
    await page.getByRole('link', { name: /^Open/ }).waitFor();
    expect(await page.content()).not.toMatch(new RegExp(`Bolt|${other.id}`));
    expect(refused).toEqual([]);
  });

  it('finds one client among many, and tells apart its accounts of one name', async () => {
    const { owner, agent } = await world.newTenant();
    for (const platform of ['yandex_direct', 'vk_ads']) {
      await owner.ok('POST', '/v1/connections', { platform, sandbox: true, roster: true });
    }
    const accounts = async () => (await owner.ok('GET', '/v1/accounts')).items;
    const name = 'Пекарня «Колосок»';
    const bakery = async () => (await accounts()).filter((account) => account.name === name);
    const [yandex, vk] = await bakery();
    await owner.ok('PATCH', `/v1/accounts/${yandex.id}`, { client: name });
    await owner.ok('PATCH', `/v1/accounts/${vk.id}`, {
      client: 'пекарня "колосок"',
      monthlyTarget: '5',
    });

    const page = await open(owner, '/clients', { ...PHONE, locale: 'ru-RU' });
    const target = (platform) => page.getByLabel(`План на месяц: ${name}, ${platform}`);
    const targets = async () => (await bakery()).map((each) => each.monthlyTarget?.amount);
    await page.getByLabel('Не по плану (1)').check();
    expect(await page.getByRole('heading', { level: 2 }).allTextContents()).toEqual([name]);
    await press(page, `Изменить: ${name}`);
    await target('Яндекс Директ').fill('95 500,50 ₽');
    await target('VK Реклама').fill(' ');
    await expectAccessible(page);
    await press(page, 'Сохранить');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await targets()).toEqual(['95500.50', undefined]);

    await press(page, 'Задать клиентов и планы');
    await page.getByRole('searchbox').fill(' КОЛОСОК  пекарня vk');
    expect(await page.getByRole('listitem').count()).toBe(1);
    await target('VK Реклама').fill('$700');
    await page.getByRole('searchbox').fill('оптика');
    await press(page, 'Сохранить');
    await page.getByRole('alert').getByText('Напишите сумму цифрами').waitFor();
    await target('VK Реклама').fill('700 руб.');
    await press(page, 'Сохранить');
    await eventually(async () => expect(await targets()).toEqual(['95500.50', '700.00']));

    const items = [];
    for (const { id: accountId } of [vk, yandex]) {
      const [{ id }] = (await agent.result('list_campaigns', { accountId })).items;
      items.push({ tool: 'manage_campaign', args: { accountId, campaignId: id, action: 'pause' } });
    }
    const plan = await agent.result('propose_plan', { reason: 'It is closed', items });
    await owner.decide('approve', plan);
    await owner.reaches(plan, 'succeeded');
    await page.goto(`${world.url}/app/approvals/${plan.id}`);
    const place = `${name} · VK Реклама (песочница) · Яндекс Директ (песочница)`;
    await page.getByRole('article').getByText(place, { exact: true }).waitFor();
    await page.getByRole('link', { name: 'Квитанция' }).click();
    await page.getByText('План отправляется по пунктам').waitFor();

    await page.goto(`${world.url}/app/audit`);
    await page.getByLabel('Клиент', { exact: true }).selectOption(name);
    const download = page.waitForEvent('download');
    await press(page, 'Скачать');
    expect((await download).suggestedFilename()).toMatch(/\d-Пекарня-Колосок\.jsonl$/);

    await page.goto(`${world.url}/app/keys`);
    await press(page, 'Создать ключ');
    await page.getByRole('radio', { name: 'Выбранные' }).check();
    await page.getByRole('checkbox', { name: vk.id }).check();
    await page.getByText(`1 кабинет: ${name}`).waitFor();

    const query = { metrics: ['spend'], by: 'account', accountIds: [yandex.id, vk.id] };
    const { id } = await agent.result('create_dashboard', {
      title: 'Month',
      widgets: [{ type: 'table', query }],
    });
    const { rows } = (await owner.ok('GET', `/v1/dashboards/${id}`)).widgets[0].panels[0];
    expect(rows.map(([label]) => label).sort()).toEqual([
      `${name} (VK Ads)`,
      `${name} (Yandex Direct)`,
    ]);
  }, 60_000);
});
