import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { describe, expect, it } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { tempFolder } from '../support/process.js';
import { check } from './checker/check.mjs';
import { copyServer, GUARDS } from './cluster/server-copy.mjs';
import { planFaults } from './faults.mjs';
import { parseOptions } from './options.mjs';
import { event, proposed, soundRecords, write } from './records.js';

/** The sound records, and the means to doctor them. */
function patient() {
  const records = soundRecords();
  const [tenant] = records.tenants;
  const { events } = tenant;
  function splice(type, approvalId, dropped: number, ...added) {
    const isIt = (each) => each.type === type && each.data.approvalId === approvalId;
    const log = records.tenants.find((each) => each.events.some(isIt)).events;
    const found = log.find(isIt);
    log.splice(log.indexOf(found), dropped, ...added);
    return found;
  }
  return {
    ...records,
    tenant,
    events,
    data: (type, approvalId?) => splice(type, approvalId, 0).data,
    drop: (type, approvalId?) => splice(type, approvalId, 1),
    before: (type, approvalId, added) => splice(type, approvalId, 0, added),
    request: (action) => records.requests.find((each) => each.action === action),
  };
}

function checkAfter(doctor: (records: ReturnType<typeof patient>) => unknown) {
  const records = patient();
  doctor(records);
  for (const { events } of records.tenants) {
    events.forEach((each, revision) => Object.assign(each, { revision }));
  }
  return check(records);
}

const NO_ALLOWANCES = event('PolicySet', { approvalTtlSeconds: 1, allowances: [] });

const [CUT, RISE] = ['plan-item-1', 'plan-item-2'];
const asCut = (r) => (r.data('ApprovalGranted', 'unasked').asCut = true);
const alone = (r, id) => (r.data('ApprovalGranted', id).coApproverId = undefined);

const DOCTORED = {
  unapproved: {
    'belongs to no approval': (r) => r.writes.push(write(999)),
    'never granted in rejected': (r) => r.writes.push(write(600)),
    'edited out': (r) => r.writes.push(write(500)),
    'no sending after the grant': (r) => r.drop('ExecutionSending', 'edited'),
    '400000000 is not an amount that a person': (r) => (r.request('approve').seen.amount = '500'),
    'that a person approved in edited': (r) => (r.request('approve').outcome = 'refused'),
    "over the allowance's threshold": (r) => (r.data('PolicySet').allowances[0].threshold = '49'),
    'no allowance at ApprovalGranted': (r) => r.before('ApprovalGranted', 'unasked', NO_ALLOWANCES),
    'no allowance at ExecutionSending': (r) =>
      r.before('ExecutionSending', 'unasked', NO_ALLOWANCES),
    'had no leave to cut': asCut,
    'ran as a cut, and is none': (r) => [asCut(r), (r.data('PolicySet').unaskedCuts = {})],
    'is temporary, and ran unasked': (r) =>
      (r.data('ApprovalRequested', 'unasked').args.until = '2027'),
    'that a person approved in plan-item-2': (r) =>
      (r.data('ApprovalRequested', RISE).args = { ...r.requests.at(-1).seen.items[1], until: '1' }),
  },
  duplicate: {
    'applied 2 times': (r) => r.writes.push(write(450)),
    'became 2 approvals': (r) => r.events.push(...proposed('twin', '600.00')),
    'ApprovalGranted twice': (r) =>
      r.events.push(event('ApprovalGranted', r.data('ApprovalGranted', 'edited'))),
    'ApprovalEnded twice': (r) => r.events.push(event('ApprovalEnded', { approvalId: 'edited' })),
  },
  'wrong-outcome': {
    'ended succeeded, and the platform has 0': (r) => r.writes.pop(),
    'ended cancelled, and the platform has 1': (r) => r.writes.push(write(700)),
  },
  'not-stopped': {
    'ExecutionSending during a freeze': (r) =>
      r.before('ExecutionSending', 'settled', event('FreezeSet')),
    'ApprovalRequested during a freeze': (r) =>
      r.before('ApprovalRequested', 'settled', event('FreezeSet')),
    'ExecutionSending after its key': (r) =>
      r.before('ExecutionSending', 'settled', event('KeyRevoked', { keyId: 'key' })),
    'was served a read': (r) => (r.request('read').sentAtMs = 3),
  },
  approvers: {
    // Neither item is above the amount by itself.
    '8 = 40000000 needed two approvers, and had 1': (r) => alone(r, CUT),
    '9 = 60000000 needed two': (r) => (r.data('ApprovalGranted', RISE).coApproverId = 'ann'),
    '9 = 50000000 names bob, who did not': (r) => (r.requests.at(-1).outcome = 'refused'),
    'rests on bob, a viewer': (r) =>
      r.before(
        'ExecutionSending',
        'revert',
        event('MemberRoleChanged', { memberId: 'bob', role: 'viewer' }),
      ),
  },
  plan: {
    'wrote 9 = 60000000 when it was the turn of 8': (r) => r.writes.splice(1, 1),
    'wrote 8 = 40000000 when it was the turn of 9': (r) => r.writes.splice(1, 0, write(40, '8')),
    '9 = 60000000, which a person had dropped': (r) => {
      const consent = r.requests.at(-1);
      const items = consent.seen.items.slice(0, 1);
      r.requests.push({ ...consent, action: 'edit', outcome: 'ok', items });
    },
    'a rise before a cut': (r) => r.writes.splice(1, 2, r.writes[2], r.writes[1]),
    'after an item that failed': (r) => (r.data('ApprovalEnded', CUT).status = 'stale'),
    'or was unknown': (r) =>
      r.before(
        'ApprovalEnded',
        CUT,
        event('ExecutionUnconfirmed', { approvalId: CUT, isUnknown: true }),
      ),
    'ended plan_done, with 1 of 2': (r) => r.writes.splice(2, 2),
  },
  revert: {
    '1 ms early': (r) => (r.writes[3].atMs = 8_999),
    'reverted 2 times': (r) => r.writes.splice(4, 0, write(50, '9', 9_001)),
    'never reverted, and no person was asked': (r) => r.writes.splice(3, 1),
    'not what it replaced': (r) => r.writes.splice(1, 0, write(55, '9')),
    'overwrote a later change': (r) => r.writes.splice(3, 0, write(55, '9')),
    'unasked during a freeze': (r) => r.before('ExecutionSending', 'revert', event('FreezeSet')),
    'was owed none': (r) => (r.data('ApprovalRequested', 'revert').origin.approvalId = CUT),
    'covered two reverts': (r) =>
      r.tenants[1].events.push(
        ...['ApprovalRequested', 'ApprovalGranted'].map((type) =>
          event(type, { ...r.data(type, 'revert'), approvalId: 'again' }),
        ),
      ),
  },
  lost: {
    'lacks the propose': (r) => r.drop('ApprovalRequested', 'rejected'),
    'lacks the approve': (r) => r.drop('ApprovalGranted', 'edited'),
    'lacks the edit': (r) => r.drop('ApprovalEdited', 'edited'),
    'lacks the reject': (r) => r.drop('ApprovalEnded', 'rejected'),
    'lacks the cancel': (r) => (r.data('ApprovalEnded', 'cancelled').status = 'expired'),
    'lacks the settle': (r) => (r.request('settle').settledAs = 'succeeded'),
    'lacks the create-key': (r) => r.drop('KeyCreated'),
    'lacks the revoke': (r) => r.drop('KeyRevoked'),
    'lacks a freeze': (r) => r.drop('FreezeSet'),
    'or its lifting': (r) => r.drop('FreezeLifted'),
    'lacks a policy': (r) => (r.data('PolicySet').approvalTtlSeconds = 1),
    'shown as succeeded': (r) => (r.data('ApprovalEnded', 'edited').status = 'failed'),
    'shown as executing': (r) => r.drop('ExecutionClaimed', 'unasked'),
    'answered 1 paid reads': (r) => r.drop('CallCompleted'),
  },
  stuck: {
    'never got past ExecutionSending': (r) => r.drop('ApprovalEnded', 'unasked'),
    'read is still reserved': (r) => r.drop('CallCompleted'),
    'revert of plan-item-2 is still owed': (r) => r.drop('RevertEnded', RISE),
    'call-plan is still reserved': (r) => delete r.data('ApprovalEnded', RISE).posting,
    'call read': (r) => [r.drop('CallCompleted'), (r.tenant.dueByMs = 5_000)],
  },
  books: {
    'did no work, and its fee went: reserve 30000, capture': (r) =>
      (r.data('ApprovalEnded', 'rejected').posting.kind = 'capture'),
    'did its work, and its fee went: reserve 30000, release': (r) =>
      (r.data('ApprovalEnded', 'edited').posting.kind = 'release'),
    'capture 5000, capture 5000': (r) =>
      r.events.push(event('CallCompleted', r.data('CallCompleted'))),
    'reserve 60000, capture 30000, release': (r) =>
      (r.data('ApprovalEnded', RISE).posting.kind = 'release'),
    'capture 4999': (r) => (r.data('CallCompleted').posting.micros = '4999'),
    'told 0.94 available': (r) => (r.tenant.balance.available.amount = '0.94'),
    'told 0.03 reserved': (r) => (r.tenant.balance.reserved.amount = '0.03'),
    'lists 35000 micros': (r) => r.tenant.charges.pop(),
  },
  inbox: {
    'pending in the inbox': (r) => (r.tenant.inbox.edited = 'pending'),
    'absent in the inbox': (r) => delete r.tenant.inbox.edited,
    'absent in the log': (r) => (r.tenant.inbox.stray = 'pending'),
  },
  audit: { broken_rule: (r) => (r.tenant.audit = { passed: false, output: 'broken_rule' }) },
  broke: {
    'ended by itself': (r) => r.crashes.push({ node: 'worker-1', how: 1 }),
    'answered internal_error': (r) => r.requests.push({ status: 500, code: 'internal_error' }),
  },
};

describe('the checker', () => {
  it.each([
    ['a sound run', () => {}],
    ['an approval whose answer was lost', (r) => (r.request('approve').outcome = 'unsure')],
    [
      'an unanswered request that did nothing',
      (r) => r.requests.push({ ...r.request('reject'), approvalId: 'edited', outcome: 'unsure' }),
    ],
    [
      'a revert that a person was asked about, and rejected',
      (r) => {
        for (const type of ['ApprovalGranted', 'ExecutionSending']) r.drop(type, 'revert');
        r.data('ApprovalEnded', 'revert').status = r.tenants[1].inbox.revert = 'rejected';
        r.writes.splice(3, 1);
      },
    ],
    ['a write that a person settled wrongly', (r) => r.writes.push(write(460))],
    [
      "a cut-off call's fee that is not yet due",
      (r) => {
        r.events.push(proposed('cut-off', '1')[0]);
        r.tenant.dueByMs = 4_999;
        r.tenant.balance = { available: { amount: '0.905' }, reserved: { amount: '0.03' } };
      },
    ],
  ])('passes %s', (_, doctor) => {
    expect(Object.values(checkAfter(doctor)).flat()).toEqual([]);
  });

  describe.each(Object.keys(checkAfter(() => {})))('its rule "%s"', (rule) => {
    it.each(Object.entries(DOCTORED[rule]))('finds: %s', (words, doctor) => {
      expect(checkAfter(doctor)[rule].join('\n')).toContain(words);
    });
  });

  it('imports nothing from the server', () => {
    const folder = new URL('checker/', import.meta.url);
    const code = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), 'utf8'));
    const imports = code.join('\n').match(/(?<=from ')[^']+/g);
    expect(imports.filter((path) => !/^(node:|\.\/\w+\.mjs$)/.test(path))).toEqual([]);
  });
});

describe('the run', () => {
  it('plans the same faults for the same seed only', () => {
    const plan = (seed) => planFaults({ seed, faults: 100, approvals: 10_000 });
    expect(plan('1')).toEqual(plan('1'));
    expect(plan('1')).not.toEqual(plan('2'));
    expect(new Set(plan('1').map(({ kind }) => kind)).size).toBe(13);
    expect(plan('1').at(-1).afterApprovals).toBeLessThan(10_000);
  });

  it.each(['1', '2', '3'])('kills a worker during a write, even when short (seed %s)', (seed) => {
    expect(planFaults({ seed, faults: 7, approvals: 200 })).toContainEqual(
      expect.objectContaining({ kind: 'kill-worker', during: 'write' }),
    );
  });

  it.each([
    ['--approvals many', '--approvals takes a whole number'],
    ['--approvals 100', 'give fewer --faults'],
    ['--without constructor', '--without takes one of at-most-once'],
  ])('refuses %s', (typed, words) => {
    expect(() => parseOptions(typed.split(' '))).toThrow(words);
  });

  it('finds each guard in the built server, and leaves the build as it was', async () => {
    await copyServer(tempFolder(), 'freeze');
    for (const [file, code] of Object.values(GUARDS).flatMap(({ cuts }) => cuts)) {
      const built = readFileSync(new URL(`../../dist/libs/${file}`, import.meta.url), 'utf8');
      expect([file, built.split(code).length - 1]).toEqual([file, 1]);
    }
  });

  it('leaves no process behind when it is killed, not even a paused one', async () => {
    const listener = `require('net').createServer().listen(0, '127.0.0.1', function () {
      console.log(this.address().port + '.') })`;
    const script = `
      import { Processes } from '${new URL('cluster/processes.mjs', import.meta.url).href}';
      const node = new Processes(process.argv[1]).start('node', process.execPath, ['-e', process.argv[2]]);
      const [, port] = await node.printed(/(\\d+)\\./);
      node.signal('SIGSTOP');
      console.log(port);`;
    const run = spawn(process.execPath, [
      '--input-type=module',
      '-e',
      script,
      tempFolder(),
      listener,
    ]);
    const [port] = await once(run.stdout, 'data');
    // The kernel holds this connection for as long as the paused process lives.
    const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
    await once(socket.resume(), 'connect');

    run.kill('SIGKILL');
    await eventually(() => expect(socket.closed).toBe(true), 20_000);
  });
});
