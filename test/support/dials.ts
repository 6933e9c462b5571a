import { z } from 'zod';
import type { Landing, ReadTool, Recheck, SendContext, SendOutcome, WriteTool } from '#libs/gate';
import { money, positiveAmountSchema, Refusal, toDecimal, toMicros } from '#libs/kernel';

type DialArgs = { dial: string; amount: string; lane?: string };
type Hook<Result> = (dial: string, context: SendContext) => Promise<Result | undefined | void>;

/** A point in a tool's work at which a test can hold it, to stage a race. */
export function pausePoint() {
  let [arrive, release] = [() => {}, () => {}];
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  return { reached, release, wait: () => (arrive(), released) };
}

/** Tools over named amounts that start at 100 USD. Hooks, each used once, steer their next call. */
export class Dials {
  readonly values = new Map<string, string>();
  readonly sent: DialArgs[] = [];
  readonly onPreview: Hook<Refusal | Recheck<DialArgs>>[] = [];
  /** What every read-back of a dial finds, in place of its value. */
  readonly landings = new Map<string, Landing>();
  readonly onExecute: Hook<SendOutcome>[] = [];
  readonly onRead: (() => Promise<Refusal | undefined | void>)[] = [];
  reads = 0;

  valueOf = (dial: string) => this.values.get(dial) ?? '100';
  sentTo = (dial: string) => this.sent.filter((args) => args.dial === dial).map((a) => a.amount);

  readonly read: ReadTool = {
    name: 'read_dial',
    title: 'Read',
    description: 'Reads.',
    tier: 'read',
    access: 'read',
    price: 'read',
    input: z.strictObject({}),
    run: async () => (await this.onRead.shift()?.()) ?? { reads: ++this.reads },
  };

  readonly write: WriteTool<DialArgs, DialArgs> = {
    name: 'set_dial',
    title: 'Set',
    description: 'Sets.',
    tier: 'write',
    access: 'write',
    price: 'write',
    input: z.strictObject({
      dial: z.string(),
      amount: positiveAmountSchema,
      lane: z.string().optional(),
    }),
    fixedArgs: [],
    preview: async (args, context) => {
      const before = this.valueOf(args.dial);
      const steered = await this.onPreview.shift()?.(args.dial, context as SendContext);
      return steered ?? proposeDial(args, before);
    },
    execute: async (plan, context) => {
      const outcome = await this.onExecute.shift()?.(plan.dial, context);
      if (outcome) return outcome;
      if (!context.maySend()) return { outcome: 'retry', message: 'Too late to send.' };
      this.sent.push(plan);
      this.values.set(plan.dial, plan.amount);
      return { outcome: 'applied', details: {} };
    },
    verify: async (plan) =>
      this.landings.get(plan.dial) ??
      (this.valueOf(plan.dial) === plan.amount ? { details: {} } : undefined),
  };

  readonly tools = [this.read, this.write];
}

export function proposeDial(args: DialArgs, before: string) {
  const { dial, amount } = args;
  const change = toMicros(amount) - toMicros(before);
  if (change === 0n) return new Refusal(409, 'no_change', 'It already has that value.');
  const subject = { kind: 'dial', id: dial, name: dial };
  return {
    preview: {
      summary: `Set ${dial}`,
      subjects: [subject],
      changes: [{ field: 'amount', subject, before, after: amount }],
      exposure: money(change < 0n ? -change : change, 'USD'),
      worstCase: null,
      alsoAffects: [],
      warnings: [],
    },
    lane: args.lane ?? dial,
    targets: [dial],
    basis: before,
    plan: args,
    allowable: true,
    isCut: change < 0n,
    steps: [
      { target: dial, beforeMicros: `${toMicros(before)}`, afterMicros: `${toMicros(amount)}` },
    ],
  };
}

/** A dial of its own for one test, and the arguments that set it. */
export function newDial() {
  const dial = crypto.randomUUID();
  const to = (amount: number, extra: object = {}) => ({
    dial,
    amount: toDecimal(toMicros(String(amount))),
    reason: 'A good reason',
    ...extra,
  });
  return { dial, to };
}

export const allowance = (terms: object = {}) => ({
  allowances: [{ currency: 'USD', threshold: '50', dailyCap: '1000', ...terms }],
});
