import type { FinishedConsent } from '#libs/ads';
import type { Refusal } from '#libs/kernel';
import { asText, type Page, page } from './page.js';

const MAX_LISTED = 50;

/** Isolated, so that a name's direction marks cannot reorder our words. */
const named = (text: string): string => `<bdi>${asText(text)}</bdi>`;

function list(rows: readonly string[]): string {
  const more = rows.length > MAX_LISTED ? [`and ${rows.length - MAX_LISTED} more`] : [];
  const items = [...rows.slice(0, MAX_LISTED), ...more].map((row) => `<li>${row}`);
  return `<ul>${items.join('\n')}</ul>`;
}

export function connectedPage(done: FinishedConsent): Page {
  const title = asText(done.platformTitle);
  const accounts = done.accounts.map(({ name, id }) => `${named(name)} <code>${asText(id)}</code>`);
  const skipped = done.skipped.map(
    ({ externalId, reason }) => `<code>${asText(externalId)}</code>: ${named(reason)}`,
  );
  return page(
    'Connected',
    `<h1>${title} is connected</h1>
<p>The tenant <strong>${named(done.tenantName)}</strong> can now read and change these ad accounts.</p>
<p role="alert">If you did not start this yourself, but opened a link that someone sent you, they now
have that access. Withdraw it at once in your ${title} account, where it lists connected apps.</p>
${list(accounts)}
${skipped.length > 0 ? `<p>These cannot be used:</p>${list(skipped)}` : ''}`,
    '',
  );
}

export const notConnectedPage = ({ code, message }: Refusal): Page =>
  page(
    'Not connected',
    `<h1>Nothing was connected</h1>
<p role="alert">${asText(message)}</p>
<p><small><code>${asText(code)}</code></small></p>`,
    '',
  );
