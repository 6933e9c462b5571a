import { Readable } from 'node:stream';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { readHead, verifyExport } from '#libs/audit';
import { DAY_MS, HOUR_MS } from '#libs/kernel';
import { fingerprintOf } from '../../libs/audit/src/format/head.js';
import { BEFORE_ANYTHING, replayEvent } from '../../libs/audit/src/history/fold.rules.js';
import { Replay } from '../../libs/audit/src/verify/replay.js';
import { whyAsk } from '../../libs/gate/src/policy/allowance.rules.js';
import { allowance } from '../support/dials.js';
import { AGENT, History, member, newKey, OWNER, proposalOf, SYSTEM, verify } from './history.js';

const usd = (amount: string) => ({ amount, currency: 'USD' });
const honest = () => new History().write('a', 'approver').allow().write('b', null);

const RUN = { runId: 'run', keyId: 'key', memberId: 'owner', callId: 'call' };
const calling = (history: History) =>
  history.add('RunStarted', RUN).add('RunToolCalled', { ...RUN, runRevision: 0 });

const TWO = { twoApprovers: [{ currency: 'USD', above: '9.99' }] };
const CUTS = { unaskedCuts: { maxPerDay: 1 } };
const showing = (shown: object, amount: number) => {
  const proposal = proposalOf(amount);
  return { ...proposal, preview: { ...proposal.preview, ...shown } };
};

describe('a file that was touched', () => {
  const file = honest().file();
  const lines = file.split('\n').slice(0, -1);
  const places = lines.map((_, index) => index);
  const firstProblem = async (changed: string[]) =>
    (await verify(`${changed.join('\n')}\n`)).problems?.[0];

  it('fails at the line of any one byte that was changed', async () => {
    const bytes = Buffer.from(file);
    const changes = fc.tuple(fc.nat(bytes.length - 1), fc.constantFrom(1, 2, 4, 32, 64, 128));
    const property = fc.asyncProperty(changes, async ([at, bit]) => {
      const changed = Buffer.from(bytes);
      changed[at] ^= bit;
      const line = bytes.subarray(0, at).toString().split('\n').length;
      expect((await verify(changed)).problems?.[0]).toMatchObject({ line });
    });
    await fc.assert(property, { numRuns: 500, seed: 1 });
  });

  it.each([
    ['changed', (at) => lines.with(at, lines[at].replace(/test/, 'tent')), places],
    ['removed', (at) => lines.toSpliced(at, 1), places.slice(0, -1)],
    ['added', (at) => lines.toSpliced(at, 0, '{"note":"hello"}'), [...places, lines.length]],
    ['added', (at) => lines.toSpliced(at, 0, lines[at - 1]), places.slice(1)],
    ['reordered', (at) => lines.toSpliced(at, 2, lines[at + 1], lines[at]), places.slice(0, -1)],
  ])('names whichever line was %s', async (code, touch, tried) => {
    for (const at of tried) {
      const message = expect.stringContaining(`Line ${at + 1} was ${code}`);
      expect(await firstProblem(touch(at))).toEqual({ code, line: at + 1, message });
    }
  });

  it('says how many lines in a row were removed', async () => {
    expect((await firstProblem(lines.toSpliced(4, 3))).message).toBe(
      'Line 5 was removed, with the 2 after it.',
    );
  });

  it('says that it was cut short, wherever that was', async () => {
    const lineEnds = [...file.matchAll(/\n/g)].map(({ index }) => index).slice(0, -1);
    const cuts = [0, 3, 20, file.length - 2, ...lineEnds.flatMap((at) => [at - 9, at, at + 1])];
    for (const at of cuts) {
      const { problems } = await verify(file.slice(0, at));
      expect([at, problems[0].message]).toEqual([at, expect.stringContaining('cut short')]);
    }
  });

  it('does not take a spoiled head for a cut', async () => {
    const spoiled = lines.with(-1, lines.at(-1).replace(/\}$/, ',}'));
    expect(await firstProblem(spoiled)).toMatchObject({ code: 'changed', line: lines.length });
  });

  it('sees a chain that was recomputed without the key', async () => {
    const other = honest().file().split('\n').slice(0, -2);
    expect(await firstProblem([...other, lines.at(-1)])).toMatchObject({ code: 'rewritten' });
  });

  it.each([
    ['CRLF', file.replaceAll('\n', '\r\n')],
    ['CR', file.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFF${file}`],
    ['UTF-16', Buffer.from(`\uFEFF${file.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['no last line end', file.trimEnd()],
    ['empty lines at the end', `${file}\n\n`],
  ])('passes with %s, however its bytes arrive', async (_, saved) => {
    const bytes = Buffer.from(saved);
    const pieces = Array.from({ length: bytes.length / 7 + 1 }, (_, n) =>
      bytes.subarray(n * 7, n * 7 + 7),
    );
    const expected = await verify(file);
    expect(expected.valid).toBe(true);
    expect([await verify(bytes), await verifyExport(Readable.from(pieces))]).toEqual([
      expected,
      expected,
    ]);
  });
});

describe('a history that was signed anew', () => {
  const codesOf = async (...args) => (await verify(...args)).problems?.map(({ code }) => code);

  it('fails against the real key', async () => {
    const history = honest();
    const fingerprint = fingerprintOf(history.head().publicKey);
    expect(await verify(history.file(), { fingerprint })).toMatchObject({ valid: true });
    expect(await codesOf(history.file(newKey()), { fingerprint })).toEqual(['wrong_key']);
  });

  it('fails against a head that was saved before', async () => {
    const history = honest();
    const [earlier, shorter] = [history.head(), new History().file()];
    history.write('c', 'owner');
    expect(await verify(history.file(), { earlier })).toMatchObject({ valid: true });
    expect(await codesOf(history.file(newKey()), { earlier })).toEqual(['wrong_key']);
    const rewritten = await verify(honest().write('c', 'owner').file(), { earlier });
    expect(rewritten.problems[0].message).toContain('History was rewritten at or before line 20');
    expect((await verify(shorter, { earlier })).problems[0].message).toContain('cut short');
  });
});

describe('a forged history, well chained and signed', () => {
  const asked = (h: History) => h.request('a');
  const claimed = (h: History) => asked(h).grant('a', 'approver').claim('a');
  const sent = (h: History) => claimed(h).send('a');
  const unknown = (h: History) => sent(h).step('ExecutionUnconfirmed', 'a', { isUnknown: true });
  const unasked = (h: History, proposal?: object) => h.request('z', proposal).grant('z', null);
  const reserved = (h: History) => h.post('CallAccepted', 'reserve', 5, 'c', { callId: 'c' });
  const restarting = (amount: number, before: number) => {
    const proposal = proposalOf(amount, before);
    return { ...proposal, steps: [{ ...proposal.steps[0], restartsWeek: true }] };
  };

  const temporary = (h: History) => {
    const proposal = proposalOf(150);
    const revert = { at: new Date(h.nowMs + HOUR_MS).toISOString(), timeZone: 'UTC' };
    return { ...proposal, preview: { ...proposal.preview, revert } };
  };
  const made = (h: History) => h.write('t', 'approver', temporary(h));
  const raised = (h: History) =>
    made(h).step('RevertScheduled', 't', { dueAtMs: h.nowMs + HOUR_MS });
  const moved = (h: History, clientId = 'coffee') =>
    h.add('AccountsAssigned', { accountIds: [proposalOf(1).lane], clientId });
  const limited = (h: History, clientIds = ['tea']) =>
    moved(h, 'tea').add('MemberClientsSet', { memberId: 'approver', clientIds });
  const over = (h: History) => raised(h).wait(HOUR_MS);
  const reverting = (h: History, proposal = proposalOf(100, 150), grant = {}, id = 'r') => {
    const origin = { kind: 'revert', approvalId: 't' };
    const write = { tool: 'set_dial', proposal, expiresAtMs: h.nowMs + DAY_MS, origin };
    return h
      .step('ApprovalRequested', id, { keyId: null, callId: null, ...write })
      .step('ApprovalGranted', id, { memberId: 'approver', version: 1, under: 't', ...grant });
  };

  const ending = (h: History, outcome: string, actor = SYSTEM) =>
    h.step('RevertEnded', 't', { outcome }, actor);
  const UNDO = { kind: 'undo', approvalId: 't' };
  const DOOR = { delegationId: 'door', memberId: 'approver' };

  // In each, only the last event is unsound.
  it.each<[string, (h: History) => History]>([
    ['was never requested', (h) => h.send('a')],
    ['reverts t early', (h) => reverting(raised(h).wait(HOUR_MS - 1))],
    ['reverts t a second time', (h) => reverting(reverting(over(h)), undefined, {}, 'again')],
    ['is not the reverse', (h) => reverting(over(h), proposalOf(90, 150))],
    ['is not the reverse', (h) => reverting(over(h), proposalOf(100, 160))],
    ['is not the reverse', (h) => reverting(over(h), proposalOf(100, 150, 'other'))],
    ['names other approvers', (h) => reverting(over(h), undefined, { memberId: 'owner' })],
    [
      'is not its revert',
      (h) => over(h).request('a').step('ApprovalGranted', 'a', { version: 1, under: 't' }),
    ],
    ['during a freeze', (h) => reverting(over(h)).claim('r').add('FreezeSet').send('r')],
    ['rests on approver', (h) => reverting(over(h).add('MemberRemoved', { memberId: 'approver' }))],
    ['no person approved it', (h) => unasked(h.allow(), temporary(h))],
    [
      'takes a change back, but no person',
      (h) => h.allow().request('u', undefined, { origin: UNDO }).grant('u', null),
    ],
    [
      'is granted under nothing',
      (h) =>
        asked(h.policy(TWO)).step(
          'ApprovalGranted',
          'a',
          { memberId: 'owner', coApproverId: 'approver', version: 1, under: 'nothing' },
          OWNER,
        ),
    ],
    [
      'chat link of approver that was not in force',
      (h) =>
        asked(h)
          .add('DelegationGranted', DOOR, member('approver'))
          .vote('a', 'approver', { type: 'member', id: 'approver', delegationId: 'door' })
          .add('DelegationRevoked', DOOR)
          .second('a'),
    ],
    [
      'is edited by no admin',
      (h) => {
        h.request('t', temporary(h)).vote('t').second('t').claim('t').send('t').end('t');
        return h
          .request('r', proposalOf(100, 150), { origin: { kind: 'revert', approvalId: 't' } })
          .step('ApprovalEdited', 'r', { proposal: proposalOf(149, 150) }, member('approver'));
      },
    ],
    ['the revert of t is not owed', (h) => ending(h, 'failed')],
    ['for another time', (h) => made(h).step('RevertScheduled', 't', { dueAtMs: h.nowMs })],
    ['the revert of t was never scheduled', (h) => asked(made(h).wait(1))],
    ['is put off before its time', (h) => raised(h).step('RevertPostponed', 't')],
    ['ends as unneeded before', (h) => ending(raised(h).wait(HOUR_MS - 1), 'unneeded')],
    ['ends as failed before', (h) => ending(raised(h), 'failed')],
    ['ends as reverted, but', (h) => ending(reverting(over(h)), 'reverted')],
    [
      'ends as undone, but',
      (h) => {
        raised(h).request('u', proposalOf(100, 150), { origin: UNDO, args: { amount: '100' } });
        return ending(h.edit('u').grant('u', 'owner', 2).claim('u').send('u').end('u'), 'undone');
      },
    ],
    ['without the "decide" permission', (h) => ending(raised(h), 'kept')],
    [
      'without the "manage_policy" permission',
      (h) => {
        h.request('t', temporary(h)).vote('t').second('t').claim('t').send('t').end('t');
        return ending(h, 'kept', member('approver'));
      },
    ],
    [
      'is sent after it was to be reverted',
      (h) => h.request('a', temporary(h)).grant('a').claim('a').wait(HOUR_MS).send('a'),
    ],
    ['is requested a second time', (h) => asked(asked(h))],
    ['is executed without an approval', (h) => asked(h).claim('a')],
    ['is sent without an approval', (h) => asked(h).send('a')],
    ['is queued without an approval', (h) => asked(h).step('ExecutionDeferred', 'a')],
    ['succeeds, but was never sent', (h) => asked(h).end('a')],
    ['was never sent', (h) => asked(h).step('ExecutionUnconfirmed', 'a', { isUnknown: true })],
    ['has already ended', (h) => asked(h).end('a', 'rejected', OWNER).grant('a')],
    [
      'rests on approver, who was limited',
      (h) => limited(h, []).request('a').grant('a', 'approver'),
    ],
    [
      'rests on approver, who was limited',
      (h) => moved(limited(h).request('a').grant('a', 'approver').claim('a')).send('a'),
    ],
    [
      'came from a key that was limited',
      (h) =>
        moved(
          limited(h)
            .key('key', { scope: { clientIds: ['tea'] } })
            .request('a')
            .grant('a')
            .claim('a'),
        ).send('a'),
    ],
    ['reaches beyond their clients', (h) => limited(h).key('new', {}, member('approver'))],
    [
      'more clients than the invitation gave',
      (h) => {
        const terms = { invitationId: 'i', role: 'viewer' };
        return h
          .add('MemberInvited', {
            ...terms,
            clientIds: [],
            inviterId: 'owner',
            expiresAtMs: h.nowMs + 1,
          })
          .add('MemberJoined', { ...terms, memberId: 'new' }, member('new'));
      },
    ],
    [
      '"manage_members"',
      (h) =>
        limited(h).add(
          'MemberClientsSet',
          { memberId: 'approver', clientIds: null },
          member('approver'),
        ),
    ],
    ['rests on viewer', (h) => asked(h).grant('a', 'viewer')],
    ['rests on stranger', (h) => asked(h).grant('a', 'stranger')],
    [
      'rests on approver',
      (h) => claimed(h).add('MemberRemoved', { memberId: 'approver' }).send('a'),
    ],
    [
      'by someone else',
      (h) => asked(h).step('ApprovalGranted', 'a', { memberId: 'owner', version: 1 }, AGENT),
    ],
    [
      'by nothing that this version knows',
      (h) => asked(h).step('ApprovalGranted', 'a', { version: 1 }),
    ],
    ['is granted at version 1, but was at version 2', (h) => asked(h).edit('a').grant('a')],
    ['is edited after it was decided', (h) => asked(h).grant('a').edit('a')],
    ['is edited to aim at another target', (h) => asked(h).edit('a', proposalOf(1, 2, 'other'))],
    ['had expired', (h) => claimed(h).wait(DAY_MS).send('a')],
    ['is sent without a claim', (h) => asked(h).grant('a').send('a')],
    ['is sent a second time', (h) => sent(h).send('a')],
    ['is taken to be sent again', (h) => sent(h).claim('a')],
    ['is queued again', (h) => unknown(h).step('ExecutionDeferred', 'a')],
    ['is sent during a freeze', (h) => claimed(h).add('FreezeSet').send('a')],
    [
      'a target that was not approved',
      (h) => claimed(h).send('a', { narrowedTo: { targets: ['x'] } }),
    ],
    ['a key that was revoked', (h) => claimed(h).add('KeyRevoked', { keyId: 'key' }).send('a')],
    ['read-only', (h) => asked(h.key('key', { access: 'read' })).grant('a')],
    ["passes for a member's own write", (h) => h.request('a', undefined, { keyId: null })],
    ['the policy had none in USD', (h) => unasked(h)],
    [
      'the policy had none in USD',
      (h) => unasked(h.allow()).claim('z').allow({ currency: 'EUR' }).send('z'),
    ],
    ['over the threshold of 9.99', (h) => unasked(h.allow({ threshold: '9.99' }))],
    [
      'over the daily cap',
      (h) =>
        unasked(
          h
            .allow({ dailyCap: '19' })
            .write('a', null)
            .wait(DAY_MS - 1),
        ),
    ],
    ['more than 20%', (h) => unasked(h.allow().write('a', null), proposalOf(121, 110))],
    ['always asks', (h) => unasked(h.allow(), { ...proposalOf(110), allowable: false })],
    ['rejected, edited or undid', (h) => unasked(asked(h.allow()).end('a', 'rejected', OWNER))],
    [
      'for the second time',
      (h) => unasked(h.allow().write('a', null, restarting(101, 100)), restarting(102, 101)),
    ],
    ['its key had expired', (h) => unasked(h.allow().key('key', { expiresAtMs: h.nowMs }))],
    ['lacks the two approvers', (h) => asked(h.policy(TWO)).grant('a')],
    ['lacks the two approvers', (h) => claimed(h).policy(TWO).send('a')],
    [
      'lacks the two approvers',
      (h) => unasked(h.policy({ ...TWO, ...allowance({ maxStepPercent: 20 }) })),
    ],
    ['lacks the two approvers', (h) => h.policy({ ...TWO, ...CUTS }).cut('a')],
    [
      'lacks the two approvers',
      (h) => asked(h.policy({ twoApprovers: [{ currency: 'EUR', above: '99' }] })).grant('a'),
    ],
    [
      'lacks the two approvers',
      (h) =>
        h
          .policy(TWO)
          .request('a', showing({ exposure: null }, 101))
          .grant('a'),
    ],
    ['counts one person as two', (h) => asked(h).vote('a', 'owner').second('a', 'owner')],
    ['did not approve that version', (h) => asked(h).second('a')],
    [
      'did not approve that version',
      (h) => asked(h).vote('a').edit('a').second('a', 'approver', 2),
    ],
    ['is voted on at version 1', (h) => asked(h).edit('a').vote('a')],
    ['has a vote in the name of viewer', (h) => asked(h).vote('a', 'viewer')],
    ['has a vote in the name of approver', (h) => asked(h).vote('a', 'approver', OWNER)],
    ['is executed without', (h) => asked(h).vote('a').claim('a')],
    [
      'rests on approver',
      (h) =>
        asked(h)
          .vote('a')
          .second('a')
          .claim('a')
          .add('MemberRemoved', { memberId: 'approver' })
          .send('a'),
    ],
    ['did not let cuts run', (h) => h.allow().cut('a')],
    ['did not let cuts run', (h) => h.policy(CUTS).cut('a').claim('a').allow().send('a')],
    [
      'more than pause or lower',
      (h) => h.policy(CUTS).cut('a', { ...proposalOf(101), isCut: true }),
    ],
    [
      'over the 1 allowed',
      (h) =>
        h
          .policy(CUTS)
          .cut('a')
          .wait(DAY_MS - 1)
          .cut('b'),
    ],
    [
      'as a cut: a person rejected',
      (h) => asked(h.policy(CUTS)).end('a', 'rejected', OWNER).cut('b'),
    ],
    [
      'as a cut: a write of its kind',
      (h) => h.policy(CUTS).cut('a', { ...proposalOf(50), lanes: ['dial'] }),
    ],
    ["as a cut: it restarts a budget's week", (h) => h.policy(CUTS).cut('a', restarting(50, 100))],
    ['its budget is shared', (h) => h.policy(CUTS).cut('a', showing({ alsoAffects: [{}] }, 50))],
    ['a rise where a cut ran', (h) => unasked(h.policy(CUTS).cut('a').allow())],
    ['"manage_policy"', (h) => h.allow({}, AGENT)],
    ['"manage_policy"', (h) => h.allow({}, member('approver'))],
    ['"unfreeze"', (h) => h.add('FreezeSet').add('FreezeLifted', {}, SYSTEM)],
    ['"own_keys"', (h) => h.key('new', {}, member('viewer'))],
    [
      '"manage_members"',
      (h) => h.add('MemberRoleChanged', { memberId: 'viewer', role: 'admin' }, member('viewer')),
    ],
    [
      'without an invitation',
      (h) => h.add('MemberJoined', { memberId: 'x', role: 'admin', invitationId: 'x' }),
    ],
    [
      'creates the tenant a second time',
      (h) => h.add('TenantCreated', { name: 'x', ownerId: 'x' }),
    ],
    ['overdraws the balance', (h) => h.post('NotYetInvented', 'reserve', 1_000_001, 'c')],
    ['reserves a second fee', (h) => reserved(reserved(h))],
    [
      'never made or has already ended',
      (h) => reserved(h).post('X', 'capture', 5, 'c').post('X', 'release', 5, 'c'),
    ],
    ['but 0.000005 USD was reserved', (h) => reserved(h).post('CallCompleted', 'capture', 6, 'c')],
    [
      "another call's fee",
      (h) => reserved(h).post('CallCompleted', 'capture', 5, 'c', { callId: 'd' }),
    ],
    [
      'work that did not happen',
      (h) => reserved(h).post('CallFailed', 'capture', 5, 'c', { callId: 'c' }),
    ],
    ['leaves its fee reserved', (h) => reserved(h).add('CallCompleted', { callId: 'c' })],
    [
      'could use its key',
      (h) => h.add('RunStarted', { ...RUN, memberId: 'approver' }, member('approver')),
    ],
    [
      'a step of its run is missing',
      (h) => calling(h).add('RunToolAnswered', { ...RUN, runRevision: 2 }),
    ],
    ['accepted a second time', (h) => calling(h).add('CallAccepted', RUN).add('CallAccepted', RUN)],
    ['after the run has ended', (h) => calling(h).add('RunEnded', RUN).add('CallAccepted', RUN)],
    ['not whole micros', (h) => h.post('CreditGranted', 'credit', -5)],
    ['lacks what an event of its type must have', (h) => h.add('TenantRenamed', null)],
  ])('fails where it says: %s', async (words, forge) => {
    const history = forge(new History());
    const line = history.events.length + 1;
    expect((await verify(history.file())).problems).toEqual([
      { code: 'broken_rule', line, message: expect.stringContaining(words) },
    ]);
  });
});

describe('an honest history', () => {
  it('may hold events of any type, and each posting counts', async () => {
    const history = honest()
      .add('NotYetInvented', { approvalId: 7, tool: {}, callId: null })
      .post('NotYetInvented', 'credit', 5_000_000)
      .post('NotYetInvented', 'reserve', 2_000_000, 'one')
      .post('NotYetInvented', 'reserve', 500_000, 'two')
      .post('NotYetInvented', 'capture', 2_000_000, 'one')
      .post('NotYetInvented', 'reverse', 5_000_000);
    expect((await verify(history.file())).totals).toEqual({
      funded: usd('1.00'),
      spent: usd('2.00'),
      reserved: usd('0.50'),
      available: usd('-1.50'),
      sent: { revert: 0, person: 1, rule: 0, plan: 0, cut: 0, allowance: 1 },
      restores: 0,
      settledAfterRestore: 0,
    });
  });

  it('may hold a restore, after which only a person can say that a write was made', async () => {
    const doubted = () =>
      new History()
        .request('a')
        .add('TenantRestored', {}, { type: 'operator' })
        .step('ExecutionUnconfirmed', 'a', { isUnknown: true });
    const { totals } = await verify(doubted().end('a', 'succeeded', OWNER).file());
    expect(totals).toMatchObject({ restores: 1, settledAfterRestore: 1, sent: { person: 0 } });
    expect(await verify(doubted().end('a').file())).toMatchObject({ valid: false });
  });

  it('has the gate and the verifier, which share no rule, agree on what an allowance covers', () => {
    const anyWrite = fc.record({
      // A step back is another node's clock. It is at no window's edge, where the two may differ.
      waitMs: fc.constantFrom(0, 0, 0, -7, HOUR_MS, HOUR_MS, 13 * HOUR_MS, 7 * DAY_MS + HOUR_MS),
      dial: fc.constantFrom('a', 'b', 'c', 'd'),
      change: fc.constantFrom(-11, -10, -5, 5, 10, 11),
      restartsWeek: fc.constantFrom(false, false, false, true),
      ending: fc.constantFrom('succeeded', 'succeeded', 'succeeded', 'failed', 'rejected'),
    });
    const answers = new Set();
    const property = fc.property(fc.array(anyWrite, { maxLength: 25, size: 'max' }), (writes) => {
      const history = new History().allow({ threshold: '10', dailyCap: '30', maxStepPercent: 15 });
      const values = { a: 100, b: 100, c: 100, d: 1_000 };
      for (const [n, { waitMs, dial, change, restartsWeek, ending }] of writes.entries()) {
        const id = `${n}`;
        const plain = proposalOf(Math.max(1, values[dial] + change), values[dial], dial);
        const proposal = { ...plain, steps: [{ ...plain.steps[0], restartsWeek }] };
        history.wait(waitMs).request(id, proposal);
        const why = whyAsk(
          history.events.reduce(replayEvent, BEFORE_ANYTHING),
          { id, proposal },
          history.nowMs,
        );
        answers.add(why?.code);
        const replay = new Replay();
        expect(history.events.map((event) => replay.take(event)).find(Boolean)).toBeUndefined();
        const data = { approvalId: id, memberId: null, version: 1 };
        const fault = replay.take({ ...history.events.at(-1), type: 'ApprovalGranted', data });
        expect([why?.code, Boolean(fault)]).toEqual([why?.code, Boolean(why)]);
        history
          .grant(id, why ? 'owner' : null)
          .claim(id)
          .send(id)
          .end(id, ending, OWNER);
        if (ending === 'succeeded') values[dial] += change;
      }
    });
    fc.assert(property, { numRuns: 30, seed: 1 });
    expect(answers).toEqual(
      new Set([
        undefined,
        'over_threshold',
        'over_daily_cap',
        'over_max_step',
        'week_restarted',
        'recently_rejected',
      ]),
    );
  });
});

it('reads a saved head that was fenced, or whose time was written anew, but not a changed one', async () => {
  const line = honest().file().trimEnd().split('\n').at(-1)!;
  const signed = JSON.parse(line);
  const read = (text: string) => readHead(Readable.from([Buffer.from(text)]));
  const at = (signedAt: string) =>
    JSON.stringify({ ...signed, head: { ...signed.head, signedAt } });
  const inMoscow = new Date(Date.parse(signed.head.signedAt) + 3 * HOUR_MS).toISOString();
  expect(await read(`\`\`\`json\n${JSON.stringify(signed, null, 2)}\n\`\`\`\n`)).toEqual(signed);
  expect(await read(at(inMoscow.replace('Z', '+03:00')))).toEqual(signed);
  expect(await read(at(inMoscow))).toBeUndefined();
});
