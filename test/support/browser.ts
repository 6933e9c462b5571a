import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, jest } from '@jest/globals';
import type { AxeResults } from 'axe-core';
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  type Page,
} from 'playwright-core';
import { chromiumPath as executablePath } from './chromium-path.mjs';
import type { Member } from './clients.js';

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** A suite that needs Chromium. Without one it says that it is skipped, and in CI it fails. */
export function describeInBrowser(name: string, suite: () => void) {
  if (executablePath || process.env.CI) return describe(name, suite);
  process.stderr.write(`Skipped "${name}": Chromium is not on PATH or in CHROMIUM_PATH.\n`);
  describe.skip(name, suite);
}

/**
 * One Chromium for a suite. A test fails if a page throws, breaks the content security policy, or
 * asks for anything off this machine.
 */
export function useBrowser() {
  let browser: Browser;
  let contexts: BrowserContext[] = [];
  let faults: string[] = [];

  beforeAll(async () => {
    if (!executablePath) throw new Error('Chromium is not on PATH or in CHROMIUM_PATH');
    const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'];
    browser = await chromium.launch({ executablePath, args });
  }, 60_000);
  afterEach(async () => {
    const seen = faults;
    await Promise.all(contexts.map((context) => context.close()));
    [contexts, faults] = [[], []];
    expect(seen).toEqual([]);
  });
  afterAll(() => browser?.close(), 60_000);

  /** A page in a browser profile of its own, with nobody signed in. Its clock follows `travel`. */
  async function visit(url: string, options: BrowserContextOptions = {}) {
    const context = await browser.newContext({ locale: 'en-US', timezoneId: 'UTC', ...options });
    contexts.push(context);
    context.setDefaultTimeout(20_000);
    if (jest.isMockFunction(Date.now)) {
      // Playwright's own clock also takes over the page's timers.
      await context.addInitScript((shiftMs) => {
        const { now } = Date;
        Date.now = () => now() + shiftMs;
      }, Date.now() - new Date().getTime());
    }
    context.on('weberror', (error) => faults.push(String(error.error())));
    context.on('console', (message) => {
      if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
    });
    context.on('request', (request) => {
      if (!/^(blob:)?http:\/\/(127\.0\.0\.1|localhost):/.test(request.url()))
        faults.push(request.url());
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }

  /** A page of the console, such as "/approvals", with the member signed in. */
  function open(member: Member, path: string, options: BrowserContextOptions = {}) {
    const session = {
      name: `countersign.session ${member.url}`,
      value: JSON.stringify(member.session),
    };
    const storageState = {
      cookies: [],
      origins: [{ origin: member.url, localStorage: [session] }],
    };
    return visit(`${member.url}/app${path}`, { storageState, ...options });
  }

  return { visit, open };
}

/** axe finds nothing serious, and nothing makes the page scroll sideways. */
export async function expectAccessible(page: Page) {
  await page.evaluate(readFileSync('node_modules/axe-core/axe.min.js', 'utf8'));
  const { violations } = await page.evaluate<AxeResults>(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact!));
  expect(serious.map(({ id, nodes }) => ({ id, at: nodes.map(({ html }) => html) }))).toEqual([]);
  const overflowing = await page.evaluate(`
    [document.documentElement, ...document.querySelectorAll('main > *, [role=dialog]')]
      .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.className)`);
  expect(overflowing).toEqual([]);
}
