import { domainToUnicode } from 'node:url';
import { z } from 'zod';

// Parsers disagree over backslashes and over what stands before an "@", so the host that the
// approver is shown might not be the one that a visitor reaches.
const PLAIN_URL = /^https?:\/\/[^/?#@\\]+([/?#][^\\]*)?$/i;
const DOMAIN = /^[\w-]+(\.[\w-]+)+$/;

/** In lower case and punycode, and without a leading "www". */
function domainOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  return new URL(url).hostname.replace(/^www\.(?=.*\..)|\.$/g, '');
}

/** Kept as it was written, since it may hold the platform's macros, such as {keyword}. */
export const landingUrlSchema = z
  .string()
  .trim()
  .max(2_048)
  .refine(
    (url) => PLAIN_URL.test(url) && !/[\s\p{C}]/u.test(url) && DOMAIN.test(domainOf(url) ?? ''),
    'must be an http:// or https:// URL with a domain, and no user name, password, space or backslash',
  );

export function domainWarnings(url: string, usedUrls: readonly string[]): string[] {
  const domain = domainOf(url) ?? url;
  if (usedUrls.some((used) => domainOf(used) === domain)) return [];
  const unused = `No ad in this account leads to the domain ${domain}. Check that it is yours.`;
  const shown = domainToUnicode(domain);
  if (shown === domain) return [unused];
  return [
    unused,
    `The domain reads as "${shown}" but is ${domain}: it has letters outside ASCII, which can imitate another name.`,
  ];
}
