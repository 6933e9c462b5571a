import { monthlyTargetOf, type WithAccess } from '#libs/identity';
import type { AccountSource } from '../account-source.js';
import { datesOf } from '../days.rules.js';
import { type Pace, paceDaysOf, paceOf } from './pace.rules.js';

export async function readPace(source: AccountSource, state: object, today: number): Promise<Pace> {
  const { value } = await source.metrics({ level: 'campaign', ...datesOf(paceDaysOf(today)) });
  return paceOf(value.rows, today, monthlyTargetOf(state as WithAccess, source.account.id));
}
