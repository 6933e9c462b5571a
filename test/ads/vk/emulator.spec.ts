import { describe, expect, it, jest } from '@jest/globals';
import { LIMITS, moscowDate, useVk } from './vk-rig.js';

// Requests that the adapter never makes. `useVk` checks that of every test's traffic.
describe('the VK Ads emulator', () => {
  const vk = useVk({ extraCampaigns: 15 });

  async function setUp() {
    const plan = await vk.plan('Письменные столы');
    return { plan, api: await vk.outsider() };
  }

  async function copyOfBanner(api, groupId: string) {
    const query = `_ad_group_id=${groupId}&fields=urls,content,textblocks`;
    const [banner] = (await api(`v2/banners.json?${query}`)).body.items;
    const only = (section: object, field: string) =>
      Object.fromEntries(
        Object.entries(section).map(([role, value]) => [role, { [field]: value[field] }]),
      );
    const { urls, content, textblocks } = banner;
    return {
      asRead: banner,
      body: {
        urls: only(urls, 'id'),
        content: only(content, 'id'),
        textblocks: only(textblocks, 'text'),
      },
    };
  }

  it('answers 405 to a banner that is not created under its group', async () => {
    const { plan, api } = await setUp();
    const { body } = await copyOfBanner(api, plan.groups[0].id);
    expect((await api('v2/banners.json', body)).status).toBe(405);
    expect(await vk.writes()).toEqual([]);
  });

  it('sends no status unless it is asked for, and refuses an unknown field', async () => {
    const { plan, api } = await setUp();
    const path = `v2/ad_plans/${plan.id}.json`;

    expect((await api(path)).body).toEqual({ id: Number(plan.id), name: plan.name });
    expect((await api(`${path}?fields=status`)).body).toEqual({ status: 'active' });
    expect((await api(`${path}?fields=ad_groups`)).status).toBe(400);
  });

  it("leaves a plan's nested campaigns empty, though it has groups", async () => {
    const { plan, api } = await setUp();
    const { body } = await api(`v2/ad_plans/${plan.id}.json?fields=campaigns`);
    expect([body.campaigns.length, plan.groups.length]).toEqual([0, 2]);
  });

  it('pages by 20 unless told, and by 50 at most', async () => {
    const { api } = await setUp();
    const { body, headers } = await api('v2/ad_plans.json');

    expect([body.count, body.items.length]).toEqual([25, 20]);
    expect(Number(headers.get('x-ratelimit-hourly-remaining'))).toBeLessThan(
      Number(headers.get('x-ratelimit-hourly-limit')),
    );
    expect((await api('v2/ad_plans.json?limit=51')).status).toBe(400);
  });

  it('starts a new banner unasked, unless it is made blocked', async () => {
    const { plan, api } = await setUp();
    const { body } = await copyOfBanner(api, plan.groups[0].id);
    const statusOf = async (extra: object) => {
      const made = await api(`v2/ad_groups/${plan.groups[0].id}/banners.json`, {
        ...body,
        ...extra,
      });
      return (await api(`v2/banners/${made.body.id}.json?fields=status`)).body.status;
    };
    expect([await statusOf({}), await statusOf({ status: 'blocked' })]).toEqual([
      'active',
      'blocked',
    ]);
  });

  it('refuses a banner with read-only fields, no images, or an unchecked link', async () => {
    const { plan, api } = await setUp();
    const { body, asRead } = await copyOfBanner(api, plan.groups[0].id);
    const errorOf = async (extra: object) =>
      JSON.stringify(
        (await api(`v2/ad_groups/${plan.groups[0].id}/banners.json`, { ...body, ...extra })).body,
      );

    expect(await errorOf({ urls: asRead.urls })).toContain('unallowed_field');
    expect(await errorOf({ content: {} })).toContain('patterns');
    const nowMs = Date.now();
    jest.spyOn(Date, 'now').mockReturnValue(nowMs);
    const link = await api('v2/urls.json', { url: 'https://severny-dub.example/new' });
    expect(await errorOf({ urls: { primary: link.body } })).toContain('url_not_checked');
  });

  it('refuses a valid PNG whose name has no extension', async () => {
    const { api } = await setUp();
    const onePixel =
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
    const upload = async (name: string) => {
      const form = new FormData();
      form.set('file', new Blob([Buffer.from(onePixel, 'base64')]), name);
      return (await api('v2/content/static.json', form)).body;
    };

    expect((await upload('x')).error.code).toBe('format_not_supported');
    expect((await upload('x.png')).variants.original).toMatchObject({ width: 1, height: 1 });
  });

  it('has daily rows in v2 alone, and no summary in v3', async () => {
    const { plan, api } = await setUp();
    const query = `id=${plan.id}&date_from=${moscowDate(3)}&date_to=${moscowDate(1)}`;
    const [v2] = (await api(`v2/statistics/ad_plans/day.json?${query}`)).body.items;
    const [v3] = (await api(`v3/statistics/ad_plans/day.json?${query}`)).body.items;

    expect(v2.rows.map(Object.keys)).toEqual(Array(3).fill(['date', 'base']));
    expect(v3).toEqual({ id: v2.id, total: v2.total });
    expect((await api(`v3/statistics/ad_plans/summary.json?${query}`)).status).toBe(404);
  });

  it.each([
    ['id=1', 'ERR_WRONG_ADPLANS'],
    [`id=${Array.from({ length: 201 }, (_, id) => id).join()}`, 'ERR_LIMIT_EXCEEDED'],
    ['metrics=base', 'ERR_WRONG_PARAMETER'],
  ])('refuses statistics with %#', async (query, code) => {
    const { api } = await setUp();
    expect((await api(`v2/statistics/ad_plans/day.json?${query}`)).body.error.code).toBe(code);
  });

  it('revives a deleted plan that is set active, and refuses a budget at the wrong level', async () => {
    const { plan, api } = await setUp();
    await api(`v2/ad_plans/${(await vk.plan('Стеллажи')).id}.json`, { status: 'active' });
    expect((await vk.plan('Стеллажи')).status).toBe('active');

    const wrong = await api(`v2/ad_groups/${plan.groups[0].id}.json`, { budget_limit_day: 500 });
    expect(wrong.status).toBe(400);
  });

  it("shows an agency's own token none of its clients' campaigns", async () => {
    const { id } = await vk.plan('Письменные столы');
    const token = (await vk.oauth({ grant_type: 'client_credentials' })).body.access_token;
    expect((await vk.direct(`v2/ad_plans/${id}.json`, { token })).status).toBe(404);
  });

  it('kills the old access token at a refresh', async () => {
    const first = (await vk.oauth({ grant_type: 'client_credentials' })).body;
    await vk.oauth({ grant_type: 'refresh_token', refresh_token: first.refresh_token });

    const { status, body, headers } = await vk.direct('v3/user.json', {
      token: first.access_token,
    });
    expect([status, body.code]).toEqual([401, 'invalid_token']);
    expect(headers.get('www-authenticate')).toContain('error="invalid_token"');
  });

  it("kills other software's tokens at token/delete, which nothing that we do comes to", async () => {
    const { plan, api } = await setUp();
    await vk.rig.control('faults', { fault: 'expire_token' });
    await vk.client().send({ kind: 'status', campaignId: plan.id, status: 'paused' }, LIMITS);
    await vk.client().readFunds();
    expect((await api('v3/user.json')).status).toBe(200);

    await vk.oauth({ user_id: vk.accounts[0].externalId }, 'token/delete');
    expect((await api('v3/user.json')).status).toBe(401);
  });
});
