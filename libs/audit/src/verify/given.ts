import { isRecord } from '#libs/kernel';
import {
  fingerprintOf,
  isSignatureGood,
  parsePublicKey,
  publicKeyText,
  type SignedHead,
  signedHeadSchema,
} from '../format/head.js';
import { parseJson } from '../format/lines.js';
import { readLines } from '../format/read-lines.js';

// Enough for a pretty-printed head or key.
const LINES_KEPT = 40;
// Around what was kept in a chat or a ticket.
const CODE_FENCE = /^\s*```\w*\s*$/;

/** The readings of a file: its end as one text and, as it may be an export, its last line. */
async function readingsOf(source: AsyncIterable<Uint8Array>): Promise<string[]> {
  let tail: string[] = [];
  for await (const lines of readLines(source)) {
    tail = [...tail, ...lines.filter((line) => line.trim() !== '')].slice(-LINES_KEPT);
  }
  const whole = tail.filter((line) => !CODE_FENCE.test(line)).join('\n');
  return [whole, tail.at(-1) ?? ''].map((text) => text.trim());
}

function fingerprintIn(text: string): string | undefined {
  const hex = /^(?:sha256:)?([0-9a-f]{64})$/i.exec(text)?.[1];
  if (hex) return `sha256:${hex.toLowerCase()}`;
  const json = parseJson(text);
  const keyText = json ? String(json.publicKey) : text;
  const key = parsePublicKey(keyText.replaceAll(/-----[A-Z ]+-----|\\[rn]|["\s]/g, ''));
  return key && fingerprintOf(publicKeyText(key));
}

/** Takes PEM, base64, a fingerprint, the reply of the key's route, a head or an export. */
export async function readFingerprint(
  source: AsyncIterable<Uint8Array>,
): Promise<string | undefined> {
  return (await readingsOf(source)).map(fingerprintIn).find(Boolean);
}

/** PowerShell and others write the time anew when they save JSON. What was signed is the instant. */
function headIn(text: string): SignedHead | undefined {
  const saved = parseJson(text);
  if (!isRecord(saved?.head)) return undefined;
  const signedAt = new Date(String(saved.head.signedAt)).toJSON();
  return signedHeadSchema.safeParse({ ...saved, head: { ...saved.head, signedAt } }).data;
}

/** Takes a head, however it is laid out, or an export. One that is badly signed does not count. */
export async function readHead(source: AsyncIterable<Uint8Array>): Promise<SignedHead | undefined> {
  return (await readingsOf(source)).map(headIn).find((head) => head && isSignatureGood(head));
}
