import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { everyWrite, googleError, type Rig, startRig } from './rig.js';
import { isWrite } from './wire-tap.js';

let rig: Rig;
beforeEach(async () => void (rig = await startRig()));
afterEach(() => rig.close());

const transmitted = () => rig.tap.seen.filter(isWrite).length;

async function propose(kind: string) {
  const [tool, args, targetId] = (await everyWrite(rig))[kind];
  return { tool, targetId, proposal: await rig.call(tool, args) };
}

describe.each(['pause', 'resume', 'daily budget', 'lifetime budget', 'group bid', 'keyword bid'])(
  '%s',
  (kind) => {
    it('changes nothing at preview, and lands once when executed', async () => {
      const { tool, proposal, targetId } = await propose(kind);
      expect(await rig.writes()).toEqual([]);
      expect(await rig.verify(tool, proposal)).toBe(false);

      expect(await rig.execute(tool, proposal)).toMatchObject({
        outcome: 'applied',
        details: { requestId: expect.any(String), rows: [{ outcome: 'applied' }] },
      });
      expect(await rig.writes()).toMatchObject([{ platform: 'google_ads', targetId }]);
      expect(await rig.verify(tool, proposal)).toBe(true);
    });

    it.each(['drop_reply_after_write', 'hang_after_write'])(
      'is unknown after %s, is not resent, and verifies',
      async (fault) => {
        await rig.control('faults', { fault, count: 1 });
        const { tool, proposal } = await propose(kind);

        expect(await rig.execute(tool, proposal, { timeoutMs: 300 })).toMatchObject({
          outcome: 'unknown',
        });
        expect(await rig.verify(tool, proposal)).toBe(true);
        expect(transmitted()).toBe(1);
        expect(await rig.writes()).toHaveLength(1);
      },
    );

    it.each(['rate_limit', 'expire_token'])(
      'is proven not applied after %s, and lands on the next try',
      async (fault) => {
        await rig.control('faults', { fault, count: 1 });
        const { tool, proposal } = await propose(kind);

        expect(await rig.execute(tool, proposal)).toMatchObject({ outcome: 'retry' });
        expect(transmitted()).toBe(1);
        expect(await rig.writes()).toEqual([]);

        expect(await rig.execute(tool, proposal)).toMatchObject({ outcome: 'applied' });
        expect(await rig.writes()).toHaveLength(1);
      },
    );
  },
);

describe('the outcome of a mutate', () => {
  const quota = { quotaErrorDetails: { rateScope: 'DEVELOPER', retryDelay: '7200.5s' } };

  it.each([
    [
      'a long quota delay',
      googleError(429, { quotaError: 'RESOURCE_EXHAUSTED' }, quota),
      { outcome: 'retry', retryAfterMs: 7_200_500 },
    ],
    ['a bare 429', { status: 429, body: 'Slow down' }, { outcome: 'retry' }],
    [
      'a collision',
      googleError(400, { databaseError: 'CONCURRENT_MODIFICATION' }),
      { outcome: 'retry' },
    ],
    [
      'a refusal',
      googleError(400, { rangeError: 'TOO_LOW' }),
      { outcome: 'failed', details: { code: 'TOO_LOW' } },
    ],
    [
      'a read-only user',
      googleError(403, { authorizationError: 'ACTION_NOT_PERMITTED' }),
      { outcome: 'failed' },
    ],
    [
      "a 403 from Google's front end",
      { status: 403, body: { error: { status: 'PERMISSION_DENIED' } } },
      { outcome: 'failed' },
    ],
    [
      "a 4xx that is not Google's",
      { status: 408, body: '<html>Timeout</html>' },
      { outcome: 'unknown' },
    ],
    ['499', googleError(499, { internalError: 'UNKNOWN' }), { outcome: 'unknown' }],
    ['500', googleError(500, { internalError: 'TRANSIENT_ERROR' }), { outcome: 'unknown' }],
    ['a bare 503', { status: 503, body: '' }, { outcome: 'unknown' }],
    ['a redirect', { status: 307, body: '' }, { outcome: 'unknown' }],
    ['an unreadable 200', { status: 200, body: '{"results":[' }, { outcome: 'unknown' }],
    [
      'a 200 with an empty result',
      { status: 200, body: { results: [{}] } },
      { outcome: 'unknown' },
    ],
  ])('on %s', async (_name, canned, expected) => {
    const { tool, proposal } = await propose('daily budget');
    rig.tap.intercept = (seen) => isWrite(seen) && canned;
    expect(await rig.execute(tool, proposal)).toMatchObject(expected);
    expect(transmitted()).toBe(1);
  });
});

describe('a write that never left', () => {
  it('asks maySend after the token refresh, and sends nothing on a no', async () => {
    const { tool, proposal } = await propose('pause');
    await rig.control('faults', { fault: 'expire_token', count: 1 });
    await rig.execute(tool, proposal);
    rig.tap.seen = [];

    const maySend = () => rig.tap.seen.length === 0;
    expect(await rig.execute(tool, proposal, { maySend })).toMatchObject({ outcome: 'retry' });
    expect(rig.tap.seen.map(({ path }) => path)).toEqual(['/google_ads/token']);
  });

  it('is a retry when the token refresh fails', async () => {
    const { tool, proposal } = await propose('pause');
    await rig.control('faults', { fault: 'expire_token', count: 1 });
    await rig.execute(tool, proposal);
    rig.tap.intercept = ({ path }) => path.endsWith('/token') && { status: 500, body: '' };

    expect(await rig.execute(tool, proposal)).toMatchObject({ outcome: 'retry' });
    expect(transmitted()).toBe(1);
  });

  it('is a retry when the platform cannot be reached', async () => {
    const { tool, proposal } = await propose('pause');
    await rig.tap.close();
    expect(await rig.execute(tool, proposal)).toEqual({
      outcome: 'retry',
      message: expect.stringContaining('ECONNREFUSED'),
    });
  });
});

it('sends several bids as one request, and verifies only when all are in place', async () => {
  const { ids, keywords } = await rig.campaign('Loose leaf');
  const bids = keywords.map(({ groupId, id }) => ({ groupId, keywordId: id, amount: '2' }));
  const all = await rig.call('adjust_bid', { ...ids, currency: 'USD', bids });
  await rig.execute(
    'adjust_bid',
    await rig.call('adjust_bid', { ...ids, currency: 'USD', bids: bids.slice(0, 1) }),
  );
  expect(await rig.verify('adjust_bid', all)).toBe(false);

  expect(await rig.execute('adjust_bid', all)).toMatchObject({ details: { rows: { length: 6 } } });
  expect(transmitted()).toBe(2);
  expect(await rig.verify('adjust_bid', all)).toBe(true);
});

it("does not take someone else's value for its own", async () => {
  const { tool, proposal, targetId } = await propose('daily budget');
  await rig.control('edits', { campaignId: targetId, budgetAmount: '77' });
  expect(await rig.verify(tool, proposal)).toBe(false);
});
