import { describe, expect, it } from '@jest/globals';
import { outcomeForgotten } from '#libs/gate';
import { DAY_MS, MINUTE_MS, Refusal, toTimestamp } from '#libs/kernel';
import { reverseBids } from '../../libs/ads/src/proposals/reverse.js';
import { untilMsOf } from '../../libs/ads/src/tools/until.rules.js';
import { BEFORE_ANYTHING, replayEvent } from '../../libs/audit/src/history/fold.rules.js';
import { reversalsAfter } from '../../libs/gate/src/reversals/consequences.rules.js';
import { keepChange, setBack, startRevert } from '../../libs/gate/src/reversals/revert.rules.js';
import { History, member, OWNER, proposalOf, verify } from '../audit/history.js';
import { useReceiver } from '../channels/parties.js';
import { eventually } from '../support/eventually.js';
import { firstCampaign, useWorld } from '../support/world.js';

const world = useWorld({ nodes: 2 });
const addWebhook = useReceiver();

const inMinutes = (minutes: number) => toTimestamp(world.clock.nowMs() + minutes * MINUTE_MS);
const pass = (minutes: number) => world.clock.advance(minutes * MINUTE_MS);
const fault = (name: string) =>
  world.control('POST', 'faults', { platform: 'google_ads', fault: name, count: 1 });

async function newTenant() {
  const { owner, agent, tenantId } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const { reason: _, ...ids } = campaign.target;
  const reader = await owner.newAgent();
  const read = () => reader.result('get_campaign', ids);
  const show = ({ id }) => owner.ok('GET', `/v1/approvals/${id}`);
  const approve = async (approval, by = owner) => {
    expect((await by.decide('approve', approval)).status).toBe(200);
    return owner.reaches(approval, 'succeeded');
  };
  const make = async (tool: string, args: object, by = owner) =>
    approve(await agent.result(tool, { ...campaign.target, ...args }), by);
  return {
    owner,
    agent,
    tenantId,
    campaign,
    read,
    show,
    approve,
    make,
    budget: async () => Number((await read()).budget.amount),
    setBudget: (amount: number, until?: string, by = owner) =>
      make('adjust_budget', { ...campaign.budget(`${amount}`), until }, by),
    editOutside: (budgetAmount: string) =>
      world.control('POST', 'edits', {
        platform: 'google_ads',
        ...ids,
        accountId: undefined,
        budgetAmount,
      }),
    post: ({ id }, verb: string, by = owner) => by.send('POST', `/v1/approvals/${id}/${verb}`),
    /** Waits for the change's revert to stand so, and gives the revert's own approval, if any. */
    async revertIs(change, status: string) {
      const { revert } = await eventually(async () => {
        const current = await show(change);
        expect(current.revert).toMatchObject({ status });
        return current;
      });
      return revert.approvalId && show({ id: revert.approvalId });
    },
    async verified() {
      const verdict = await verify(await owner.ok('GET', '/v1/audit/export?format=jsonl'));
      expect(verdict.problems).toBeUndefined();
      return verdict.totals.sent;
    },
  };
}

/** A budget raised for a minute by two people, one of whom is no admin. */
async function raisedByTwo() {
  const t = await newTenant();
  const approver = await t.owner.invite('approver');
  await t.owner.ok('PUT', '/v1/policy', { twoApprovers: [{ currency: 'USD', above: '5' }] });
  const args = { ...t.campaign.budget('70'), until: inMinutes(1) };
  const asked = await t.agent.result('adjust_budget', args);
  await approver.decide('approve', asked);
  return { t, approver, change: await t.approve(asked) };
}

describe('an undo', () => {
  it('is one free, pending approval however often it is asked for, even in a freeze', async () => {
    const t = await newTenant();
    const { owner, agent, campaign } = t;
    const pending = await agent.result('adjust_budget', campaign.budget('70'));
    expect((await t.post(pending, 'undo')).body.code).toBe('nothing_to_undo');
    const change = await t.approve(pending);
    await owner.ok('PUT', '/v1/freeze');
    const balance = await owner.balance();

    const taps = await Promise.all(
      world.nodes.map((node) => t.post(change, 'undo', owner.on(node))),
    );
    const undo = taps[0].body;
    expect(taps[1].body.id).toBe(undo.id);
    expect(undo).toMatchObject({
      status: 'pending',
      origin: { kind: 'undo', approvalId: change.id },
      preview: { before: change.preview.after, after: change.preview.before },
    });
    expect((await t.show(change)).undo).toEqual({ approvalId: undo.id, status: 'open' });
    expect(await world.writesTo(campaign.id)).toHaveLength(1);
    await t.approve(undo);
    expect(await owner.balance()).toEqual(balance);
    expect(await t.budget()).toBe(campaign.amount);
    expect((await t.post(change, 'undo')).body.code).toBe('already_undone');
    expect((await agent.result('list_changes')).items).toMatchObject([
      { origin: { kind: 'undo' } },
      { undo: { approvalId: undo.id, status: 'done' } },
    ]);

    await owner.ok('DELETE', '/v1/freeze');
    const allowances = [{ currency: 'USD', threshold: '100', dailyCap: '100' }];
    await owner.ok('PUT', '/v1/policy', { approvalTtlSeconds: 3_600, allowances });
    const next = await agent.result('adjust_budget', campaign.budget(`${campaign.amount + 1}`));
    expect(next.asksBecauseCode).toEqual({ code: 'recently_undone' });
    await t.verified();
  });

  it('says so if someone has changed the value since', async () => {
    const t = await newTenant();
    const change = await t.setBudget(70);
    await t.editOutside('64');
    const { preview } = (await t.post(change, 'undo')).body;
    expect(preview).toMatchObject({ before: { amount: '64.00' }, risk: { level: 'high' } });
    expect(preview.risk.reasons[0].text).toContain('since, from 70.00 USD to 64.00 USD');
  });

  it('pauses a new ad, and resumes a paused campaign', async () => {
    const t = await newTenant();
    const ad = await t.make('create_ad', {
      groupId: (await t.read()).groups[0].id,
      headlines: ['Green tea', 'Black tea', 'White tea'],
      descriptions: ['Picked in spring', 'Sent the same day'],
      url: 'https://example.com/tea',
    });
    const undo = await t.approve((await t.post(ad, 'undo')).body);
    expect(undo.args).toMatchObject({ action: 'pause', adId: ad.result.details.createdAdId });
    const pause = await t.make('manage_campaign', { action: 'pause' });
    await t.approve((await t.post(pause, 'undo')).body);
    expect((await t.read()).status).toBe('active');
  });

  it('of a batch that landed in part takes back only that part', async () => {
    const t = await newTenant();
    const keywords = (await t.read()).keywords.slice(0, 2);
    const to = (amount: string, rows = keywords) => ({
      ...t.campaign.target,
      currency: 'USD',
      bids: rows.map(({ id, groupId }) => ({ groupId, keywordId: id, amount })),
    });
    const batch = await t.agent.result('adjust_bid', to('1.31'));
    await t.make('adjust_bid', to('1.17', [keywords[0]]));
    expect((await t.approve(batch)).result.code).toBe('partly_applied');
    await t.approve((await t.post(batch, 'undo')).body);
    const amounts = (await t.read()).keywords.slice(0, 2).map(({ bid }) => bid.amount);
    expect(amounts).toEqual(['1.17', keywords[1].bid.amount]);
  });

  it('cannot clear a bid that was not set before, and says which', () => {
    const usd = (amount: string) => ({ amount, currency: 'USD' });
    const row = (name: string, before) => ({ subject: { name }, before, after: usd('2') });
    const undone = (...changes) =>
      reverseBids({
        plan: { change: { bids: changes.map((_, at) => ({ groupId: `${at}` })) } },
        changes,
        missedTargets: new Set(),
      });
    expect(undone(row('Uncapped', null))).toMatchObject({ code: 'no_reverse' });
    expect(undone(row('Uncapped', null), row('Capped', usd('1')))).toMatchObject({
      args: { bids: [{ groupId: '1', amount: '1' }] },
      warnings: [{ code: 'bids_stay_set', values: { names: '"Uncapped"' } }],
    });
  });
});

describe('a temporary change', () => {
  it('asks once, and is reverted once, for free, after its key is revoked and the server was down', async () => {
    const t = await newTenant();
    const { owner, agent, campaign } = t;
    const allowances = [{ currency: 'USD', threshold: '100', dailyCap: '100' }];
    await owner.ok('PUT', '/v1/policy', { approvalTtlSeconds: 3_600, allowances });
    const args = { ...campaign.budget(`${campaign.amount + 1}`), until: inMinutes(60) };
    const asked = await agent.result('adjust_budget', args);
    expect(asked.asksBecauseCode).toEqual({ code: 'temporary_asks' });
    const until = inMinutes(1);
    const edited = (await owner.decide('edit', asked, { args: { until } })).body;
    expect(edited).toMatchObject({ expiresAt: until, preview: { revert: { at: until } } });
    await fault('drop_reply_after_write');
    expect((await t.approve(edited)).result.code).toBe('verified');
    expect(await agent.result('get_approval', { approvalId: asked.id })).toMatchObject({
      revert: { status: 'scheduled', at: until },
      message: expect.stringContaining('Do not revert it yourself'),
    });
    expect(await owner.ok('GET', '/v1/approvals/counts')).toMatchObject({ pending: 0 });
    await owner.ok('DELETE', `/v1/keys/${agent.keyId}`);
    const balance = await owner.balance();

    await world.restart(() => Promise.resolve(pass(2)));
    expect(await t.revertIs(asked, 'reverted')).toMatchObject({
      status: 'succeeded',
      origin: { kind: 'revert', approvalId: asked.id },
      decision: { memberId: owner.session.memberId },
    });
    expect(await owner.balance()).toEqual(balance);
    expect(await t.budget()).toBe(campaign.amount);
    expect(await world.writesTo(campaign.id)).toHaveLength(2);
    expect(await t.verified()).toMatchObject({ person: 1, revert: 1 });
  });

  it('unwinds with others that end together, on its own value or beside it', async () => {
    const t = await newTenant();
    const before = await t.read();
    const until = inMinutes(1);
    const [{ id: groupId }] = before.groups;
    const changes = [
      await t.make('adjust_bid', { bids: [{ groupId, amount: '1.23' }], currency: 'USD', until }),
      await t.setBudget(70, until),
      await t.setBudget(80, until),
      await t.make('manage_campaign', { action: 'pause', until }),
    ];
    expect(changes[2].asksBecauseCode.code).toBe('revert_scheduled');
    pass(1);
    for (const change of changes) await t.revertIs(change, 'reverted');
    expect(await t.read()).toEqual(before);
    expect(await t.verified()).toMatchObject({ revert: 4 });
  });

  it('that cuts a budget shows the worst case of the budget that comes back', async () => {
    const { agent, campaign } = await newTenant();
    const cut = { ...campaign.budget('10'), until: inMinutes(1) };
    const { worstCase } = (await agent.result('adjust_budget', cut)).preview;
    expect(Number(worstCase.month.amount)).toBe(campaign.amount * 30.4);
  });

  it('is reverted as an item of a plan, whose net effect does not count it as a saving', async () => {
    const t = await newTenant();
    const { reason, ...args } = { ...t.campaign.budget('10'), until: inMinutes(1) };
    const items = [{ tool: 'adjust_budget', args }];
    const plan = await t.agent.result('propose_plan', { items, reason });
    expect(plan.preview.net).toMatchObject([{ perDay: { amount: '0.00' } }]);
    const { data } = (await world.events(t.tenantId)).find(({ data }) => data.proposal);
    expect(outcomeForgotten(data, 0).data.message).toContain('back yourself: 1.');
    const [{ approvalId: id }] = (await t.approve(plan)).items;
    pass(1);
    const revert = await t.revertIs({ id }, 'reverted');
    const receiptOf = (approvalId) => t.owner.ok('GET', `/v1/approvals/${approvalId}/receipt`);
    const actor = { type: 'member', name: t.owner.email };
    expect((await receiptOf(revert.id)).decision).toMatchObject({ actor, under: id });
    expect(await receiptOf(id)).toMatchObject({
      proposal: { actor: { type: 'key', id: t.agent.keyId } },
      decision: { actor, under: plan.id },
    });
    expect(await t.budget()).toBe(t.campaign.amount);
    expect(await t.verified()).toMatchObject({ revert: 1 });
  });

  it('is not made once its time has passed, nor if it has no way back', async () => {
    const { owner, agent, campaign } = await newTenant();
    const until = inMinutes(1);
    const asked = await agent.result('adjust_budget', { ...campaign.budget('70'), until });
    pass(1);
    expect((await owner.decide('approve', asked)).status).toBe(409);
    expect((await owner.reaches(asked, 'expired')).result.code).toBe('until_passed');
    expect(await world.writesTo(campaign.id)).toEqual([]);

    await owner.ok('POST', '/v1/connections', { platform: 'vk_ads', sandbox: true });
    const vk = await firstCampaign(await owner.newAgent({ platforms: ['vk_ads'] }));
    const archive = { ...vk.target, action: 'archive', until: inMinutes(1) };
    expect((await agent.call('manage_campaign', archive)).body).toMatchObject({
      code: 'until_not_supported',
      detail: expect.stringContaining('Only a person can restore'),
    });
  });

  it('asks a person, who is told, after a freeze, an outside change or its approver’s removal', async () => {
    const [frozen, changed, orphaned] = await Promise.all([1, 2, 3].map(newTenant));
    const approver = await orphaned.owner.invite('approver');
    const cases = [
      [frozen, await frozen.setBudget(70, inMinutes(1)), 'revert_frozen'],
      [changed, await changed.setBudget(70, inMinutes(1)), 'amount_changed_since'],
      [orphaned, await orphaned.setBudget(70, inMinutes(1), approver), 'revert_approver_gone'],
    ];
    const hook = await addWebhook(changed.owner, { topics: ['approvals'] });
    await frozen.owner.ok('PUT', '/v1/freeze');
    await changed.editOutside('64');
    await orphaned.owner.ok('DELETE', `/v1/members/${approver.session.memberId}`);
    pass(1);
    for (const [t, change, code] of cases) {
      const revert = await t.revertIs(change, 'pending');
      expect(revert.asksBecauseCode.code).toBe(code);
      expect(await world.writesTo(t.campaign.id)).toHaveLength(1);
      expect((await t.agent.call('cancel_approval', { approvalId: revert.id })).status).toBe(404);
      expect((await t.post(change, 'undo')).body.id).toBe(revert.id);
      if (t === changed) await hook.hears('approval.requested');
      await t.approve(revert);
      await t.revertIs(change, 'reverted');
      expect(await t.budget()).toBe(t.campaign.amount);
      expect(await t.verified()).toMatchObject({ person: 2, revert: 0 });
    }
  });

  it('asks if a freeze comes between its revert’s grant and its sending', async () => {
    const t = await newTenant();
    const change = await t.setBudget(70, inMinutes(1));
    await fault('rate_limit');
    pass(1);
    await eventually(async () =>
      expect((await world.events(t.tenantId)).at(-1).type).toBe('ExecutionDeferred'),
    );
    await t.owner.ok('PUT', '/v1/freeze');
    expect((await t.revertIs(change, 'pending')).asksBecauseCode.code).toBe('revert_frozen');
    expect(await t.budget()).toBe(70);
    await t.verified();
  });

  it('is told of if its revert expires unanswered, or cannot be made', async () => {
    const [unanswered, cutOff] = await Promise.all([1, 2].map(newTenant));
    const change = await unanswered.setBudget(70, inMinutes(1));
    await cutOff.setBudget(70, inMinutes(1));
    const hooks = await Promise.all(
      [unanswered, cutOff].map(({ owner }) => addWebhook(owner, { topics: ['problems'] })),
    );
    await unanswered.owner.ok('PUT', '/v1/policy', { approvalTtlSeconds: 60, allowances: [] });
    await unanswered.owner.ok('PUT', '/v1/freeze');
    const [connection] = (await cutOff.owner.ok('GET', '/v1/connections')).items;
    await cutOff.owner.ok('DELETE', `/v1/connections/${connection.id}`);
    pass(1);
    await unanswered.revertIs(change, 'pending');
    pass(1);
    for (const hook of hooks) await hook.hears('approval.not_reverted');
    await unanswered.revertIs(change, 'failed');
    expect((await unanswered.post(change, 'undo')).body.status).toBe('pending');
  });

  it('is still reverted in the rows that an edit took out of its undo', async () => {
    const t = await newTenant();
    const amounts = async () => (await t.read()).keywords.slice(0, 2).map(({ bid }) => bid.amount);
    const [before, { keywords }] = [await amounts(), await t.read()];
    const bids = keywords
      .slice(0, 2)
      .map(({ id, groupId }) => ({ groupId, keywordId: id, amount: '1.31' }));
    const change = await t.make('adjust_bid', { bids, currency: 'USD', until: inMinutes(1) });
    const undo = (await t.post(change, 'undo')).body;
    const args = { bids: undo.args.bids.slice(0, 1) };
    await t.approve((await t.owner.decide('edit', undo, { args })).body);
    expect(await t.show(change)).toMatchObject({
      undo: { status: 'ended' },
      revert: { status: 'scheduled' },
    });
    pass(1);
    await t.revertIs(change, 'reverted');
    expect(await amounts()).toEqual(before);
    expect(await t.verified()).toMatchObject({ person: 2, revert: 1 });
  });

  it('of two people is kept only by an admin, also by rejecting or editing its revert', async () => {
    const { t, approver, change } = await raisedByTwo();
    await t.owner.ok('PUT', '/v1/freeze');
    pass(1);
    const revert = await t.revertIs(change, 'pending');
    const nearly = { args: { amount: '69' } };
    for (const [verb, body] of Object.entries({ edit: nearly, reject: { reason: 'It stays' } })) {
      expect((await approver.decide(verb, revert, body)).body.code).toBe('keeping_needs_admin');
    }
    await t.approve((await t.owner.decide('edit', revert, nearly)).body);
    expect((await t.show(change)).revert).toMatchObject({
      status: 'failed',
      code: 'revert_edited',
    });
    await t.verified();
  });

  it('still owes its revert after an undo that was edited', async () => {
    const { t, approver, change } = await raisedByTwo();
    const undo = (await t.post(change, 'undo', approver)).body;
    const edited = await approver.decide('edit', undo, { args: { amount: '69' } });
    await t.approve(edited.body, approver);
    expect(await t.show(change)).toMatchObject({
      undo: { status: 'ended' },
      revert: { status: 'scheduled' },
    });
    await t.verified();
  });

  it('does not resume unasked what a person has since paused for good', async () => {
    const t = await newTenant();
    const change = await t.make('manage_campaign', { action: 'pause', until: inMinutes(1) });
    await t.make('manage_campaign', { action: 'resume' });
    await t.make('manage_campaign', { action: 'pause' });
    pass(1);
    expect((await t.revertIs(change, 'pending')).asksBecauseCode.code).toBe('changed_since');
    expect((await t.read()).status).toBe('paused');
  });

  it('does not come back unasked with the revert of a later one that hid it', async () => {
    const t = await newTenant();
    const raise = await t.setBudget(70, inMinutes(1));
    const lull = await t.setBudget(t.campaign.amount, inMinutes(2));
    pass(1);
    await t.revertIs(raise, 'unneeded');
    pass(1);
    expect((await t.revertIs(lull, 'pending')).asksBecauseCode.code).toBe('revert_outlived');
    expect(await t.budget()).toBe(t.campaign.amount);
    await t.verified();
  });

  it('that cuts a budget lets no bid under it rise unasked, until it is over', async () => {
    const t = await newTenant();
    const allowances = [{ currency: 'USD', threshold: '100', dailyCap: '100' }];
    await t.owner.ok('PUT', '/v1/policy', { allowances });
    const change = await t.setBudget(1, inMinutes(1));
    const [{ id: groupId, bid }] = (await t.read()).groups;
    const raiseBy = (more: number) => {
      const bids = [{ groupId, amount: (Number(bid.amount) + more).toFixed(2) }];
      return t.agent.result('adjust_bid', { ...t.campaign.target, bids, currency: 'USD' });
    };
    expect((await raiseBy(0.01)).asksBecauseCode?.code).toBe('cut_for_a_time');
    pass(1);
    await t.revertIs(change, 'reverted');
    expect((await raiseBy(0.02)).status).toBe('succeeded');
  });

  it('has no revert once it is kept, undone or put back by hand', async () => {
    const tenants = await Promise.all([1, 2, 3].map(newTenant));
    const [kept, undone, putBack] = tenants;
    const changes = await Promise.all(tenants.map((t) => t.setBudget(70, inMinutes(1))));
    expect((await kept.post(changes[0], 'keep', kept.agent)).status).toBe(401);
    expect((await kept.post(changes[0], 'keep')).body.revert.status).toBe('kept');
    await undone.approve((await undone.post(changes[1], 'undo')).body);
    await putBack.editOutside(`${putBack.campaign.amount}`);
    pass(1);
    await putBack.revertIs(changes[2], 'unneeded');
    await undone.revertIs(changes[1], 'undone');
    const writes = await Promise.all(tenants.map((t) => world.writesTo(t.campaign.id)));
    expect(writes.map(({ length }) => length)).toEqual([1, 2, 1]);
  });
});

describe('a revert’s rules', () => {
  const atMs = Date.UTC(2027, 0, 1, 1);

  /** A temporary change that a person settled, with whatever follows from each event. */
  function settled(decision = (history: History) => history.grant('t', 'approver')) {
    const { preview, ...rest } = proposalOf(150);
    const revert = { at: toTimestamp(atMs), timeZone: 'UTC' };
    const history = new History().request('t', { ...rest, preview: { ...preview, revert } });
    decision(history).step('ExecutionUnconfirmed', 't', { isUnknown: true });
    history.end('t', 'succeeded', OWNER);
    const now = () => history.events.reduce(replayEvent, BEFORE_ANYTHING);
    const [change] = now().approvals.justEnded;
    const append = (events) => events.map(({ type, data }) => (history.add(type, data), data));
    append(reversalsAfter(now(), history.nowMs));
    const request = { approvalId: 'r', change, draft: { proposal: proposalOf(100, 150) } };
    return { history, now, append, start: (ms = atMs) => startRevert(now(), request, ms).events };
  }

  it('start it at its time and not before, also after a settling', () => {
    const { start } = settled();
    expect(start(atMs - 1)).toEqual([]);
    expect(start()[1].data).toMatchObject({ memberId: 'approver', under: 't' });
  });

  it.each([
    ['revert_restored', 'TenantRestored', {}],
    ['two_above', 'PolicySet', { allowances: [], twoApprovers: [{ currency: 'USD', above: '1' }] }],
  ])('ask with %s after %s', (code, type, data) => {
    const { history, start } = settled();
    history.add(type, data);
    expect(start()).toMatchObject([{ data: { asksBecauseCode: { code } } }]);
  });

  it('ask if no approval of the change is on record', () => {
    expect(settled((history) => history).start()).toHaveLength(1);
  });

  it('outwait an outage for about a day, and tell once that it is late', () => {
    const { now, append } = settled();
    const outage = new Refusal(503, 'platform_unavailable', 'Down.');
    const tries = [{ retryAtMs: atMs }];
    while (tries.at(-1).retryAtMs) {
      tries.push(
        ...append(setBack(now(), { approvalId: 't' }, outage, tries.at(-1).retryAtMs).events),
      );
    }
    const toldAt = tries.flatMap(({ isLate }, at) => (isLate ? tries[at - 1].retryAtMs : []));
    expect(toldAt).toEqual([atMs + 75_000]);
    expect(tries.at(-1)).toMatchObject({ outcome: 'failed', message: 'Down.' });
    expect((tries.at(-2).retryAtMs - atMs) / DAY_MS).toBeCloseTo(1, 1);
  });

  it('do not call it unneeded on a preview that a later write has outdated', () => {
    const { history, now } = settled();
    const isBack = new Refusal(409, 'no_change', 'It already has that value.');
    const owed = () => now().approvals.reverts.owed.get('t');
    const previewed = owed();
    history.write('later', 'owner', proposalOf(140));
    expect(setBack(now(), previewed, isBack, atMs).events).toEqual([]);
    expect(setBack(now(), owed(), isBack, atMs).events[0].data.outcome).toBe('unneeded');
  });

  it('let only an admin keep what two people approved for a time', () => {
    const both = { memberId: 'approver', coApproverId: 'owner', version: 1 };
    const { now } = settled((history) => history.step('ApprovalGranted', 't', both));
    const keep = (actor) => keepChange(now(), actor, now().approvals.justEnded[0]);
    expect(keep(member('approver')).reply).toMatchObject({ code: 'keeping_needs_admin' });
    expect(keep(OWNER).events).toMatchObject([{ data: { outcome: 'kept' } }]);
  });
});

describe('until', () => {
  const nowMs = Date.UTC(2027, 2, 1, 12);
  const read = (text: string, atMs = nowMs) => untilMsOf(text, 'Europe/Moscow', atMs);

  it.each([
    '2027-03-08T06:00:00Z',
    '2027-03-08t06:00:00.000z',
    '2027-03-08T09:00+03:00',
    ' 2027-03-08 9:00 +0300 ',
    '2027-03-08 06:00 UTC',
    '2027-03-08 09:00 GMT+3',
    '2027-03-08T01:00:00-05',
    '2027-03-08T11:30:00+05:30[Asia/Kolkata]',
    '2027-03-08 09:00 (Europe/Moscow)',
    '2027-03-08T01:00 America/New_York',
    '2027-03-07T24:00:00-06:00',
    '1804485600',
    '1804485600000',
  ])('reads %s', (text) => expect(read(text)).toBe(Date.UTC(2027, 2, 8, 6)));

  it.each([
    [
      '2027-03-08T09:00:00',
      'no time zone. For that time in the account\'s (Europe/Moscow), send "2027-03-08T09:00:00+03:00"',
    ],
    ['2027-03-08', 'for the start or "2027-03-09T00:00:00+03:00" for the end'],
    ['2027-03-08 09:00 CST', '"CST" does not name one time zone'],
    ['2027-03-08 09:00 Mars/Olympus', 'does not name one time zone'],
    ['2027-03-14 02:30 America/New_York', 'never comes'],
    ['Monday', 'it is now "2027-03-01T15:00:00+03:00"'],
    ['48h', 'not a duration'],
    ['03/08/2027 09:00Z', 'a real date'],
    ['2027-02-30T09:00Z', 'a real date'],
    ['2027-03-01T12:00:00Z', 'has passed'],
    [toTimestamp(nowMs + 90 * DAY_MS + 1), '90 days away at most'],
  ])('refuses %s, and says why', (text, why) => expect(read(text).message).toContain(why));

  it('refuses an hour that comes twice', () => {
    expect(read('2027-11-07 01:30 America/New_York', Date.UTC(2027, 10)).message).toContain(
      'twice',
    );
  });
});
