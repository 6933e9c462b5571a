import { existsSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { Wsdl } from './wsdl.js';
import { bidsOf, everyChange, nameOf, startYandex, statusOf } from './yandex-rig.js';

const FOLDER = new URL('../../../../shared/reference/schemas/yandex-direct/', import.meta.url);

/** Where live v501 is known to be ahead of these files. Nothing else may differ. */
const KNOWN_GAPS = ['ads GetResponse.Ads.Type: RESPONSIVE_AD is not in AdTypeEnum'];

const hasSchemas = existsSync(FOLDER);
if (!hasSchemas)
  process.stderr.write(`Skipping the Yandex Direct schema check: no ${FOLDER.pathname}\n`);

const wsdls = new Map<string, Wsdl>();
function wsdlOf(service: string) {
  if (!wsdls.has(service)) wsdls.set(service, new Wsdl(FOLDER, service));
  return wsdls.get(service)!;
}

async function recordTraffic() {
  const rig = await startYandex({ pageRows: 10 });
  for (const [change] of await everyChange(rig)) await rig.send(change);
  const { campaignId, groups } = await rig.open('Столы');
  // The last of each empties the list, which is sent as null.
  for (const groupId of [undefined, groups[0].id]) {
    const change = { kind: 'negatives', campaignId, groupId };
    await rig.send({ ...change, action: 'add', phrases: ['фото'] });
    const phrases = (await rig.client().listNegatives([campaignId])).map(({ text }) => text);
    await rig.send({ ...change, action: 'remove', phrases });
  }
  await rig.client().listNegatives();
  const grinders = await rig.open('Кофемолки', rig.accounts[1]);
  // The second pause is answered with a warning.
  for (const change of [
    bidsOf(grinders, 8),
    statusOf(grinders, 'paused'),
    statusOf(grinders, 'paused'),
  ]) {
    await rig.send(change, rig.accounts[1]);
  }
  await rig.platform.discover(rig.grantFor({ accessToken: 'sandbox-advertiser-anna' }));
  // What the adapter never asks for: an item's error, and the fields that it does not use.
  await rig.raw('json/v501/campaigns', {
    method: 'unarchive',
    params: { SelectionCriteria: { Ids: [1] } },
  });
  await rig.raw('json/v501/clients', {
    method: 'get',
    params: { FieldNames: ['Type', 'VatRate', 'Archived', 'Grants'] },
  });
  await rig.raw('json/v501/ads', {
    method: 'get',
    params: {
      SelectionCriteria: { CampaignIds: [Number((await rig.open('Столы')).id)] },
      FieldNames: ['Type', 'CampaignId', 'StatusClarification'],
      ResponsiveAdFieldNames: ['Href'],
    },
  });
  return rig.tap.seen.filter(({ path }) => path.includes('/v501/'));
}

(hasSchemas ? describe : describe.skip)("Yandex's WSDL", () => {
  it("fits the adapter's requests and the emulator's replies", async () => {
    const traffic = await recordTraffic();
    const problems = traffic.flatMap((seen) => {
      const [service, method] = nameOf(seen).split('.');
      const message = method[0].toUpperCase() + method.slice(1);
      const wsdl = wsdlOf(service);
      return [
        ...wsdl.problems(`${message}Request`, seen.body, 'params'),
        ...(seen.reply!.startsWith('{"error"')
          ? []
          : wsdl.problems(`${message}Response`, seen.reply!, 'result')),
      ].map((problem) => `${service} ${problem}`);
    });
    expect([...new Set(problems)]).toEqual(KNOWN_GAPS);
    // All 19 methods that the adapter calls, and unarchive.
    expect(new Set(traffic.map(nameOf)).size).toBe(20);
    expect(traffic.filter(({ body }) => body.includes('"NegativeKeywords":null'))).toHaveLength(2);
  });

  it.each([
    ['keywordbids', 'SetRequest', { KeywordBids: [{ KeywordId: 1, Bid: 1 }] }, 'Bid: unknown'],
    ['keywordbids', 'SetRequest', { KeywordBids: [{ KeywordId: '1' }] }, 'not xsd:long'],
    ['keywordbids', 'SetRequest', { KeywordBids: { KeywordId: 1 } }, 'not an array'],
    ['keywordbids', 'SetResponse', { SetResults: [{ Id: 1 }] }, 'Id: unknown'],
    ['ads', 'GetRequest', { SelectionCriteria: {}, FieldNames: ['Title'] }, 'not in AdFieldEnum'],
    [
      'ads',
      'AddRequest',
      { Ads: [{ AdGroupId: 1, TextAd: { Title: 'a', Text: 'b' } }] },
      'Mobile: missing',
    ],
    ['campaigns', 'GetResponse', { Campaigns: [{ Name: null }] }, 'Name: null'],
  ])('can fail: %s %s %j', (service, message, value, problem) => {
    expect(wsdlOf(service).problems(message, JSON.stringify({ value }), 'value')).toEqual([
      expect.stringContaining(problem),
    ]);
  });
});
