import { createContext, use } from 'react';
import type { Got } from './client';

export type Me = Got<'/v1/me'>;
export type Permission = Me['permissions'][number];

export const MeContext = createContext<Me | undefined>(undefined);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('Only a page behind the sign-in has a member');
  return me;
}

/** For hiding controls. The server decides again. */
export const useCan = (permission: Permission): boolean => useMe().permissions.includes(permission);

/** A member who is limited to clients is refused whatever concerns the whole workspace. */
export const useIsLimited = (): boolean => useMe().clientIds !== null;
