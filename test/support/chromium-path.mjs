import which from 'which';

// The first is Chromium without its window, which takes much less CPU.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

export const chromiumPath =
  process.env.CHROMIUM_PATH ??
  NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
