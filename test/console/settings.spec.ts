import { expect, it } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Locator, Page } from 'playwright-core';
import { Enrolment } from '#libs/identity';
import { describeInBrowser, expectAccessible, PHONE, useBrowser } from '../support/browser.js';
import { Agent, Http, Member, PASSWORD } from '../support/clients.js';
import { useMailbox } from '../support/mailbox.js';
import { firstCampaign, useWorld } from '../support/world.js';

const MARKUP = '<img src=x onerror=alert(1)><b>Acme</b>';
const NEW_PASSWORD = 'a still better password';
const OAUTH_CLIENT = { 'Client ID': 'sandbox-client', 'Client secret': 'sandbox-secret' };

type Area = Page | Locator;
const press = (area: Area, name: string) => area.getByRole('button', { name, exact: true }).click();
const choose = (area: Area, name: string) => area.getByRole('radio', { name }).check();
const sees = (area: Area, text: string | RegExp) =>
  area.getByText(text).filter({ visible: true }).first().waitFor();
const rowOf = (page: Page, text: string) => page.getByRole('listitem').filter({ hasText: text });
const shownAs = (page: Page, name: string) =>
  page.getByRole('group', { name, exact: true }).locator('pre').innerText();

async function fill(area: Area, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields)) {
    await area.getByLabel(label, { exact: true }).fill(text);
  }
}

/** Presses a dialog's button, and waits for the dialog to close. */
async function confirm(page: Page, name: string) {
  await press(page.getByRole('dialog'), name);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

describeInBrowser('first run and settings', () => {
  const mailbox = useMailbox();
  const operatorClient = {
    GOOGLE_ADS_CLIENT_ID: 'sandbox-client',
    GOOGLE_ADS_CLIENT_SECRET: 'sandbox-secret',
  };
  const world = useWorld({ env: Object.assign(mailbox.env, operatorClient) });
  const { visit, open } = useBrowser();
  const itemsOf = async (member: Member, path: string) => (await member.ok('GET', path)).items;
  const signIn = (email: string, password: string) =>
    new Http(world.url).send('POST', '/v1/auth/login', { email, password });

  // First, while the database has no owner.
  it('leads from the setup link to a first call, and on to an approved change', async () => {
    const node = await world.startNode({ SIGNUP: 'closed', SMTP_URL: undefined });
    world.nodes.push(node);
    const link = await node.app.get(Enrolment).issueSetupLink();
    const page = await visit(`${node.url}/app/setup`);
    await sees(page, 'Open the setup link');
    await page.goto(link);
    await fill(page, {
      'Workspace name': MARKUP,
      'E-mail': ' Ada@Example.com',
      Password: PASSWORD,
    });
    await expectAccessible(page);
    await press(page, 'Create workspace');
    await press(page, 'Add the sandbox');
    await page.getByRole('button', { name: 'Add the sandbox' }).waitFor({ state: 'detached' });
    expect(page.url()).toBe(`${node.url}/app/start`);
    await fill(page, { 'Key name': MARKUP });
    await press(page, 'Create key');
    await sees(page, 'Waiting for a call');

    const key = await shownAs(page, 'API key');
    const server = { url: `${node.url}/mcp`, headers: { Authorization: `Bearer ${key}` } };
    expect(await shownAs(page, 'Configuration')).toBe(
      `claude mcp add --transport http --scope user countersign "${server.url}" --header "Authorization: Bearer ${key}"`,
    );
    async function configOf(client: string) {
      await choose(page, client);
      return JSON.parse(await shownAs(page, 'Configuration'));
    }
    expect((await configOf('Claude Desktop')).mcpServers.countersign).toEqual({
      command: 'npx',
      args: ['-y', 'mcp-remote', server.url, '--header', 'Authorization:${AUTH}'],
      env: { AUTH: `Bearer ${key}` },
    });
    expect((await configOf('VS Code')).servers.countersign).toEqual({ type: 'http', ...server });
    const { url, headers } = (await configOf('Cursor')).mcpServers.countersign;

    const client = new Client({ name: 'test', version: '1.0.0' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    );
    await client.callTool({ name: 'list_campaigns', arguments: {} });
    await sees(page, `${MARKUP} · list_campaigns`);
    await expectAccessible(page);
    const agent = new Agent(node.url, key, '');
    const campaign = await firstCampaign(agent);
    const raise = campaign.budget(String(Math.round(campaign.amount * 1.1)));
    const proposed = await client.callTool({ name: 'adjust_budget', arguments: raise });
    await client.close();
    await sees(page, '1 change waits for you');
    await page.getByRole('link', { name: 'Open the inbox' }).click();
    await page.getByRole('button', { name: /^Approve/ }).click();
    const approvalId = proposed.structuredContent.id;
    expect(await agent.result('get_approval', { approvalId, waitSeconds: 20 })).toMatchObject({
      status: 'succeeded',
    });
    expect(await world.writesTo(campaign.id)).toHaveLength(1);

    await page.goto(link);
    await sees(page, 'already has its owner');
    await page.goto(`${node.url}/app/forgot`);
    await sees(page, 'countersign reset-password');
  }, 90_000);

  it('resets a password by a mailed link that works once, and then changes it', async () => {
    const { email } = await Member.signUp(world.url);
    const page = await visit(`${world.url}/app/account`, { ...PHONE, colorScheme: 'dark' });
    await page.getByRole('link', { name: 'Forgot your password?' }).click();
    await sees(page, 'Send me a link');
    await fill(page, { 'E-mail': email });
    await press(page, 'Send me a link');
    await sees(page, 'Check your mail');
    await expectAccessible(page);
    const [link] = /http\S+/.exec((await mailbox.next(email)).text);
    async function reset(password: string) {
      await page.goto(link);
      await fill(page, { 'New password': password });
      await press(page, 'Save and sign in');
    }
    await reset(NEW_PASSWORD);
    await page.waitForURL('**/app/approvals');
    await reset('a second use of the link');
    await sees(page, 'used or expired');
    await expectAccessible(page);

    await page.goto(`${world.url}/app/account`);
    await fill(page, { 'Current password': PASSWORD, 'New password': 'the third password' });
    await press(page, 'Change password');
    await sees(page.getByRole('alert'), 'not your current password');
    await fill(page, { 'Current password': NEW_PASSWORD });
    await press(page, 'Change password');
    await sees(page, 'Your password is changed');
    await expectAccessible(page);
    const elsewhere = new Member(
      world.url,
      (await signIn(email, 'the third password')).body,
      email,
    );
    await elsewhere.ok('GET', '/v1/me');
    await press(page, 'Sign out everywhere');
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect((await elsewhere.send('GET', '/v1/me')).status).toBe(401);
  }, 60_000);

  it('connects by consent and with keys, chooses goals, reconnects and disconnects', async () => {
    const owner = await Member.signUp(world.url);
    const page = await open(owner, '/connections');
    await press(page, 'Connect accounts');
    await press(page, 'Continue to Google Ads');
    await sees(page, 'Google Ads is connected');
    expect(page.url()).toBe(`${world.url}/app/connected/google_ads`);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Continue' }).click();

    await page.getByRole('button', { name: 'Goals' }).first().click();
    await fill(page, { 'Goal IDs': ' 20002, 20003;20002 ' });
    await confirm(page, 'Save');
    await sees(page, 'Goals: 20002, 20003');
    await press(page, 'Disconnect');
    await confirm(page, 'Disconnect');
    await sees(page, 'No ad accounts yet');

    await press(page, 'Connect accounts');
    await choose(page, 'VK Ads');
    await choose(page, 'Sign in through your own app');
    await fill(page, OAUTH_CLIENT);
    await sees(page, `${world.url}/app/connected/vk_ads`);
    await expectAccessible(page);
    await press(page, 'Continue to VK Ads');
    await sees(page, 'VK Ads is connected');
    await page.getByRole('link', { name: 'Continue' }).click();

    await press(page, 'Connect accounts');
    await choose(page, 'Paste a refresh token');
    await fill(page, { ...OAUTH_CLIENT, 'Refresh token': 'sandbox-acme' });
    await choose(page, 'VK Ads');
    expect(await page.getByLabel('Client secret').inputValue()).toBe('');
    await fill(page, { 'Client ID': 'sandbox-acme', 'Client secret': 'mistyped' });
    await press(page, 'Connect');
    await page.getByRole('dialog').getByRole('alert').waitFor();
    await fill(page, { 'Client secret': ' sandbox-secret ' });
    await press(page, 'Connect');
    await confirm(page, 'Done');

    const yandex = { platform: 'yandex_direct', credentials: { accessToken: 'sandbox-acme' } };
    const old = await owner.ok('POST', '/v1/connections', yandex);
    await press(page.locator('section').filter({ hasText: 'Yandex Direct' }), 'Reconnect');
    await choose(page, 'Paste an access token');
    await fill(page, {
      'Access token': 'sandbox-acme',
      'Logins that you represent (optional)': ' nobody, ',
    });
    await press(page, 'Connect');
    await sees(page, 'These cannot be used');
    await confirm(page, 'Done');
    await expectAccessible(page);
    const connections = await itemsOf(owner, '/v1/connections');
    expect(connections.map(({ platform }) => platform).toSorted()).toEqual([
      'vk_ads',
      'vk_ads',
      'yandex_direct',
    ]);
    expect(connections.map(({ id }) => id)).not.toContain(old.id);
  }, 60_000);

  it('lets nobody finish a consent but the member who began it', async () => {
    const [starter, stranger] = await Promise.all([1, 2].map(() => Member.signUp(world.url)));
    const { url } = await starter.ok('POST', '/v1/connections/consent', { platform: 'google_ads' });
    const page = await visit(url);
    await sees(page, 'If someone else sent you the link');
    await fill(page, { 'E-mail': stranger.email, Password: PASSWORD });
    await press(page, 'Sign in');
    await sees(page, 'Only the member who');
    for (const member of [starter, stranger]) {
      expect(await itemsOf(member, '/v1/connections')).toEqual([]);
    }
  }, 60_000);

  it('creates a narrow key, shows it once and revokes it', async () => {
    const { owner } = await world.newTenant();
    const [account] = await itemsOf(owner, '/v1/accounts');
    await Promise.all(Array.from({ length: 30 }, () => owner.newAgent()));
    const page = await open(owner, '/keys', { ...PHONE, timezoneId: 'Asia/Tokyo' });
    await press(page, 'Create key');
    await page.getByLabel('Expires').selectOption('On a date');
    await fill(page, { Name: MARKUP, 'Last day': '2099-03-01', 'Daily fee cap (optional)': '2,5' });
    await choose(page, 'Chosen');
    await press(page.getByRole('dialog'), 'Create key');
    await sees(page, 'Choose at least one');
    await page.getByRole('checkbox', { name: account.id }).check();
    await expectAccessible(page);
    await press(page.getByRole('dialog'), 'Create key');
    const agent = new Agent(world.url, await shownAs(page, 'API key'), '');
    await expectAccessible(page);
    await confirm(page, 'Done');

    expect((await itemsOf(owner, '/v1/keys')).at(-1)).toMatchObject({
      name: MARKUP,
      access: 'read',
      accountIds: [account.id],
      expiresAt: '2099-03-01T14:59:59.000Z',
      dailyFeeCap: '2.50',
    });
    await sees(rowOf(page, MARKUP), account.name);
    await page.getByRole('searchbox').fill(' acme');
    expect(await page.getByRole('main').getByRole('listitem').count()).toBe(1);
    expect(await page.content()).not.toContain(agent.token);
    await expectAccessible(page);
    await press(rowOf(page, MARKUP), 'Fee cap');
    await fill(page, { 'Daily fee cap (optional)': '' });
    await confirm(page, 'Save');
    expect((await itemsOf(owner, '/v1/keys')).at(-1).dailyFeeCap).toBeNull();
    await agent.result('get_balance');
    await press(rowOf(page, MARKUP), 'Revoke');
    await confirm(page, 'Revoke');
    expect((await agent.call('get_balance')).status).toBe(401);
  }, 60_000);

  it('invites a member, changes their role, hands over ownership and removes a member', async () => {
    const owner = await Member.signUp(world.url);
    const page = await open(owner, '/members');
    await press(page, 'Invite');
    await press(page, 'Create link');
    const link = await shownAs(page, 'Invitation link');
    await confirm(page, 'Done');
    await sees(page, 'Open invitations');
    await expectAccessible(page);

    const guest = await visit(link, { ...PHONE, locale: 'ru-RU' });
    await fill(guest, { 'Эл. почта': 'грейс@пример.рф', Пароль: PASSWORD });
    await expectAccessible(guest);
    await press(guest, 'Принять приглашение');
    await guest.waitForURL('**/app/approvals');
    await guest.goto(`${world.url}/app/members`);
    await sees(guest, 'Наблюдатель');
    expect(await guest.getByRole('main').getByRole('button').count()).toBe(0);

    await press(rowOf(page, 'грейс'), 'Change access');
    await choose(page, 'Admin');
    await confirm(page, 'Save');
    await sees(guest, 'Пригласить');
    await press(rowOf(page, 'грейс'), 'Make owner');
    await confirm(page, 'Transfer ownership');
    await sees(guest, 'Сделать владельцем');
    await expectAccessible(guest);
    await press(rowOf(guest, owner.email), 'Удалить');
    await confirm(guest, 'Удалить');
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  }, 60_000);

  it('replays a policy before it is saved, and shows the first of two approvals', async () => {
    const { owner, agent } = await world.newTenant();
    const colleague = await owner.invite('approver');
    const campaign = await firstCampaign(agent);
    const pause = await agent.result('manage_campaign', { ...campaign.target, action: 'pause' });
    await owner.decide('reject', pause, { reason: 'It sells' });
    const rise = await agent.result('adjust_budget', campaign.budget(campaign.amount + 20));
    const page = await open(owner, '/policy');
    await press(page, 'Turn on: Pauses and cuts without asking');
    await sees(page, '1 change that a person rejected or edited would have run unasked');
    await sees(page, '1 request fewer');
    await expectAccessible(page);
    await confirm(page, 'Save');
    await press(page, 'Turn on: Two approvers');
    await fill(page, { 'Two approvers above, USD': '10' });
    await sees(page, 'Would have needed two approvers: 2');
    await confirm(page, 'Save');
    await sees(page, 'more than $10.00 of daily spend');

    await page.goto(`${world.url}/app/approvals/${rise.id}`);
    await sees(page, '0 of 2 approvals');
    await press(page.getByRole('article'), 'Approve');
    await sees(page, 'You gave the first');
    await expectAccessible(page);
    await colleague.decide('approve', rise);
    await owner.reaches(rise, 'succeeded');
  }, 60_000);

  it('turns the night watch on, and leads from a finding to its pause', async () => {
    const { owner, agent } = await world.newTenant();
    const { id: campaignId } = await firstCampaign(agent);
    await world.control('POST', 'spikes', { platform: 'google_ads', campaignId });
    const page = await open(owner, '/watch', PHONE);
    await press(page, 'Turn on');
    await fill(page, { 'A spike is this many times the usual': '2.5', USD: '30,50' });
    await confirm(page, 'Turn on');
    await sees(page, 'A usual whole day on this weekday costs');
    await sees(page, 'Google Ads · Hillside Tea US');
    await expectAccessible(page);
    expect(await owner.ok('GET', '/v1/watch')).toMatchObject({
      spikeMultiple: 2.5,
      minimums: expect.arrayContaining([{ amount: '30.50', currency: 'USD' }]),
    });
    await page.getByRole('link', { name: 'Review the pause' }).first().click();
    await sees(page, 'Found by the night watch');
  }, 60_000);

  it('takes policy amounts as people type them, and says the policy in words', async () => {
    const { owner } = await world.newTenant();
    const page = await open(owner, '/policy');
    await sees(page, 'A plan, a temporary change, an undo');
    await press(page, 'Add an allowance');
    await fill(page, {
      'Currency of the ad accounts': 'EUR',
      'Most at stake in 24 hours': ' $2,500.50 ',
    });
    await fill(page, {
      'Currency of the ad accounts': 'usd ',
      'Most at stake in one change': '1,500',
    });
    await press(page, 'Save');
    await sees(page.getByRole('alert'), '“1,500” is ambiguous');
    expect((await owner.ok('GET', '/v1/policy')).allowances).toEqual([]);
    await fill(page, { 'Most at stake in one change': '1 500,50' });
    await expectAccessible(page);
    const euros = { currency: 'EUR', threshold: '1', dailyCap: '2', maxStepPercent: 5 };
    await owner.ok('PUT', '/v1/policy', { allowances: [euros] });
    await confirm(page, 'Save');
    await sees(page, /at most \$1,500\.50 .* within 20% .* \$2,500\.50 /);

    await press(page, 'Change');
    await page.getByLabel('Unit').selectOption('hours');
    await fill(page, { 'Wait for': '36' });
    await confirm(page, 'Save');
    await sees(page, 'waits for 36 hours');
    await expectAccessible(page);
    await press(rowOf(page, 'Accounts in EUR'), 'Remove');
    await confirm(page, 'Remove');
    expect(await owner.ok('GET', '/v1/policy')).toEqual({
      approvalTtlSeconds: 129_600,
      allowances: [
        { currency: 'USD', threshold: '1500.5', dailyCap: '2500.5', maxStepPercent: 20 },
      ],
    });
  }, 60_000);
});
