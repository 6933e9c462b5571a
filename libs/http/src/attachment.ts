const MAX_SUFFIX_LETTERS = 60;

/** A Content-Disposition. Only the letters and digits of `suffix`, which is a user's text, get into the name. */
export function attachment(stem: string, extension: string, suffix = ''): string {
  const words = suffix.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const tail = Array.from(['', ...words].join('-'))
    .slice(0, MAX_SUFFIX_LETTERS)
    .join('');
  return `attachment; filename="${stem}.${extension}"; filename*=UTF-8''${stem}${encodeURIComponent(tail)}.${extension}`;
}
