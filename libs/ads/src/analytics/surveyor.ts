import type { ToolContext } from '#libs/gate';
import { clientOfAccount, type WithAccess } from '#libs/identity';
import { type Clock, orThrow, Refusal, RefusalError, SECOND_MS, todayIn } from '#libs/kernel';
import type { SharedRedis } from '#libs/redis';
import type { AdAccount } from '../port/account.js';
import type { Metrics, MetricsLevel } from '../port/metrics.js';
import type { AccountOpener } from '../tools/open-campaign.js';
import { accountInScope, accountsInScope } from '../tools/scope.rules.js';
import { AccountSource } from './account-source.js';
import { accountIdsOfClients } from './clients.rules.js';
import { type AccountDays, datesOf, type RangeLimits, resolveRange } from './days.rules.js';
import { type CommonArgs, MAX_ACCOUNTS } from './fields.js';
import { eachInTime } from './in-time.js';
import type { OfAccount } from './ranking.rules.js';
import { ReadCache } from './read-cache.js';

// Leaves the rest of the gate's 27 seconds for the sums and the reply.
const READ_TIME_MS = 22 * SECOND_MS;

/** One account's figures. The rows also cover the plan's `daysBefore`. */
export interface AccountRead extends Metrics, OfAccount {
  readonly source: AccountSource;
  readonly days: AccountDays;
  readonly readAtMs: number;
}

export interface Gap extends OfAccount {
  readonly refusal: Refusal;
}

export interface Survey<Read extends AccountRead = AccountRead> {
  readonly reads: readonly Read[];
  readonly gaps: readonly Gap[];
  /** Fires when the call may read no more. */
  readonly timeUp: AbortSignal;
}

interface Plan<Extras> {
  readonly range: RangeLimits;
  readonly level?: MetricsLevel;
  /** Reads every campaign, whatever `campaignIds` says. */
  readonly isWholeAccount?: boolean;
  /** How many earlier days to read in the same request. */
  daysBefore?(days: AccountDays): number;
  /** What to read beside the metrics. If it fails, the account does. */
  alsoRead?(source: AccountSource, days: AccountDays): Promise<Extras>;
}

function chosenAccounts(args: CommonArgs, context: ToolContext): AdAccount[] {
  const { accountIds, platforms, clients } = args;
  const ofClients = clients && orThrow(accountIdsOfClients(context, clients));
  const named = accountIds && [...new Set(accountIds)];
  const accounts = (
    named?.map((id) => orThrow(namedAccount(context, id))) ?? accountsInScope(context)
  ).filter(
    ({ id, platform }) => (platforms?.includes(platform) ?? true) && (ofClients?.has(id) ?? true),
  );
  if (accounts.length === 0 && clients) {
    const message = 'clients: the other filters leave none of their accounts. Call list_accounts.';
    throw new RefusalError(new Refusal(422, 'no_ad_accounts', message));
  }
  if (accounts.length === 0) {
    const message = platforms
      ? `platforms: none of the accounts is on ${platforms.join(' or ')}. Call list_accounts to see where they are.`
      : 'This key reaches no ad account. A person must connect one first.';
    throw new RefusalError(new Refusal(422, 'no_ad_accounts', message));
  }
  if (accounts.length <= MAX_ACCOUNTS) return accounts;
  const message = `accountIds: one call reads at most ${MAX_ACCOUNTS} accounts, and this key reaches ${accounts.length}. Call list_accounts for the ids.`;
  throw new RefusalError(new Refusal(422, 'too_many_accounts', message));
}

function namedAccount(context: ToolContext, id: string): AdAccount | Refusal {
  const found = accountInScope(context, id);
  if (!(found instanceof Refusal)) return found;
  const message = found.message.replace('accountId:', () => `accountIds: ${id}:`);
  return new Refusal(found.status, found.code, message);
}

/** An answer without an account whose report is on its way would be paid for, and asked again. */
function refusalOfCall(gaps: readonly Gap[], readCount: number): Refusal | undefined {
  const refusals = gaps.map(({ refusal }) => refusal);
  const [slowest] = refusals
    .filter(({ code }) => code === 'report_not_ready')
    .sort((left, right) => (right.retryAfterSeconds ?? 0) - (left.retryAfterSeconds ?? 0));
  const [first] = refusals;
  if (slowest || readCount > 0 || !first) return slowest;
  if (first.code === 'invalid_range' || refusals.length === 1) return first;
  const causes = [...new Set(refusals.map(({ message }) => message))].slice(0, 3).join(' ');
  const message = `None of the ${refusals.length} accounts could be read. ${causes}`;
  return new Refusal(first.status, first.code, message, first.retryAfterSeconds);
}

/** Reads the accounts that a call asks about, each in its own days. A refusal is thrown. */
export class Surveyor {
  private readonly cache: ReadCache;

  constructor(
    private readonly opener: AccountOpener,
    private readonly clock: Clock,
    private readonly readTimeMs = READ_TIME_MS,
    redis?: SharedRedis,
  ) {
    this.cache = new ReadCache(clock, undefined, redis);
  }

  /** Any read of each account, through the same cache. A failure is that account's outcome. */
  readEach<Value>(
    tenantId: string,
    accounts: readonly AdAccount[],
    read: (source: AccountSource, today: number) => Promise<Value>,
  ): Promise<{ item: AdAccount; outcome: Value | Refusal }[]> {
    const nowMs = this.clock.nowMs();
    return eachInTime(accounts, AbortSignal.timeout(this.readTimeMs), (account) =>
      read(
        new AccountSource(this.opener, this.cache, tenantId, account),
        todayIn(account.timeZone, nowMs),
      ),
    );
  }

  async survey<Extras extends object>(
    args: CommonArgs,
    context: ToolContext,
    plan: Plan<Extras>,
  ): Promise<Survey<AccountRead & Extras>> {
    const accounts = chosenAccounts(args, context);
    const nowMs = this.clock.nowMs();
    const todayOf = ({ timeZone }: AdAccount): number => todayIn(timeZone, nowMs);
    const latestToday = Math.max(...accounts.map(todayOf));
    const timeUp = AbortSignal.timeout(this.readTimeMs);

    const ownerOf = (account: AdAccount): OfAccount => ({
      account,
      client: clientOfAccount(context.state as WithAccess, account.id),
    });

    const outcomes = await eachInTime(accounts, timeUp, async (account) => {
      const days = orThrow(resolveRange(args, plan.range, todayOf(account), latestToday));
      const source = new AccountSource(this.opener, this.cache, context.tenantId, account);
      const [{ value, readAtMs }, extras] = await Promise.all([
        source.metrics({
          level: plan.level ?? 'campaign',
          ...datesOf({ ...days, first: days.first - (plan.daysBefore?.(days) ?? 0) }),
          campaignIds: plan.isWholeAccount ? undefined : args.campaignIds,
        }),
        plan.alsoRead?.(source, days),
      ]);
      return { ...value, ...(extras as Extras), ...ownerOf(account), source, days, readAtMs };
    });

    const reads = outcomes.flatMap(({ outcome }) => (outcome instanceof Refusal ? [] : [outcome]));
    const gaps = outcomes.flatMap(({ item: account, outcome: refusal }) =>
      refusal instanceof Refusal ? [{ ...ownerOf(account), refusal }] : [],
    );
    orThrow(refusalOfCall(gaps, reads.length));
    return { reads, gaps, timeUp };
  }
}
