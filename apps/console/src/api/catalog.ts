import type { UseQueryResult } from '@tanstack/react-query';
import { useLanguage } from '../i18n/language';
import { api, type Got, NOT_LIVE, type Schemas } from './client';

/** The server's tools, platforms and kinds of channel. The console keeps no list of its own. */
export const useCatalog = (): UseQueryResult<Got<'/v1/catalog'>, unknown> =>
  api.useQuery('get', '/v1/catalog', {}, { ...NOT_LIVE, staleTime: Infinity });

export const usePlatforms = (): readonly Schemas['PlatformOffer'][] =>
  useCatalog().data?.platforms ?? [];

export function usePlatformTitle(): (id: string) => string {
  const { data, isPending } = useCatalog();
  const language = useLanguage();
  return (id) =>
    data?.platforms.find((platform) => platform.id === id)?.title[language] ??
    (isPending ? '' : id);
}
