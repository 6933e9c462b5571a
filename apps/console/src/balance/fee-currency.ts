import { api, NOT_LIVE } from '../api/client';

/** From the prices, since not every member may see the balance. */
export const useFeeCurrency = (): string | undefined =>
  api.useQuery('get', '/v1/prices', {}, NOT_LIVE).data?.items[0]?.price.currency;
