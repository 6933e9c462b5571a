import { hash } from 'node:crypto';
import type { FastifyReply } from 'fastify';

// The pages are strings, since the compiler copies no other kind of file into dist.
const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 40rem; margin: 8vh auto; padding: 0 1.25rem; }
header { font-weight: 600; color: light-dark(#1f6f54, #6fd0ab); }
h1 { margin: 0.25rem 0 1rem; font-size: 1.6rem; line-height: 1.2; }
[hidden] { display: none; }
form { max-width: 24rem; }
label { display: block; margin: 1rem 0; font-weight: 500; }
input, button { box-sizing: border-box; padding: 0.55rem 0.75rem; border-radius: 6px; font: inherit; }
input { display: block; width: 100%; margin-top: 0.25rem; border: 1px solid #888; font-weight: 400; }
button { border: 0; background: #1f6f54; color: #fff; font-weight: 600; cursor: pointer; }
button:disabled { opacity: 0.6; }
pre { padding: 0.75rem; border-radius: 6px; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere; }
pre, code { font: 0.85rem/1.5 ui-monospace, monospace; }
ol { padding-left: 1.25rem; }
small { font-weight: 400; opacity: 0.75; }
[role=alert] { color: light-dark(#b3261e, #ffb4ab); }
`;

// Every page names the server as the browser reached it, also under a proxy's path.
const PRELUDE = String.raw`
const serverUrl = location.origin + location.pathname.replace(/\/app(\/.*)?$/, '');
const fill = (name, text) => {
  for (const slot of document.querySelectorAll('[data-' + name + ']')) slot.textContent = text;
};
fill('url', serverUrl);
`;

export const SERVER_URL = '<span data-url>URL</span>';
export const WHERE_TO_RUN = `<p><small>In a clone, <code>countersign</code> is
<code>node dist/apps/server/src/main.js</code>.</small></p>`;

export interface Page {
  readonly html: string;
  readonly headers: Readonly<Record<string, string>>;
}

const allow = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

/** What varies is added by the page's own script, and never as markup. */
export function page(title: string, body: string, ownScript: string): Page {
  const script = PRELUDE + ownScript;
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(STYLE)}`,
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ];
  return {
    html: `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} - Countersign</title>
<style>${STYLE}</style>
<header>Countersign</header>
<main>${body}</main>
<script type="module">${script}</script>
</html>
`,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': policy.join('; '),
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    },
  };
}

export function send(reply: FastifyReply, { html, headers }: Page): void {
  void reply.headers(headers).send(html);
}
