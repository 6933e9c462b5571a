import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type Got, http } from './client';
import { useIsLimited } from './me';

type BoundedList =
  | '/v1/accounts'
  | '/v1/connections'
  | '/v1/invitations'
  | '/v1/keys'
  | '/v1/members'
  | '/v1/upstreams'
  | '/v1/oauth/grants';
export type ItemOf<Path extends BoundedList> = Got<Path>['items'][number];

const LARGEST_PAGE = 1_000;

async function readAll(path: BoundedList, cursor?: string): Promise<unknown[]> {
  const { data } = await http.GET(path, { params: { query: { limit: LARGEST_PAGE, cursor } } });
  const rest = data?.nextCursor ? await readAll(path, data.nextCursor) : [];
  return [...(data?.items ?? []), ...rest];
}

/** The whole of a list whose length the server limits. */
export function useAll<Path extends BoundedList>(path: Path): UseQueryResult<ItemOf<Path>[]> {
  // No upstream belongs to a client.
  const isEmpty = useIsLimited() && path === '/v1/upstreams';
  return useQuery({
    queryKey: ['all', path, isEmpty],
    queryFn: async () => (isEmpty ? [] : await readAll(path)) as ItemOf<Path>[],
  });
}
