import type { AdChange } from '../../port/change.js';

const NARROW = /[!,.;:"]/g;
const MAX_URL_LENGTH = 1_024;

interface TextRule {
  readonly characters: number;
  /** How many narrow characters may come on top. Where there is no such allowance, all count. */
  readonly narrow?: number;
  readonly word: number;
}

const TITLE: TextRule = { characters: 56, word: 22 };
const SECOND_TITLE: TextRule = { characters: 30, narrow: 15, word: 22 };
const TEXT: TextRule = { characters: 81, narrow: 15, word: 23 };

/** One rule for each text that the format can hold. */
const FORMATS = {
  ResponsiveAd: {
    headlines: Array<TextRule>(7).fill(TITLE),
    descriptions: Array<TextRule>(3).fill(TEXT),
  },
  TextAd: { headlines: [TITLE, SECOND_TITLE], descriptions: [TEXT] },
};

export type AdFormat = keyof typeof FORMATS;

function flawIn(text: string, rule: TextRule): string | undefined {
  const narrow = rule.narrow === undefined ? 0 : (text.match(NARROW)?.length ?? 0);
  if (text.length - narrow > rule.characters) {
    const besides = rule.narrow === undefined ? '' : ' besides ! , . ; : "';
    return `has ${text.length - narrow} characters${besides}, and may have ${rule.characters}`;
  }
  if (narrow > (rule.narrow ?? 0)) return `may have ${rule.narrow} of the marks ! , . ; : "`;
  if (text.split(/[\s\-!,.;:"]/).some((word) => word.length > rule.word)) {
    return `has a word of more than ${rule.word} characters`;
  }
  if (/[\p{Cc}\p{Emoji_Presentation}]/u.test(text)) return 'may have no emoji or line break';
  return text.includes(' ,') ? 'may have no space before a comma' : undefined;
}

/** Every reason why Yandex would refuse these texts, so that one more try can mend them all. */
export function flawsInAd(ad: AdChange, format: AdFormat): string[] {
  const flaws = (['headlines', 'descriptions'] as const).flatMap((field) => {
    const rules = FORMATS[format][field];
    const texts = ad[field];
    if (texts.length === 0 || texts.length > rules.length) {
      return `${field}: an ad in this group takes ${rules.length > 1 ? '1 to ' : ''}${rules.length}, not ${texts.length}`;
    }
    return texts.flatMap((text, index) => {
      const flaw = flawIn(text, rules[index] as TextRule);
      return flaw ? `${field}.${index}: ${flaw}` : [];
    });
  });
  if (ad.url.length > MAX_URL_LENGTH) flaws.push(`url: may have ${MAX_URL_LENGTH} characters`);
  return flaws;
}
