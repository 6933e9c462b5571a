import { Readable } from 'node:stream';
import { beforeAll, expect, it, jest } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { verifyExport } from '#libs/audit';
import { RefusalError } from '#libs/kernel';
import { randomFor } from '../../chaos/random.mjs';
import { eventually } from '../../support/eventually.js';
import { legacy, sendMcp } from '../../support/mcp.js';
import { useUpstreams } from '../../support/upstream.js';
import { useWorld } from '../../support/world.js';
import { toJson } from '../wrong-input.js';
import { HINTS, STAYS_OUT } from './hints.js';
import { aimedAt, fitting, PLAIN, spoiled, VARIED } from './inputs.js';
import { Stage } from './stage.js';
import { type Reply, type Target, targetsOf } from './targets.js';

const SEED = Number(process.env.GENERATED_SEED ?? 0);
/** For each route and tool, beside one plain call and one with each id of the other tenant's. */
const COUNT = Number(process.env.GENERATED_COUNT ?? 4);
const ONLY = RegExp(process.env.GENERATED_ONLY ?? '');
const THEIR_LABEL = 'of the other tenant';
const ANY_ID = { type: 'string', minLength: 1, maxLength: 200 };
// These are the keys to their things, and whoever holds one is meant to get in.
const BEARER_LINKS = ['reports', 'downloads', 'requests'];

const world = useWorld({
  env: { UNPAID_CALLS_PER_MINUTE: '1000000', STARTING_CREDIT: '1000' },
  takesSandboxPayments: true,
});
const startUpstream = useUpstreams();
let partyUrl: string, ours: Stage, theirs: Stage, all: Target[], targets: Target[];

const faults: string[] = [];
const gotIn = new Set<string>();
const lastRefusals = new Map<string, string>();
/** The other tenant's ids that we sent, which our own log may then repeat. */
const lent = new Set<string>();

const openOurs = () => Stage.open(world, partyUrl, 'of our own', Stage.platformOf(SEED));

beforeAll(async () => {
  // Input can also break what runs later: a projection, a saga or a delivery.
  jest.spyOn(Logger.prototype, 'error').mockImplementation(({ msg, error }) => {
    if (error && !(error instanceof RefusalError)) faults.push(`${msg}: ${error.stack}`);
  });
  partyUrl = new URL((await startUpstream()).url).origin;
  ours = await openOurs();
  theirs = await Stage.open(world, partyUrl, THEIR_LABEL, Stage.platformOf(SEED));
  await ours.addDesk();
  const { tools } = (await sendMcp(ours.agent, legacy('tools/list'))).body.result;
  all = targetsOf(await ours.owner.ok('GET', '/openapi.json'), tools);
  targets = all.filter(({ name }) => ONLY.test(name));
  // Before any list of ours is read, so that each could show one.
  for (const collection of new Set(all.flatMap((each) => Object.values(collectionsIn(each))))) {
    if (!BEARER_LINKS.includes(collection)) await theirs.thingOf(collection);
  }
});

/** By field, such as `approvalId` or `memberIds`, the collection that it names things of. */
function collectionsIn({ schema, inPath }: Target): Record<string, string> {
  const fields = JSON.stringify({ ...schema, components: undefined }).matchAll(
    /"((?:keep)?([A-Za-z]+)Ids?)":/g,
  );
  const inInput = [...fields].map(([, field, thing]) => [
    field,
    thing === 'endpoint' ? 'model-endpoints' : `${thing!.toLowerCase()}s`,
  ]);
  return { ...Object.fromEntries(inInput), ...inPath };
}

async function realValuesOf(stage: Stage, target: Target) {
  const values = { ...stage.scene, groupIds: stage.scene.groupId };
  for (const [field, collection] of Object.entries(collectionsIn(target))) {
    values[field] ??= collection === 'tools' ? 'refund' : await stage.thingOf(collection);
  }
  return values;
}

function leakIn({ text }: Reply) {
  const { scene, made, owner } = theirs;
  const ids = [scene.tenantId, scene.accountId, scene.keyId, owner.session.memberId];
  const traces = [THEIR_LABEL, owner.email, ...ids, ...made.values()];
  return traces.find((trace) => !lent.has(trace) && text.includes(trace));
}

const availableToUs = async () => Number((await ours.owner.balance()).available);

async function send(target: Target, ids, generated: unknown, isTheirs = false) {
  const input = aimedAt(partyUrl, generated);
  const before = target.isTool && (await availableToUs());
  const reply = await target.send(ours, ids, input);
  const { status, code, text } = reply;
  const fault = (what: string) => {
    const inPath = Object.keys(target.inPath).map((name) => ids[name]);
    const sent = toJson([...inPath, input]).replace(/(.{1,12}?)\1{20,}/gsu, '$1…');
    faults.push(`${target.name} ${what}: ${sent.slice(0, 900)} -> ${text.slice(0, 300)}`);
  };
  // A 502 tells of the other party, which a generated address or token may well displease.
  if (status >= 500 && status !== 502) fault(`answered ${status}`);
  if (status >= 400 && target.isTool && (await availableToUs()) < before) fault('took a fee');
  if (leakIn(reply)) fault(`showed the other tenant's ${leakIn(reply)}`);
  if (isTheirs && status < 300) fault("took the other tenant's id");
  if (![400, 401, 404].includes(status) && code !== 'invalid_input') gotIn.add(target.name);
  else if (!lastRefusals.has(target.name)) lastRefusals.set(target.name, text.slice(0, 200));
  return reply;
}

/** So that generated arguments reach the platform, and come back in receipts and exports. */
async function approveIfAsked({ text }: Reply) {
  const { owner } = ours;
  const { id, status, version } = JSON.parse(text);
  // The calls that follow need the campaign.
  if (status !== 'pending' || text.includes('"archive"')) return;
  await owner.decide('approve', { id, version });
  await eventually(async () => {
    const approval = await owner.ok('GET', `/v1/approvals/${id}`);
    expect(['approved', 'executing']).not.toContain(approval.status);
  });
  await owner.ok('GET', `/v1/approvals/${id}/receipt`);
}

async function replaceOurs() {
  await checkOurLog();
  ours = await openOurs();
}

async function checkOurLog() {
  const reply = await ours.owner.send('GET', '/v1/audit/export?format=jsonl');
  if (reply.status === 401 || reply.status === 403) return;
  await ours.owner.ok('GET', '/v1/audit/export?format=csv');
  const verdict = await verifyExport(Readable.from([Buffer.from(reply.body)]));
  if (!verdict.valid) faults.push(`The log does not verify: ${JSON.stringify(verdict.problems)}`);
}

async function inputFor({ name, schema }: Target, random, values, shares) {
  const argumentsOf = (tool: string) =>
    inputFor(
      all.find((each) => each.name === `REST ${tool}`)!,
      random,
      values,
      shares,
    );
  const hinted = await HINTS[name.replace(/^(REST|MCP) /, '')]?.(ours, argumentsOf);
  const kept = Object.entries(hinted ?? {}).filter(() => shares === PLAIN || random.chance(0.7));
  const input = fitting(schema, random, shares, (field) => values[field]);
  return { ...input, ...Object.fromEntries(kept) };
}

async function drive(target: Target) {
  if (target.name.includes('desk_')) await ours.addDesk();
  const random = randomFor(SEED, target.name);
  const collections = Object.entries(collectionsIn(target));

  for (const [field, collection] of collections) {
    const id = BEARER_LINKS.includes(collection) ? undefined : await theirs.thingOf(collection);
    if (!id) continue;
    const values = { ...(await realValuesOf(ours, target)), [field]: id };
    const plain = await inputFor(target, random, values, PLAIN);
    const property = target.schema.properties?.[field];
    const named = property && { [field]: [property.type].flat().includes('array') ? [id] : id };
    lent.add(id);
    // A route's filter may answer with nothing, and a campaign's id is only the platform's.
    const namesIt = field in target.inPath || (target.isTool && Boolean(property));
    await send(target, values, { ...plain, ...named }, namesIt && collection !== 'campaigns');
  }

  for (let turn = 0; turn <= COUNT; turn++) {
    const values = await realValuesOf(ours, target);
    const input = await inputFor(target, random, values, turn === 0 ? PLAIN : VARIED);
    const isSpoiled = turn > 0 && turn % 3 === 0;
    const ids = { ...values };
    for (const name of Object.keys(target.inPath)) {
      if (turn > 0 && random.chance(0.1))
        ids[name] = fitting(ANY_ID, random, VARIED, () => {}) || ' ';
    }
    const sent = isSpoiled ? spoiled(target.schema, input, random) : input;
    const reply = await send(target, ids, sent);
    if (reply.status >= 300 || !target.changes) continue;
    if (turn > 0 && /^REST (?!get_)/.test(target.name)) await approveIfAsked(reply);
    // What was decided, changed or removed may not serve the next call.
    if (/^(POST|DELETE)|cancel|delete/.test(target.name)) {
      for (const [, collection] of collections) ours.made.delete(collection);
    }
    if (!target.isTool && (turn % 15 === 14 || !(await ours.isUsable()))) await replaceOurs();
  }
  // Or generated things would fill a collection, and leave no room for the real ones.
  if (COUNT > 10 && target.changes && !target.name.startsWith('REST')) await replaceOurs();
}

it(
  `answers generated input with no 500, no fee for a refusal and nothing of another tenant's (seed ${SEED})`,
  async () => {
    for (const target of targets) {
      await drive(target).catch((error) => faults.push(`${target.name} broke off: ${error}`));
    }
    await checkOurLog();
    expect(faults).toEqual([]);
  },
  COUNT * 60_000,
);

it("changes nothing in the other tenant's log", async () => {
  const { tenantId, keyId } = theirs.scene;
  const theirActors = [undefined, keyId, theirs.owner.session.memberId, theirs.made.get('members')];
  const events = await world.events(tenantId);
  expect(events.filter(({ actor }) => !theirActors.includes(actor.id))).toEqual([]);
});

it('gets past the validation and lookups of every route and tool, or says why not', () => {
  const names = targets.map(({ name }) => name);
  const unexplained = names.filter((name) => !gotIn.has(name) && !STAYS_OUT[name]);
  expect(unexplained.map((name) => `${name}: ${lastRefusals.get(name)}`)).toEqual([]);
  expect(all.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(STAYS_OUT)));
});

function* openLists(schema, path: string): Iterable<string> {
  if (typeof schema !== 'object' || schema === null) return;
  if ([schema.type].flat().includes('array') && !schema.maxItems && !schema.prefixItems) yield path;
  for (const [name, part] of Object.entries(schema)) yield* openLists(part, `${path}/${name}`);
}

it('takes no list without a greatest length', () => {
  const open = targets.flatMap(({ name, schema }) => [
    ...openLists({ ...schema, components: 0 }, name),
  ]);
  expect(open).toEqual([]);
});
