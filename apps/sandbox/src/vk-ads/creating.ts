import { z } from 'zod';
import { type Checked, parseBody } from './edits.js';
import { failure, invalidField } from './failure.js';
import { imageView, mapValues } from './resources.js';
import { type Banner, type Group, STATUSES, type User, type World } from './world.js';

const LINK_CHECK_MS = 150;
const MODERATION_MS = 60_000;
const MAX_BANNERS_IN_GROUP = 100;
const MAX_EXCLAMATION_MARKS = 2;
// The one pattern that the sandbox's packages allow.
const TEXT_LIMITS = { title_40_vkads: 40, text_90: 90, cta_sites_full: 30, about_company_115: 115 };
const IMAGE_SIDES = { icon_256x256: 256, image_600x600: 600 };
const PNG_SIGNATURE = '89504e470d0a1a0a';

const referenceSchema = z.strictObject({ id: z.int() });
const bannerSchema = z.strictObject({
  name: z.string().default(''),
  status: z.enum(STATUSES).default('active'),
  urls: z.strictObject({ primary: referenceSchema }),
  content: z.record(z.string(), referenceSchema),
  textblocks: z.record(z.string(), z.strictObject({ text: z.string().min(1) })),
});

type BannerBody = z.infer<typeof bannerSchema>;

function nextId({ ids }: World): number {
  if (ids.next >= ids.end) throw failure(400, 'limit_exceeded', 'This sandbox account is full');
  return ids.next++;
}

export function registerLink(world: World, user: User, body: unknown): object {
  const { url } = parseBody(z.strictObject({ url: z.string() }), body);
  if (!URL.canParse(url)) throw invalidField('url', 'invalid_url', 'Invalid URL');
  if (!/^https?:/i.test(url)) throw invalidField('url', 'unknown_scheme', 'Unknown scheme');
  let link = user.links.find((each) => each.url === url);
  if (!link) {
    link = { id: nextId(world), url, checkedAtMs: Date.now() + LINK_CHECK_MS };
    user.links.push(link);
  }
  return { id: link.id };
}

/** VK goes by the file's name, whatever is in it. The sandbox takes PNG only. */
export async function uploadImage(world: World, user: User, form: FormData): Promise<object> {
  const file = form.get('file');
  if (file === null || typeof file === 'string') throw invalidField('file', 'required', 'No file');
  const bytes = Buffer.from(await file.arrayBuffer());
  const isPng = bytes.length >= 24 && bytes.toString('hex', 0, 8) === PNG_SIGNATURE;
  if (!isPng || !/\.png$/i.test(file.name)) {
    throw failure(400, 'format_not_supported', 'The file format is not supported');
  }
  const size = { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
  const image = { id: nextId(world), ...size };
  user.images.push(image);
  return imageView(image);
}

function checkRoles(user: User, { content, textblocks }: BannerBody): void {
  const rolesOf = (...sections: object[]): string => sections.flatMap(Object.keys).sort().join();
  if (rolesOf(content) !== rolesOf(IMAGE_SIDES) || rolesOf(textblocks) !== rolesOf(TEXT_LIMITS)) {
    throw invalidField('patterns', 'bad_value', 'The roles match no pattern of the package');
  }
  for (const [role, side] of Object.entries(IMAGE_SIDES)) {
    const image = user.images.find(({ id }) => id === content[role]?.id);
    const code = !image ? 'bad_value' : image.width === side ? 'bad_height' : 'bad_width';
    if (image?.width !== side || image.height !== side) {
      throw invalidField(`content.${role}`, code, `Needs an image of ${side}x${side}`);
    }
  }
  for (const [role, limit] of Object.entries(TEXT_LIMITS)) {
    const text = textblocks[role]?.text ?? '';
    if (Array.from(text).length > limit) {
      throw invalidField(`textblocks.${role}`, 'bad_value', `At most ${limit} characters`);
    }
    if (text.split('!').length - 1 > MAX_EXCLAMATION_MARKS) {
      throw invalidField(`textblocks.${role}`, 'excluation_signs_limit', 'Too many "!"');
    }
  }
}

export function checkNewBanner(world: World, user: User, group: Group, body: unknown): Checked {
  const parsed = parseBody(bannerSchema, body);
  if (group.status === 'deleted') throw invalidField('ad_group', 'invalid_ad_group', 'Deleted');
  if (group.banners.filter(({ status }) => status !== 'deleted').length >= MAX_BANNERS_IN_GROUP) {
    throw invalidField('ad_group', 'ad_group_banners_limit', 'The group is full');
  }
  const link = user.links.find(({ id }) => id === parsed.urls.primary.id);
  if (!link) throw invalidField('urls.primary', 'url_not_valid', 'Unknown link');
  if (link.checkedAtMs > Date.now()) {
    throw invalidField('urls.primary', 'url_not_checked', 'The link has not been checked yet');
  }
  checkRoles(user, parsed);
  const banner: Banner = {
    id: nextId(world),
    name: parsed.name,
    status: parsed.status,
    group,
    link,
    content: mapValues(parsed.content, ({ id }) => id),
    texts: mapValues(parsed.textblocks, ({ text }) => text),
    allowedAtMs: Date.now() + MODERATION_MS,
  };
  return {
    operation: 'create_ad',
    targetId: banner.id,
    resourceName: `banners/${banner.id}`,
    apply() {
      group.banners.push(banner);
      user.banners.push(banner);
      return { id: banner.id };
    },
  };
}
