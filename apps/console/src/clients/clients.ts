import { api, following, type Got } from '../api/client';

export type Client = Got<'/v1/clients'>['items'][number];

const NONE: readonly Client[] = [];

/** Those that the member may see, by label. */
export const useClients = (): readonly Client[] =>
  api.useQuery('get', '/v1/clients', {}, following('access', 'adAccounts')).data?.items ?? NONE;
