import { describe, expect, it } from '@jest/globals';
import { googleError } from '../rig.js';
import { isWrite } from '../wire-tap.js';
import { everyChange, isToken, LIMITS, useRig, useSharedRig } from './google-rig.js';

describe('sending', () => {
  const rig = useRig();

  const transmitted = () => rig.tap.seen.filter(isWrite).length;
  const changeOf = async (kind: string) => (await everyChange(rig))[kind][0];
  const send = (change, limits = {}) => rig.client().send(change, { ...LIMITS, ...limits });

  it('changes nothing in rehearsal, and lands each kind of write once', async () => {
    const client = rig.client();
    for (const [change, ...targetIds] of Object.values(await everyChange(rig))) {
      const before = (await rig.writes()).length;
      expect(await client.rehearse(change)).toEqual([]);
      expect(await client.shows(change)).toBeUndefined();

      const { landed } = await send(change);
      expect(landed).toMatchObject({ requestId: expect.any(String) });
      expect((await rig.writes()).slice(before).map(({ targetId }) => targetId)).toEqual(
        targetIds.map((id) => id ?? landed.createdAdId),
      );
      expect(await client.shows(change)).toEqual({ createdAdId: landed.createdAdId });
    }
    expect(transmitted()).toBe(10);
  });

  it.each(['drop_reply_after_write', 'hang_after_write'])(
    'leaves each kind unknown after %s, does not resend, and reads it back',
    async (fault) => {
      await rig.control('faults', { fault, count: 10 });
      for (const [change] of Object.values(await everyChange(rig))) {
        const before = (await rig.writes()).length;
        expect(await send(change, { timeoutMs: 100 })).toMatchObject({ outcome: 'unknown' });
        while ((await rig.writes()).length === before);
        expect(await rig.client().shows(change)).toBeDefined();
      }
      expect(transmitted()).toBe(10);
    },
  );

  it.each(['rate_limit', 'expire_token'])('is proven not applied after %s', async (fault) => {
    const change = await changeOf('ad');
    await rig.control('faults', { fault, count: 1 });
    expect(await send(change)).toMatchObject({ outcome: 'retry' });
    expect(await rig.writes()).toEqual([]);

    // The read that precedes every try waits out the pause.
    await rig.client().rehearse(change);
    expect(await send(change)).toMatchObject({ outcome: 'applied' });
    expect([transmitted(), (await rig.writes()).length]).toEqual([2, 1]);
  });

  describe('a write that never left', () => {
    async function withExpiredToken() {
      const change = await changeOf('pause');
      await rig.control('faults', { fault: 'expire_token', count: 1 });
      await send(change);
      rig.tap.seen = [];
      return change;
    }

    it('asks maySend after the token refresh, and sends nothing on a no', async () => {
      const maySend = () => rig.tap.seen.length === 0;
      expect(await send(await withExpiredToken(), { maySend })).toMatchObject({ outcome: 'retry' });
      expect(rig.tap.seen.map(({ path }) => path)).toEqual(['/google_ads/token']);
    });

    it('is a retry when the token refresh fails', async () => {
      const change = await withExpiredToken();
      rig.tap.intercept = (seen) => isToken(seen) && { status: 500, body: '' };
      expect(await send(change)).toMatchObject({ outcome: 'retry' });
      expect(transmitted()).toBe(0);
    });

    it.each(['pause', 'target CPA'])('is a retry when a %s cannot reach Google', async (kind) => {
      const change = await changeOf(kind);
      await rig.tap.close();
      expect(await send(change)).toEqual({
        outcome: 'retry',
        message: expect.stringContaining('ECONNREFUSED'),
      });
    });

    it('fails for an archive, which is never turned into a removal', async () => {
      const change = { ...(await changeOf('pause')), status: 'archived' };
      expect(await send(change)).toEqual({
        outcome: 'failed',
        message: expect.stringContaining('Pause the campaign instead'),
      });
      expect(transmitted()).toBe(0);
    });
  });

  it("does not take someone else's value for its own", async () => {
    const change = await changeOf('daily budget');
    await rig.control('edits', { campaignId: change.campaignId, budgetAmount: '77' });
    expect(await rig.client().shows(change)).toBeUndefined();
  });
});

describe('the outcome of a mutate', () => {
  const rig = useSharedRig();
  const quota = { quotaErrorDetails: { rateScope: 'DEVELOPER', retryDelay: '7200.5s' } };
  const [retry, failed, unknown] = ['retry', 'failed', 'unknown'].map((outcome) => ({ outcome }));

  it.each([
    [
      'a long quota delay',
      googleError(429, { quotaError: 'RESOURCE_EXHAUSTED' }, quota),
      { ...retry, retryAfterMs: 7_200_500 },
    ],
    ['a bare 429', { status: 429, body: 'Slow down' }, retry],
    ['a collision', googleError(400, { databaseError: 'CONCURRENT_MODIFICATION' }), retry],
    [
      'a refusal',
      googleError(400, { rangeError: 'TOO_LOW' }),
      { ...failed, details: { code: 'TOO_LOW' } },
    ],
    ['a read-only user', googleError(403, { authorizationError: 'ACTION_NOT_PERMITTED' }), failed],
    [
      'a 401 that no token mends',
      googleError(401, { authenticationError: 'NOT_ADS_USER' }),
      failed,
    ],
    [
      "a 403 from Google's front end",
      { status: 403, body: { error: { status: 'PERMISSION_DENIED' } } },
      failed,
    ],
    ["a 4xx that is not Google's", { status: 408, body: '<html>Timeout</html>' }, unknown],
    ['499', googleError(499, { internalError: 'UNKNOWN' }), unknown],
    ['500', googleError(500, { internalError: 'TRANSIENT_ERROR' }), unknown],
    ['a bare 503', { status: 503, body: '' }, unknown],
    ['a redirect', { status: 307, body: '' }, unknown],
    ['an unreadable 200', { status: 200, body: '{"results":[' }, unknown],
    [
      'a 200 with empty results',
      { status: 200, body: { results: [{}], mutateOperationResponses: [{}, {}] } },
      unknown,
    ],
  ])('on %s', async (_name, canned, expected) => {
    const changes = await everyChange(rig);
    rig.tap.intercept = (seen) => isWrite(seen) && canned;
    for (const kind of ['daily budget', 'bids']) {
      // A connection each, so that one's pause does not hold the other back.
      const client = rig.platform.open(rig.grantFor(), rig.accounts[0]);
      expect(await client.send(changes[kind][0], LIMITS)).toMatchObject(expected);
    }
    expect(rig.tap.seen.filter(isWrite)).toHaveLength(2);
  });
});
