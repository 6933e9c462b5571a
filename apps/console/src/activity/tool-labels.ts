import { useCatalog } from '../api/catalog';
import { useWords } from './words';

/** By each tool's name. One that the console has no words for goes by the server's title. */
export function useToolLabels(): Record<string, string> {
  const tools = useCatalog().data?.tools ?? [];
  return {
    ...Object.fromEntries(tools.map(({ name, title }) => [name, title])),
    ...useWords().tools,
  };
}
