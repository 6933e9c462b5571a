import { z } from 'zod';
import { money, Refusal, RefusalError, type Sentence } from '#libs/kernel';
import type { Action } from '../../port/campaign.js';
import type { Change, Landed } from '../../port/change.js';
import type { SendLimits, Sent } from '../../port/platform.js';
import { notSupported } from '../../port/refusals.js';
import type { AccountReader } from '../account-reader.js';
import type { ServiceCall, YandexApi } from '../api.js';
import type { YandexCampaign } from '../campaigns.js';
import {
  CODE,
  describeAnswer,
  isServerError,
  POINTS_WAIT_MS,
  readError,
  refusalFor,
  refusals,
  requestIdOf,
  toError,
  type YandexError,
} from '../errors.js';
import { idField, parseLosslessly, textField } from '../wire.js';

const IGNORED_PARAMETER = 10165;

/** The account, and the change's campaign as it was read a moment ago. */
export interface Live {
  readonly reader: AccountReader;
  readonly campaign: YandexCampaign;
}

/** A change that has passed every check that reads allow. Yandex has no dry run. */
export interface Prepared {
  readonly warnings: readonly Sentence[];
  /** Live facts that give the change its meaning, and that the campaign's view does not hold. */
  readonly restsOn?: readonly string[];
  /** What is wrong with a part of it. That refuses a preview, but lets the other parts be sent. */
  readonly flaw?: Refusal;
  send(limits: SendLimits): Promise<Sent>;
}

export interface Write<Kind extends Change> {
  /** Throws a `RefusalError` if Yandex would refuse it. */
  prepare(live: Live, change: Kind): Promise<Prepared>;
  shows(live: Live, change: Kind): Promise<Landed | undefined>;
}

export const unsupported = (message: string): RefusalError =>
  new RefusalError(notSupported(message));

export function requireAction({ view }: YandexCampaign, action: Action): void {
  const reason = view.restrictions[action];
  if (reason) throw unsupported(reason);
}

export function checkRange(
  what: string,
  micros: bigint,
  [least, most]: readonly [bigint | undefined, bigint | undefined],
  currency: string,
): Refusal | undefined {
  const beyond = (bound: string, limit: bigint): Refusal =>
    refusals.refused(`${what} must be ${bound} ${money(limit, currency).amount} ${currency}`);
  if (least !== undefined && micros < least) return beyond('at least', least);
  return most !== undefined && micros > most ? beyond('at most', most) : undefined;
}

const noticesField = z
  .array(
    z
      .object({ Code: idField, Message: textField, Details: textField })
      .transform(({ Code, Message, Details }) => toError(Number(Code), Message, Details)),
  )
  .nullish()
  .transform((notices) => notices ?? []);

/** An item has an id or errors. One with neither proves nothing. */
const itemSchema = z
  .object({
    Id: idField.nullish(),
    KeywordId: idField.nullish(),
    Errors: noticesField,
    Warnings: noticesField,
  })
  .transform((item) => ({
    id: item.Id ?? item.KeywordId ?? undefined,
    errors: item.Errors,
    warnings: item.Warnings,
  }))
  .refine(({ id, errors }) => id !== undefined || errors.length > 0);

const replySchema = z.object({ result: z.record(z.string(), z.array(itemSchema)) });

export type ItemResult = z.infer<typeof itemSchema>;
type NotApplied = Exclude<Sent, { outcome: 'applied' }>;
type Answered<Fields> = { readonly outcome: 'answered'; readonly requestId?: string } & Fields;

export const listMessages = (notices: readonly YandexError[]): string =>
  notices.map(({ message }) => message).join('; ');

export const failed = (cause: string, code?: number): NotApplied => ({
  outcome: 'failed',
  message: `Yandex Direct refused the write (${cause}).`,
  ...(code !== undefined && { details: { code: String(code) } }),
});

/** Gives one result for each of the call's `count` items, in order, or what became of the whole. */
export async function sendItems(
  api: YandexApi,
  call: ServiceCall,
  count: number,
  limits: SendLimits,
): Promise<Answered<{ readonly items: readonly ItemResult[] }> | NotApplied> {
  const answer = await api.sendOnce(call, limits);
  if ('outcome' in answer) return answer;
  const error = readError(answer);
  const cause = describeAnswer(answer);
  if (error?.code === CODE.outOfPoints || error?.code === CODE.authServerDown) {
    const retryAfterMs = error.code === CODE.outOfPoints ? POINTS_WAIT_MS : undefined;
    return { outcome: 'retry', message: refusalFor(answer).message, retryAfterMs };
  }
  if (error && !isServerError(error) && answer.status < 500) return failed(cause, error.code);

  const reply =
    answer.status === 200 ? replySchema.safeParse(parseLosslessly(answer.text)).data : undefined;
  const [items] = Object.values(reply?.result ?? {});
  if (items?.length === count && !items.some(({ errors }) => errors.some(isServerError))) {
    return { outcome: 'answered', items, requestId: requestIdOf(answer) };
  }
  return { outcome: 'unknown', message: `Yandex Direct did not confirm the write (${cause}).` };
}

/** For a call with one item, whose errors are then the whole write's. */
export async function sendItem(
  api: YandexApi,
  call: ServiceCall,
  limits: SendLimits,
): Promise<
  Answered<{ readonly id: string; readonly warnings: readonly YandexError[] }> | NotApplied
> {
  const sent = await sendItems(api, call, 1, limits);
  if (sent.outcome !== 'answered') return sent;
  const [{ id, errors, warnings }] = sent.items as [ItemResult];
  if (id === undefined || errors.length > 0) return failed(listMessages(errors), errors[0]?.code);
  return { outcome: 'answered', id, warnings, requestId: sent.requestId };
}

/** For an `update` of one campaign or group. */
export async function sendUpdate(
  api: YandexApi,
  call: ServiceCall,
  limits: SendLimits,
): Promise<Sent> {
  const sent = await sendItem(api, call, limits);
  if (sent.outcome !== 'answered') return sent;
  // Yandex does not say by code which field it ignored, so only a read can tell.
  if (sent.warnings.some(({ code }) => code === IGNORED_PARAMETER)) {
    const message = `Yandex Direct ignored a part of the write (${listMessages(sent.warnings)}).`;
    return { outcome: 'unknown', message };
  }
  return { outcome: 'applied', landed: { requestId: sent.requestId } };
}
