import { useMemo, useState } from 'react';
import { api, PAGED } from '../../api/client';
import type { Approval } from '../approval';

const WEEK_MS = 7 * 86_400_000;

export type View = 'waiting' | 'problems' | 'history';

export interface Queue {
  readonly data: readonly Approval[] | undefined;
  readonly error: unknown;
  refetch(): unknown;
  readonly loadMore: () => void;
}

export function useQueue(view: View, clientId?: string): Queue {
  const [since] = useState(() => new Date(Date.now() - WEEK_MS).toISOString());
  const queries = {
    waiting: { status: 'pending' },
    problems: { status: 'unknown,failed,stale', since },
    history: {
      status: 'approved,executing,succeeded,failed,stale,unknown,rejected,expired,cancelled',
    },
  };
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = api.useInfiniteQuery(
    'get',
    '/v1/approvals',
    { params: { query: { ...queries[view], clientId, limit: 100 } } },
    PAGED,
  );
  return {
    data: useMemo(() => data?.pages.flatMap(({ items }) => items), [data]),
    error,
    refetch,
    loadMore: () => void (hasNextPage && !isFetching && !error && fetchNextPage()),
  };
}

type Neighbours = Record<'current' | 'next' | 'previous', Approval | undefined>;

/** Once the open request is decided and leaves the list, the next is the one in its place. */
export function useNeighbours(listed: readonly Approval[], openId: string | undefined): Neighbours {
  const index = listed.findIndex(({ id }) => id === openId);
  const [lastIndex, setLastIndex] = useState(0);
  if (index >= 0 && index !== lastIndex) setLastIndex(index);
  const place = index >= 0 ? index : Math.min(openId ? lastIndex : 0, listed.length);
  return {
    current: listed[index],
    next: listed[index >= 0 ? place + 1 : place],
    previous: listed[place - 1],
  };
}
