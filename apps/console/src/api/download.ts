import { SERVER_URL } from './address';
import { sendSignedIn } from './client';

const KEEP_BLOB_MS = 60_000;

/** The browser fetches it, and writes it to disk as it comes. */
export function saveFrom(href: string, name = ''): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function saveBlob(blob: Blob, name?: string): void {
  const href = URL.createObjectURL(blob);
  saveFrom(href, name);
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}

/** Saves what a GET of the path answers, under the server's name for it. A link could send no token. */
export async function download(path: string): Promise<void> {
  const response = await sendSignedIn(new Request(SERVER_URL + path));
  const name = /filename\*=UTF-8''(.+)/.exec(
    response.headers.get('content-disposition') ?? '',
  )?.[1];
  saveBlob(await response.blob(), name && decodeURIComponent(name));
}
