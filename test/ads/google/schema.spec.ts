import { existsSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { startRig } from '../rig.js';
import type { Seen } from '../wire-tap.js';
import { campaignOf, everyChange, isToken, lastDays, LIMITS } from './google-rig.js';

const SCHEMA_FILE = new URL(
  '../../../../shared/reference/schemas/google-ads/google-ads-v26.schema.json',
  import.meta.url,
);

const MESSAGES = {
  'customers:listAccessibleCustomers': 'ListAccessibleCustomers',
  'googleAds:search': 'SearchGoogleAds',
  'campaigns:mutate': 'MutateCampaigns',
  'campaignBudgets:mutate': 'MutateCampaignBudgets',
  'adGroups:mutate': 'MutateAdGroups',
  'adGroupCriteria:mutate': 'MutateAdGroupCriteria',
  'adGroupAds:mutate': 'MutateAdGroupAds',
};

const hasSchema = existsSync(SCHEMA_FILE);
if (!hasSchema)
  process.stderr.write(`Skipping the Google Ads schema check: no ${SCHEMA_FILE.pathname}\n`);

// The schema is a cut of Google's, without these resources and the envelope of googleAds:mutate.
const isOutsideSchema = ({ body }: Seen) =>
  /FROM (conversion_action|campaign_criterion|\w*search_term_view)/.test(body);
const ENVELOPE_PARTS = {
  adGroupOperation: 'AdGroupOperation',
  adGroupCriterionOperation: 'AdGroupCriterionOperation',
  adGroupResult: 'MutateAdGroupResult',
  adGroupCriterionResult: 'MutateAdGroupCriterionResult',
};

async function recordTraffic() {
  const rig = await startRig({ pageRows: 10 });
  try {
    for (const account of rig.accounts) {
      const client = rig.client(account);
      await Promise.all([client.readFunds(), client.listLandingUrls(), client.amountUnits()]);
      await client.listCampaigns({ includeRemoved: true });
      for (const level of ['campaign', 'group', 'keyword'] as const) {
        await client.readMetrics({ level, ...lastDays(2) });
        await client.readMetrics({ level, ...lastDays(1), goalIds: ['2'] });
      }
    }
    const client = rig.client();
    const changes = await everyChange(rig);
    const [[bids], [ad], [pause], [target]] = [
      changes.bids,
      changes.ad,
      changes.pause,
      changes['target CPA'],
    ];
    const { campaignId } = bids;
    const phrases = ['diy', '"tea jobs"', '[tea bags]'];
    const negatives = { kind: 'negatives', campaignId, groupId: ad.groupId, phrases };
    for (const action of ['add', 'remove']) {
      await client.rehearse({ ...negatives, action });
      expect(await client.send({ ...negatives, action }, LIMITS)).toMatchObject({
        outcome: 'applied',
      });
    }
    const refused = [
      { ...negatives, action: 'add', phrases: ['50% off'] },
      { ...bids, bids: [bids.bids[0], { ...bids.bids[1], micros: '1' }] },
      { ...ad, descriptions: ['Buy!!', 'Now.'] },
    ];
    for (const [change] of Object.values(changes)) {
      await client.rehearse(change);
      await client.send(change, LIMITS);
      await client.shows(change);
    }
    for (const change of refused) await client.send(change, LIMITS);
    for (const name of ['Returning visitors', 'Rooibos']) {
      const { client: owner, campaignId } = await campaignOf(rig, name);
      await owner.send({ ...target, campaignId }, LIMITS);
    }
    for (const fault of ['expire_token', 'rate_limit']) {
      await rig.control('faults', { fault, count: 1 });
      await client.send(pause, LIMITS);
    }
    return rig.tap.seen.filter((seen) => !isToken(seen) && !isOutsideSchema(seen));
  } finally {
    await rig.close();
  }
}

(hasSchema ? describe : describe.skip)("Google's v26 schema", () => {
  let schema;
  let traffic: Seen[];
  beforeAll(async () => {
    schema = JSON.parse(readFileSync(SCHEMA_FILE, 'utf8'));
    traffic = await recordTraffic();
  });

  it("fits the adapter's requests and the emulator's replies", () => {
    const ajv = new Ajv2020({ strict: false, validateFormats: false, inlineRefs: false });
    ajv.addSchema(schema, 'google');
    const checked = new Set<string>();
    const check = (name: string, value: unknown) => {
      checked.add(name);
      ajv.validate(`google#/$defs/${name}`, value);
      expect({ name, errors: ajv.errors }).toEqual({ name, errors: null });
    };

    for (const { path, body, status, reply } of traffic) {
      const message = MESSAGES[path.split('/').at(-1)!];
      const [request, answer] = [body && JSON.parse(body), JSON.parse(reply!)];
      if (message) {
        if (request) check(`services.${message}Request`, request);
        if (status === 200) check(`services.${message}Response`, answer);
      } else {
        const parts = [...request.mutateOperations, ...(answer.mutateOperationResponses ?? [])];
        for (const [key, part] of parts.flatMap(Object.entries))
          check(`services.${ENVELOPE_PARTS[key]}`, part);
      }
      const { details = [] } = answer.error ?? answer.partialFailureError ?? {};
      for (const { '@type': _type, ...failure } of details)
        check('errors.GoogleAdsFailure', failure);
    }
    // Six requests with a body, seven replies, the envelope's four parts and the failure.
    expect(checked.size).toBe(18);
  });

  it('has every field that a query selects or filters on', () => {
    const has = (message: string, [name, ...rest]: string[]) => {
      const { properties = {} } = schema.$defs[message] ?? {};
      const [, field] =
        Object.entries(properties).find(([key, each]) => (each['x-proto'] ?? key) === name) ?? [];
      return Boolean(field) && (rest.length === 0 || has(field.$ref.split('/').at(-1), rest));
    };
    const fields = new Set(
      traffic.flatMap(
        ({ body }) => (body && JSON.parse(body).query?.match(/\b[a-z_]+(\.[a-z_]+)+/g)) || [],
      ),
    );
    expect(fields.size).toBeGreaterThan(60);
    expect([...fields].filter((field) => !has('services.GoogleAdsRow', field.split('.')))).toEqual(
      [],
    );
  });
});
