// The peer: it asks for what our server asked for, parses the replies, and does nothing with them.
import { toMicros } from '../../../dist/libs/kernel/src/index.js';

const HOP_HEADERS = new Set(['host', 'connection', 'content-length']);

const parse = (text) =>
  /^\s*[[{]/.test(text) ? JSON.parse(text) : text.split('\n').map((line) => line.split('\t'));

/** All are sent at once, except that a page which needs a token waits for the page before it. */
export function replayer(http, served) {
  const lanes = new Map();
  // A report that was still being built gave no reply to parse.
  for (const { method, path, headers, body } of served.filter(({ status }) => status === 200)) {
    const lane = JSON.stringify([path, headers, body], (name, value) =>
      name === 'pageToken' || name === 'content-length' ? undefined : value,
    );
    const request = {
      method,
      path,
      headers: Object.fromEntries(
        Object.entries(headers).filter(([name]) => !HOP_HEADERS.has(name)),
      ),
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    };
    lanes.set(lane, [...(lanes.get(lane) ?? []), request]);
  }
  async function follow(lane) {
    const replies = [];
    for (const request of lane) replies.push(parse(await http.send(request)));
    return replies;
  }
  return async () => (await Promise.all([...lanes.values()].map(follow))).flat();
}

function* figuresIn(reply) {
  if (Array.isArray(reply)) {
    const [header, ...lines] = reply;
    for (const cells of lines.filter(({ length }) => length > 1)) {
      const cell = (name) => cells[header.indexOf(name)];
      yield [`yandex ${cell('CampaignId')}`, cell('Impressions'), cell('Clicks'), cell('Cost')];
    }
    return;
  }
  for (const { campaign, metrics } of (reply.results ?? []).filter((row) => row.metrics)) {
    yield [`google ${campaign.id}`, metrics.impressions, metrics.clicks, metrics.costMicros];
  }
  for (const { id, rows = [] } of reply.items ?? []) {
    for (const { base } of rows) {
      yield [`vk ${id}`, base.shows, base.clicks, toMicros(String(base.spent))];
    }
  }
}

/** What a right report must add up to. Currencies are mixed, since it is only a checksum. */
export function checksumOf(replies) {
  const campaigns = new Set();
  const sums = { impressions: 0, clicks: 0, spendMicros: 0n };
  for (const reply of replies) {
    for (const [campaign, impressions = 0, clicks = 0, spendMicros = 0] of figuresIn(reply)) {
      if (Number(impressions) > 0) campaigns.add(campaign);
      sums.impressions += Number(impressions);
      sums.clicks += Number(clicks);
      sums.spendMicros += BigInt(spendMicros);
    }
  }
  return { campaigns: campaigns.size, ...sums };
}
