import { describe, expect, it } from '@jest/globals';
import type { Proposal } from '#libs/gate';
import { DAY_MS } from '#libs/kernel';
import { Replay } from '../../libs/audit/src/verify/replay.js';
import { Http } from '../support/clients.js';
import { allowance, Dials, newDial, pausePoint, proposeDial } from '../support/dials.js';
import { firstCampaign, useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ tools: dials.tools });

const two = (above = '20', currency = 'USD') => ({ twoApprovers: [{ currency, above }] });
const cuts = (maxPerDay = 5) => ({ unaskedCuts: { maxPerDay } });

async function tenantWith(policy: object, { hasColleague = true } = {}) {
  const tenant = await world.newTenant();
  const { owner, agent } = tenant;
  const colleague = hasColleague ? await owner.invite('approver') : owner;
  await owner.ok('PUT', '/v1/policy', policy);
  const set = (args: object) => agent.result('set_dial', args);
  const faultInLog = async () => {
    const verifier = new Replay();
    return (await world.events(tenant.tenantId)).map((e) => verifier.take(e)).find(Boolean);
  };
  return { ...tenant, colleague, set, faultInLog };
}

/** The next preview is that of a dial, with these facts laid over it. */
function nextShows(args: { dial: string; amount: string }, preview: object, rest: object = {}) {
  const usual = proposeDial(args, '100') as Proposal<never>;
  dials.onPreview.push(async () => ({
    ...usual,
    ...rest,
    preview: { ...usual.preview, ...preview },
  }));
  return args;
}

describe('two approvers', () => {
  it('takes two different people above the amount, whatever an allowance says', async () => {
    const { owner, colleague, agent, set, faultInLog } = await tenantWith({
      ...two(),
      ...allowance({ maxStepPercent: 50 }),
    });
    expect((await set(newDial().to(120))).status).toBe('succeeded');
    const { dial, to } = newDial();
    const asked = await set(to(120.01));
    expect(asked).toMatchObject({ status: 'pending', votes: { given: 0, needed: 2 } });
    expect((await owner.decide('approve', asked)).body).toMatchObject({
      status: 'pending',
      votes: { given: 1, memberIds: [owner.session.memberId], becauseCode: { code: 'two_above' } },
    });
    const { token } = await owner.ok('POST', '/v1/decision-tokens', { name: 'Mine' });
    for (const door of [owner, new Http(world.url, token)]) {
      const again = await door.send('POST', `/v1/approvals/${asked.id}/approve`, { version: 1 });
      expect(again).toMatchObject({ status: 409, body: { code: 'already_voted' } });
    }
    const { message } = await agent.result('get_approval', { approvalId: asked.id });
    expect(message).toContain('It has 1 of 2 approvals.');
    expect(dials.sentTo(dial)).toEqual([]);

    await colleague.decide('approve', asked);
    expect((await owner.reaches(asked, 'succeeded')).decision).toMatchObject({
      coApproverId: owner.session.memberId,
      memberId: colleague.session.memberId,
    });
    expect(await owner.ok('GET', `/v1/approvals/${asked.id}/receipt`)).toMatchObject({
      votes: [{ actor: { name: owner.email }, version: 1 }],
      policy: two(),
    });
    expect(await faultInLog()).toBeUndefined();
  });

  it('drops a vote at an edit or when its voter goes, and ends at one rejection', async () => {
    const { owner, colleague, set } = await tenantWith(two());
    const asked = await set(newDial().to(200));
    await colleague.decide('approve', asked);
    const { body: edited } = await owner.decide('edit', asked, { args: { amount: '300' } });
    expect(edited.votes.given).toBe(0);
    await colleague.decide('approve', edited);
    await owner.ok('PATCH', `/v1/members/${colleague.session.memberId}`, { role: 'viewer' });
    expect((await owner.decide('approve', edited)).body).toMatchObject({
      status: 'pending',
      votes: { memberIds: [owner.session.memberId] },
      heldBecauseCode: { code: 'no_second_approver' },
    });
    expect((await owner.decide('reject', edited, { reason: 'No' })).body.status).toBe('rejected');
  });

  it("takes two for what it cannot compare, and for a member's own pause", async () => {
    const { owner, colleague, agent, set } = await tenantWith(two('1000000', 'JPY'));
    const unknown = await set(nextShows(newDial().to(101), { exposure: null }));
    expect(unknown.votes.becauseCode).toEqual({ code: 'two_for_unknown' });
    const { accountId, campaignId } = (await firstCampaign(agent)).target;
    const paused = await owner.ok('POST', '/v1/campaigns/pause', {
      campaigns: [{ accountId, campaignId }],
    });
    const [{ approval }] = paused.items;
    expect(approval).toMatchObject({
      status: 'pending',
      votes: { given: 1, becauseCode: { code: 'two_for_currency' } },
    });
    // The same pause, asked for by someone else, is the second approval.
    await colleague.ok('POST', '/v1/campaigns/pause', { campaigns: [{ accountId, campaignId }] });
    await owner.reaches(approval, 'succeeded');
    const undo = await owner.ok('POST', `/v1/approvals/${approval.id}/undo`);
    expect((await owner.decide('approve', undo)).body).toMatchObject({
      status: 'pending',
      votes: { given: 1 },
    });
  });

  it('takes back what a decision token approved once the token is revoked', async () => {
    const { owner, colleague, set, faultInLog } = await tenantWith(two());
    const [voted, granted, alone] = [
      await set(newDial().to(200)),
      await set(newDial().to(200)),
      await set(newDial().to(101)),
    ];
    await owner.ok('PUT', '/v1/freeze');
    const { id, token } = await colleague.ok('POST', '/v1/decision-tokens', { name: 'Leaked' });
    for (const asked of [voted, granted, alone]) {
      await new Http(world.url, token).ok('POST', `/v1/approvals/${asked.id}/approve`, {
        version: 1,
      });
    }
    await owner.decide('approve', granted);
    await colleague.ok('DELETE', `/v1/decision-tokens/${id}`);
    await owner.ok('DELETE', '/v1/freeze');
    expect((await owner.reaches(voted, 'pending')).votes.given).toBe(0);
    for (const asked of [granted, alone]) {
      expect((await owner.reaches(asked, 'cancelled')).result.code).toBe('delegation_revoked');
    }
    expect(await faultInLog()).toBeUndefined();
  });

  it('stops what one person approved if the rule comes in before it is sent', async () => {
    const { owner, set } = await tenantWith({});
    const { dial, to } = newDial();
    const asked = await set(to(200));
    const recheck = pausePoint();
    dials.onPreview.push(recheck.wait);
    await owner.decide('approve', asked);
    await recheck.reached;
    await owner.ok('PUT', '/v1/policy', two());
    recheck.release();
    expect((await owner.reaches(asked, 'cancelled')).result.code).toBe('second_approver_needed');
    expect(dials.sentTo(dial)).toEqual([]);
  });

  it('judges a plan by its sum, also for the item that is about to be sent', async () => {
    const { owner, colleague, agent, faultInLog } = await tenantWith(cuts());
    const propose = (...each) => {
      const items = each.map(({ dial }) => ({ tool: 'set_dial', args: { dial, amount: '85' } }));
      return agent.result('propose_plan', { items, reason: 'Less of both' });
    };
    const [first, second] = [newDial(), newDial()];
    const stopped = await propose(first, second);
    expect(stopped.status).toBe('pending');
    const recheck = pausePoint();
    dials.onPreview.push(recheck.wait);
    await owner.decide('approve', stopped);
    await recheck.reached;
    await owner.ok('PUT', '/v1/policy', two());
    recheck.release();
    await owner.reaches(stopped, 'cancelled');
    expect([first, second].flatMap(({ dial }) => dials.sentTo(dial))).toEqual([]);

    const plan = await propose(first, second);
    expect((await owner.decide('approve', plan)).body.votes.given).toBe(1);
    await colleague.decide('approve', plan);
    await owner.reaches(plan, 'succeeded');
    expect(await faultInLog()).toBeUndefined();
  });

  it('is refused to a lone approver, and is ended only by name', async () => {
    const { owner } = await tenantWith({}, { hasColleague: false });
    expect((await owner.send('PUT', '/v1/policy', two())).body.code).toBe('too_few_approvers');
    await owner.invite('approver');
    await owner.ok('PUT', '/v1/policy', { ...two(), ...cuts() });
    const plain = { approvalTtlSeconds: 60, allowances: [] };
    expect(await owner.ok('PUT', '/v1/policy', plain)).toEqual({ ...plain, ...two() });
    await owner.ok('PUT', '/v1/policy', { ...plain, twoApprovers: [] });
    expect(await owner.ok('GET', '/v1/policy')).toEqual(plain);
  });
});

describe('cuts that run unasked', () => {
  it('lets a few a day run, and nothing that could spend more', async () => {
    const { owner, agent, set, faultInLog } = await tenantWith({
      ...cuts(2),
      ...allowance({ threshold: '10' }),
    });
    const whyAsks = async (args: object) => (await set(args)).asksBecauseCode?.code;
    const { target, budget } = await firstCampaign(agent);
    const until = new Date(world.clock.nowMs() + DAY_MS).toISOString();
    const temporary = await agent.result('adjust_budget', { ...budget(10), until });
    expect(temporary.asksBecauseCode).toEqual({ code: 'temporary_asks' });
    const manage = (action: string) => agent.result('manage_campaign', { ...target, action });
    expect(await manage('pause')).toMatchObject({ status: 'succeeded', decision: { asCut: true } });
    expect((await manage('resume')).status).toBe('pending');

    const restarts = {
      steps: [{ target: 'w', beforeMicros: '2', afterMicros: '1', restartsWeek: true }],
    };
    expect(await whyAsks(nextShows(newDial().to(1), {}, restarts))).toBe('cut_restarts_week');
    const alsoAffects = [{ kind: 'dial', id: 'other', name: 'other' }];
    expect(await whyAsks(nextShows(newDial().to(1), { alsoAffects }))).toBe('cut_is_shared');
    const refused = newDial();
    await owner.decide('reject', await set(refused.to(200)), { reason: 'Leave it alone' });
    expect(await whyAsks(refused.to(1))).toBe('recently_rejected');

    const lowered = newDial();
    expect((await set(lowered.to(85))).status).toBe('succeeded');
    expect(await whyAsks(lowered.to(86))).toBe('recently_cut');
    expect(await whyAsks(newDial().to(1))).toBe('over_cuts_a_day');
    expect(await faultInLog()).toBeUndefined();
  });

  it('stops a cut if the option is turned off before it is sent', async () => {
    const { owner, set } = await tenantWith(cuts(), { hasColleague: false });
    const { dial, to } = newDial();
    const recheck = pausePoint();
    dials.onPreview.push(async () => undefined, recheck.wait);
    const call = set(to(1));
    await recheck.reached;
    await owner.ok('PUT', '/v1/policy', {});
    recheck.release();
    expect((await call).result.code).toBe('allowance_withdrawn');
    expect(dials.sentTo(dial)).toEqual([]);
  });
});

describe('a replay', () => {
  it('counts what would have run unasked, and first what people did not want', async () => {
    const { owner, set, tenantId } = await tenantWith({}, { hasColleague: false });
    const approved = async (asked) => {
      await owner.decide('approve', asked);
      return owner.reaches(asked, 'succeeded');
    };
    const drifting = newDial();
    const first = await approved(await set(drifting.to(115)));
    // Each step is small, but the second leaves the baseline too far behind.
    await approved(await set(drifting.to(130)));
    const rejected = await set(newDial().to(110));
    await owner.decide('reject', rejected, { reason: 'No' });
    // The agent's own values count, and not those that the person put in.
    const edited = await set(newDial().to(105));
    await owner.decide('edit', edited, { args: { amount: '119' } });
    await set(newDial().to(101));
    const large = await set(newDial().to(900));
    const cut = await set(newDial().to(40));

    const eventCount = (await world.events(tenantId)).length;
    const policy = { ...allowance({ dailyCap: '30' }), ...two('100'), ...cuts() };
    const replay = await owner.ok('POST', '/v1/policy/replay', policy);
    const idsIn = ({ items }) => items.map(({ id }) => id);
    expect(replay).toMatchObject({
      writes: 7,
      askedInFact: 7,
      wouldAsk: 3,
      saved: 4,
      isPartial: false,
    });
    expect(idsIn(replay.unasked)).toEqual([cut.id, edited.id, rejected.id, first.id]);
    expect(replay.objected.items).toMatchObject([
      { id: edited.id, inFact: 'edited', change: { after: '105' } },
      { id: rejected.id, inFact: 'rejected' },
    ]);
    expect(idsIn(replay.twoApprovers)).toEqual([large.id]);
    expect(await world.events(tenantId)).toHaveLength(eventCount);
  });

  it('reads page after page, and says so if it stops at the newest 20,000', async () => {
    const { owner, set, tenantId } = await tenantWith({}, { hasColleague: false });
    const { id, createdAt } = await set(newDial().to(101));
    const replay = () => owner.ok('POST', '/v1/policy/replay', {});
    expect(await replay()).toMatchObject({ writes: 1 });
    const addCopies = (first: number, last: number) =>
      world.sql.query(
        `INSERT INTO approvals (tenant_id, id, revision, key_id, lane, lanes, status, approval)
         SELECT tenant_id, n, 1000 + n, key_id, lane, lanes, status,
           approval::jsonb || jsonb_build_object('id', n::text, 'revision', 1000 + n)
         FROM approvals, generate_series($3::int, $4::int) AS n WHERE tenant_id = $1 AND id = $2`,
        [tenantId, id, first, last],
      );
    await addCopies(1, 499);
    expect(await replay()).toMatchObject({ writes: 500, isPartial: false });
    await addCopies(500, 20_000);
    expect(await replay()).toMatchObject({ writes: 20_000, isPartial: true, since: createdAt });
  });

  it('counts a stricter policy as a cost, heeds an earlier rejection, and stops at 30 days', async () => {
    const { owner, set } = await tenantWith(allowance(), { hasColleague: false });
    const { to } = newDial();
    await owner.decide('reject', await set(to(900)), { reason: 'No' });
    world.clock.advance(2 * DAY_MS);
    await set(to(101));
    await set(newDial().to(101));
    world.clock.advance(29 * DAY_MS);
    const replay = (policy: object) => owner.ok('POST', '/v1/policy/replay', policy);
    expect(await replay(allowance())).toMatchObject({ writes: 2, wouldAsk: 1, saved: 0 });
    expect(await replay({})).toMatchObject({ wouldAsk: 2, saved: -1 });
  });
});
