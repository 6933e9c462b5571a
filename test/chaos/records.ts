const FEE = '30000';
const ALLOWANCE = { currency: 'USD', threshold: '100', dailyCap: '1000', maxStepPercent: 20 };
const POLICY = { approvalTtlSeconds: 600, allowances: [ALLOWANCE] };

const args = (amount: string, campaignId = '7') => ({
  accountId: 'google_ads:1',
  campaignId,
  amount,
  currency: 'USD',
  period: 'daily',
});
const posting = (kind: string, reservationId: string, micros = FEE) => ({
  posting: { kind, micros, reservationId },
});

export const event = (type: string, data: object = {}) => ({ type, data });

export const write = (amount: number, targetId = '7', atMs = 0) => ({
  platform: 'google_ads',
  operation: 'set_budget',
  targetId,
  atMs,
  budgetMicros: `${amount}000000`,
});

export const proposed = (approvalId: string, amount: string, campaignId?: string) => {
  const call = { callId: `call-${approvalId}`, keyId: 'key', tool: 'adjust_budget' };
  return [
    event('CallAccepted', { ...call, deadlineAtMs: 5_000, ...posting('reserve', call.callId) }),
    event('ApprovalRequested', { approvalId, ...call, args: args(amount, campaignId) }),
  ];
};

const sent = (approvalId: string, memberId: string | null, version: number) => [
  event('ApprovalGranted', { approvalId, memberId, version }),
  event('ExecutionClaimed', { approvalId }),
  event('ExecutionSending', { approvalId }),
];

const ended = (approvalId: string, status: string, code: string) =>
  event('ApprovalEnded', {
    approvalId,
    status,
    result: { code },
    ...posting(status === 'succeeded' ? 'capture' : 'release', `call-${approvalId}`),
  });

function request(action: string, details: object = {}) {
  return { tenant: 'shop', action, outcome: 'ok', sentAtMs: 1, answeredAtMs: 2, ...details };
}

const shown = (id: string, status: string, amount: string, version = 1) => ({
  shown: { id, status, version, amount },
});

const proposal = (id: string, amount: string, status = 'pending') =>
  request('propose', { keyId: 'key', campaignId: '7', amount, ...shown(id, status, amount) });

/** Two people approve a plan: a cut, then a temporary rise, whose revert repeats an earlier amount. */
function agency() {
  const [cut, rise] = [args('40', '8'), { ...args('60', '9'), until: '1970-01-01T00:00:09Z' }];
  const both = { memberId: 'ann', coApproverId: 'bob', version: 1 };
  const item = (number: number) => `plan-item-${number}`;
  const run = (approvalId: string, asked: object, origin: { approvalId: string }, atMs: number) => [
    event('ApprovalRequested', { approvalId, args: asked, origin }),
    event('ApprovalGranted', { approvalId, ...both, under: origin.approvalId }),
    { ...event('ExecutionSending', { approvalId }), atMs },
  ];
  const succeeded = (approvalId: string, code: string, fee = {}) =>
    event('ApprovalEnded', { approvalId, status: 'succeeded', result: { code }, ...fee });
  const ofPlan = { kind: 'plan', approvalId: 'plan' };
  const ofChange = { kind: 'revert', approvalId: item(2) };
  const call = { callId: 'call-plan', tool: 'propose_plan' };
  const events = [
    event('CreditGranted', { posting: { kind: 'credit', micros: '1000000' } }),
    event('PolicySet', { ...POLICY, twoApprovers: [{ currency: 'USD', above: '15' }] }),
    ...proposed('first', '50', '9'),
    ...sent('first', null, 1),
    ended('first', 'succeeded', 'applied'),
    event('CallAccepted', { ...call, ...posting('reserve', call.callId, '60000') }),
    event('ApprovalRequested', {
      approvalId: 'plan',
      ...call,
      args: { items: [{ args: rise }, { args: cut }] },
    }),
    event('ApprovalGranted', { approvalId: 'plan', ...both }),
    ...[cut, rise].flatMap((asked, at) => [
      ...run(item(at + 1), asked, ofPlan, at + 1),
      succeeded(item(at + 1), 'applied', posting('capture', call.callId)),
    ]),
    succeeded('plan', 'plan_done'),
    ...run('revert', args('50', '9'), ofChange, 8_000),
    succeeded('revert', 'applied'),
    event('RevertEnded', { approvalId: item(2), outcome: 'reverted' }),
  ];
  const requests = ['ann', 'bob'].map((memberId) => ({
    ...request('approve', { approvalId: 'plan', memberId, outcome: 'unsure' }),
    tenant: 'agency',
    seen: { version: 1, items: [cut, rise] },
  }));
  const tenant = {
    name: 'agency',
    campaigns: [
      { id: '8', amount: '50' },
      { id: '9', amount: '49' },
    ],
    events,
    dueByMs: null,
    balance: { available: { amount: '0.91' }, reserved: { amount: '0.00' } },
    charges: ['0.03', '0.03', '0.03'],
    inbox: { first: 'succeeded', plan: 'succeeded', revert: 'succeeded' },
    audit: { passed: true, output: '' },
  };
  const writes = [write(50, '9'), write(40, '8', 1), write(60, '9', 2), write(50, '9', 9_000)];
  return { tenant, requests, writes };
}

/** A small run in which nothing went wrong, with one approval of each fate. */
export function soundRecords() {
  const read = { callId: 'read', tool: 'list_campaigns', deadlineAtMs: 5_000 };
  const events = [
    event('CreditGranted', { posting: { kind: 'credit', micros: '1000000' } }),
    event('KeyCreated', { keyId: 'key' }),
    event('PolicySet', structuredClone(POLICY)),
    event('CallAccepted', { ...read, ...posting('reserve', 'read', '5000') }),
    event('CallCompleted', { callId: 'read', ...posting('capture', 'read', '5000') }),
    ...proposed('edited', '500'),
    event('ApprovalEdited', { approvalId: 'edited', args: args('400') }),
    ...sent('edited', 'owner', 2),
    ended('edited', 'succeeded', 'applied'),
    ...proposed('unasked', '450'),
    ...sent('unasked', null, 1),
    ended('unasked', 'succeeded', 'verified'),
    ...proposed('rejected', '600'),
    ended('rejected', 'rejected', 'rejected'),
    ...proposed('cancelled', '700'),
    ended('cancelled', 'cancelled', 'cancelled_by_agent'),
    ...proposed('settled', '460'),
    ...sent('settled', null, 1),
    event('ExecutionUnconfirmed', { approvalId: 'settled' }),
    ended('settled', 'failed', 'settled'),
    event('FreezeSet'),
    event('FreezeLifted'),
    event('KeyRevoked', { keyId: 'key' }),
  ];
  const requests = [
    request('create-key', { keyId: 'key' }),
    request('set-policy', { policy: POLICY }),
    request('read', { keyId: 'key' }),
    proposal('edited', '500'),
    request('edit', { approvalId: 'edited', seen: { version: 1, amount: '500' }, amount: '400' }),
    request('approve', {
      approvalId: 'edited',
      memberId: 'owner',
      seen: { version: 2, amount: '400.00' },
    }),
    request('look', shown('edited', 'succeeded', '400', 2)),
    proposal('unasked', '450', 'executing'),
    proposal('rejected', '600'),
    request('reject', { approvalId: 'rejected' }),
    proposal('cancelled', '700'),
    request('cancel', { approvalId: 'cancelled' }),
    request('settle', { approvalId: 'settled', settledAs: 'failed' }),
    request('freeze'),
    request('unfreeze'),
    request('unfreeze'),
    request('revoke', { keyId: 'key' }),
  ];
  const tenant = {
    name: 'shop',
    campaigns: [{ id: '7', amount: '50.00' }],
    events,
    dueByMs: null,
    balance: { available: { amount: '0.935' }, reserved: { amount: '0.00' } },
    charges: ['0.005', '0.03', '0.03'],
    inbox: {
      edited: 'succeeded',
      unasked: 'succeeded',
      rejected: 'rejected',
      cancelled: 'cancelled',
      settled: 'failed',
    },
    audit: { passed: true, output: '' },
  };
  const other = agency();
  return {
    tenants: [tenant, other.tenant],
    requests: [...requests, ...other.requests],
    writes: [...other.writes, write(400), write(450)],
    crashes: [],
  };
}
