import { chromium } from 'playwright-core';
import { chromiumPath } from '../../support/chromium-path.mjs';

const PAGES =
  `/approvals /approvals/{approvalId} /approvals/{approvalId}/receipt /activity /watch /runs
  /dashboards /dashboards/{dashboardId} /clients /balance /audit /connections /models /upstreams /keys
  /apps /channels /policy /members /account /start`.split(/\s+/);

// Runs in the page. Its requests are over once three frames in a row have seen none open.
function trackRequests() {
  const { fetch } = globalThis;
  let open = 0;
  globalThis.fetch = (request, ...rest) => {
    if (String(request.url ?? request).endsWith('/v1/live')) return fetch(request, ...rest);
    open++;
    return fetch(request, ...rest).finally(() => open--);
  };
  globalThis.untilShown = async () => {
    const { document, requestAnimationFrame } = globalThis;
    const endMs = performance.now() + 60_000;
    for (let calmFrames = 0; calmFrames < 3;) {
      if (performance.now() > endMs) throw new Error('It never finished loading');
      await new Promise(requestAnimationFrame);
      const isDrawn =
        document.querySelector('main h1') && !document.querySelector('.animate-pulse');
      calmFrames = isDrawn && open === 0 ? calmFrames + 1 : 0;
    }
  };
}

/** Undefined without Chromium. */
export const openBrowser = () => chromiumPath && chromium.launch({ executablePath: chromiumPath });

/** The console's pages, each from its address until it is drawn and has nothing more to load. */
export async function pageProbes({ url, session }, { needed }, browser) {
  const localStorage = [{ name: `countersign.session ${url}`, value: JSON.stringify(session) }];
  const storageState = { cookies: [], origins: [{ origin: url, localStorage }] };
  const page = await browser.newPage({ locale: 'en-US', storageState });
  await page.addInitScript(trackRequests);
  async function show(path) {
    await page.goto(`${url}/app${path.replace(/\{(\w+)\}/, (_, name) => needed[name])}`);
    await page.evaluate(() => globalThis.untilShown());
  }
  return PAGES.map((path) => [
    `Console ${path}`,
    async (time) => {
      await time(`Console ${path}`, () => show(path));
      // An open page would go on asking, in the other tenant's turn.
      await page.goto('about:blank');
    },
  ]);
}
