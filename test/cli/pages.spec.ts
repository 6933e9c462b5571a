import { hash, randomUUID } from 'node:crypto';
import { runInNewContext } from 'node:vm';
import { expect, it } from '@jest/globals';
import { firstCampaign, useWorld } from '../support/world.js';

const world = useWorld();

const htmlAt = async (url: string) => (await fetch(url)).text();
const inside = (tag: string, html: string) =>
  new RegExp(`<${tag}[^>]*>(.*)</${tag}>`, 's').exec(html)![1]!;

it.each(['/app', '/app/', '/app/approvals', '/app/approvals/1', '/app/setup', '/app/join'])(
  'serves %s to anyone, under a policy that allows only its own script and style',
  async (path) => {
    const response = await fetch(world.url + path);
    const html = await response.text();
    const digest = (tag: string) => `'sha256-${hash('sha256', inside(tag, html), 'base64')}'`;
    expect(response.status).toBe(200);
    expect(response.headers.get('content-type')).toBe('text/html; charset=utf-8');
    expect(response.headers.get('content-security-policy')?.split('; ')).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        `script-src ${digest('script')}`,
        `style-src ${digest('style')}`,
        "form-action 'none'",
        "frame-ancestors 'none'",
      ]),
    );
    expect(html).toContain('countersign approvals');
  },
);

it("leads an invitation's link to the form that accepts it", async () => {
  const { owner } = await world.newTenant();
  const { url } = await owner.ok('POST', '/v1/invitations', { role: 'viewer' });
  expect(await htmlAt(url)).toContain('data-route="/v1/auth/join"');
});

it('gives the same page for a real approval as for any other text', async () => {
  const { agent } = await world.newTenant();
  const { url } = await agent.result('adjust_budget', (await firstCampaign(agent)).budget('75'));
  const other = `${world.url}/app/approvals/${encodeURIComponent('<b>bold</b>')}`;
  expect(await htmlAt(url)).toBe(await htmlAt(other));
});

it('puts only a real id into the command that a person will paste', async () => {
  const script = inside('script', await htmlAt(`${world.url}/app/approvals/1`));
  const filledAt = (path: string) => {
    const [id, url] = [{ textContent: 'ID' }, { textContent: 'URL' }];
    runInNewContext(script, {
      location: new URL(world.url + path),
      document: { querySelectorAll: (selector: string) => [selector === '[data-id]' ? id : url] },
    });
    return [id.textContent, url.textContent];
  };
  const id = randomUUID();
  expect(filledAt(`/app/approvals/${id}`)).toEqual([id, world.url]);
  expect(filledAt(`/gate/app/approvals/${id}`)).toEqual([id, `${world.url}/gate`]);
  expect(filledAt(`/app/approvals/${id};echo`)).toEqual(['ID', world.url]);
});

it('keeps the pages out of the API description', async () => {
  const paths = Object.keys(JSON.parse(await htmlAt(`${world.url}/openapi.json`)).paths);
  expect(paths).toContain('/v1/approvals');
  expect(paths.filter((path) => path.startsWith('/app'))).toEqual([]);
});
