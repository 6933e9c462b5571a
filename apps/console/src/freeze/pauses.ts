import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api, type Got, http, PAGED, type Schemas } from '../api/client';
import { useServerText } from '../server-text';
import { useEveryPage } from './every-page';

export type Campaign = Got<'/v1/campaigns'>['items'][number];
type Approval = Schemas['Approval'];

export interface Outcome {
  readonly kind: 'pausing' | 'waiting' | 'paused' | 'failed' | 'unknown';
  readonly why?: string;
}

interface Reply {
  readonly approval?: Approval;
  readonly problem?: { readonly code: string; readonly detail: string };
}

interface Pauses {
  readonly outcomes: ReadonlyMap<string, Outcome>;
  readonly isSending: boolean;
  readonly error: unknown;
  readonly pause: (campaigns: readonly Campaign[]) => void;
}

// Fewer than the server takes, so that the first outcomes show soon.
const PER_REQUEST = 20;
const DECIDED = 'approved,executing,succeeded,failed,stale,rejected,expired,cancelled,unknown';

export const keyOf = ({ accountId, id }: Pick<Campaign, 'accountId' | 'id'>): string =>
  `${accountId} ${id}`;

function outcomeOf({ approval, problem }: Reply, say: ReturnType<typeof useServerText>): Outcome {
  const { status, result, heldBecause, heldBecauseCode } = approval ?? {};
  const end = result ?? (problem && { code: problem.code, message: problem.detail });
  if (end?.code === 'partly_applied') return { kind: 'unknown', why: say(end.message, end) };
  // The second is a campaign that someone else has paused meanwhile.
  if (status === 'succeeded' || end?.code === 'no_change') return { kind: 'paused' };
  if (end) return { kind: 'failed', why: say(end.message, { code: end.code }) };
  if (status === 'unknown') return { kind: 'unknown' };
  if (approval?.votes)
    return { kind: 'waiting', why: say(approval.votes.because, approval.votes.becauseCode) };
  return { kind: 'pausing', why: heldBecause && say(heldBecause, heldBecauseCode) };
}

/** One list, however many pauses there are to follow. */
function useLatest(replies: readonly Reply[]): Map<string, Approval> {
  const [since] = replies.flatMap(({ approval }) => approval?.createdAt ?? []).sort();
  const decided = api.useInfiniteQuery(
    'get',
    '/v1/approvals',
    { params: { query: { status: DECIDED, since, limit: 200 } } },
    { ...PAGED, enabled: since !== undefined },
  );
  useEveryPage(decided);
  const approvals = decided.data?.pages.flatMap(({ items }) => items);
  return new Map(approvals?.map((approval) => [approval.id, approval]));
}

/** Sends pauses, and follows each to its end. `outcomes` is by `keyOf`. */
export function usePauses(): Pauses {
  const say = useServerText();
  const [replies, setReplies] = useState<Record<string, Reply>>({});
  const latest = useLatest(Object.values(replies));
  const sending = useMutation({
    async mutationFn(all: readonly Campaign[]) {
      const again = new Set(all.map(keyOf));
      setReplies((earlier) =>
        Object.fromEntries(Object.entries(earlier).filter(([key]) => !again.has(key))),
      );
      for (let first = 0; first < all.length; first += PER_REQUEST) {
        const campaigns = all
          .slice(first, first + PER_REQUEST)
          .map(({ accountId, id }) => ({ accountId, campaignId: id }));
        const { data } = await http.POST('/v1/campaigns/pause', { body: { campaigns } });
        const got = data?.items.map(
          (item) => [keyOf({ ...item, id: item.campaignId }), item] as const,
        );
        setReplies((earlier) => ({ ...earlier, ...Object.fromEntries(got ?? []) }));
      }
    },
  });

  const outcomes = new Map<string, Outcome>();
  for (const campaign of sending.isPending ? sending.variables : []) {
    outcomes.set(keyOf(campaign), { kind: 'pausing' });
  }
  for (const [key, { approval, problem }] of Object.entries(replies)) {
    const current = approval && (latest.get(approval.id) ?? approval);
    outcomes.set(key, outcomeOf({ approval: current, problem }, say));
  }
  return { outcomes, isSending: sending.isPending, error: sending.error, pause: sending.mutate };
}
