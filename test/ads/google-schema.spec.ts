import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { everyWrite, startRig } from './rig.js';

const SCHEMA_FILE = new URL(
  '../../../shared/reference/schemas/google-ads/google-ads-v26.schema.json',
  import.meta.url,
);

const MESSAGES = {
  'customers:listAccessibleCustomers': 'ListAccessibleCustomers',
  'googleAds:search': 'SearchGoogleAds',
  'campaigns:mutate': 'MutateCampaigns',
  'campaignBudgets:mutate': 'MutateCampaignBudgets',
  'adGroups:mutate': 'MutateAdGroups',
  'adGroupCriteria:mutate': 'MutateAdGroupCriteria',
};

const hasSchema = existsSync(SCHEMA_FILE);
if (!hasSchema)
  process.stderr.write(`Skipping the Google Ads schema check: no ${SCHEMA_FILE.pathname}\n`);

async function recordTraffic() {
  const rig = await startRig({ pageRows: 5 });
  try {
    const { items } = await rig.call('list_campaigns', {});
    for (const { accountId, id } of items)
      await rig.call('get_campaign', { accountId, campaignId: id });
    await rig.control('faults', { fault: 'rate_limit', count: 1 });
    await rig.control('faults', { fault: 'expire_token', count: 1 });
    const writes = await everyWrite(rig);
    await rig.call('adjust_budget', { ...writes['daily budget'][1], amount: '999999999999' });
    for (const [tool, args] of [writes.pause, writes.pause, ...Object.values(writes)]) {
      await rig.execute(tool, await rig.call(tool, args));
    }
    return rig.tap.seen.filter(({ path }) => !path.endsWith('/token'));
  } finally {
    await rig.close();
  }
}

(hasSchema ? it : it.skip)(
  "the adapter's requests and the emulator's replies fit Google's v26 schema",
  async () => {
    const ajv = new Ajv2020({ strict: false, validateFormats: false, inlineRefs: false });
    ajv.addSchema(JSON.parse(readFileSync(SCHEMA_FILE, 'utf8')), 'google');
    const checked = new Set<string>();
    const check = (name: string, value: unknown) => {
      checked.add(name);
      ajv.validate(`google#/$defs/${name}`, value);
      expect({ name, errors: ajv.errors }).toEqual({ name, errors: null });
    };

    for (const { path, body, status, reply } of await recordTraffic()) {
      const message = `services.${MESSAGES[path.split('/').at(-1)!]}`;
      if (body) check(`${message}Request`, JSON.parse(body));
      const answer = JSON.parse(reply!);
      if (status === 200) check(`${message}Response`, answer);
      for (const { '@type': _type, ...failure } of answer.error?.details ?? []) {
        check('errors.GoogleAdsFailure', failure);
      }
    }
    // Five requests with a body, six replies and the failure.
    expect(checked.size).toBe(12);
  },
);
