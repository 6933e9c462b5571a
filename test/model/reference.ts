import { ReferencePlans } from './reference-plans.js';
import { ReferencePolicy } from './reference-policy.js';
import { ReferenceReverts } from './reference-reverts.js';

const FEES = { read: 5_000n, write: 30_000n };
export const TTL_MS = 600_000;

export interface Request {
  id: string;
  /** Null for a revert or an undo, which is free. */
  key: number | null;
  /** What makes an agent's later call a repeat of this one. */
  call?: string;
  dial: number;
  asked: number;
  amount: number;
  before: number;
  version: number;
  /** A plan's item that has not started is `waiting`, `dropped` or `skipped`. */
  status: string;
  expiresAtMs: number;
  askedAtMs: number;
  endedAtMs?: number;
  by?: 'allowance' | 'cut' | 'one' | 'two';
  approvers: string[];
  /** A plan's, in running order, less those dropped. */
  items?: Request[];
  plan?: Request;
  untilMs?: number;
  takesBack?: { change: Request; as: 'undo' | 'revert'; isAutomatic?: boolean };
}

const OPEN = ['pending', 'approved', 'executing', 'unknown'];

export const isUnsent = ({ status }: Request) => status === 'pending' || status === 'approved';

/** The gate and the ledger as the manual tells them: plain lists, and a balance worked out afresh. */
export class Reference {
  credited = 0n;
  nowMs = 1_000_000_000;
  frozen = false;
  readonly revoked = new Set<number | null>();
  readonly values = [100, 100, 100];
  readonly reads: { id: string; status: string }[] = [];
  readonly requests: Request[] = [];
  readonly lastSuccess = new Map<number, Request>();
  /** The cases that this history has met, by name. */
  readonly reached = new Set<string>();
  readonly policy = new ReferencePolicy(this);
  readonly plans = new ReferencePlans(this);
  readonly reverts = new ReferenceReverts(this);

  private total(readStatuses: string[], writeStatuses: string[]) {
    const reads = this.reads.filter(({ status }) => readStatuses.includes(status));
    const writes = this.requests.filter(
      ({ status, key, items }) => key !== null && !items && writeStatuses.includes(status),
    );
    return BigInt(reads.length) * FEES.read + BigInt(writes.length) * FEES.write;
  }

  get books() {
    const reserved = this.total(['running'], [...OPEN, 'waiting']);
    const revenue = this.total(['completed'], ['succeeded']);
    const available = this.credited - reserved - revenue;
    return { funding: -this.credited, available, reserved, revenue };
  }

  get open() {
    return this.requests.filter(({ status }) => OPEN.includes(status));
  }

  startRead(id: string, key: number) {
    if (this.revoked.has(key)) return 'invalid_key';
    if (this.books.available < FEES.read) return 'insufficient_balance';
    this.reads.push({ id, status: 'running' });
    return 'ok';
  }

  add(id: string, key: number | null, dial: number, amount: number, more: Partial<Request> = {}) {
    const request: Request = {
      id,
      key,
      dial,
      asked: amount,
      amount,
      before: this.values[dial]!,
      version: 1,
      status: 'pending',
      askedAtMs: this.nowMs,
      expiresAtMs: this.nowMs + TTL_MS,
      approvers: [],
      ...more,
    };
    this.requests.push(request);
    return request;
  }

  whyKeyMayNotWrite(key: number) {
    if (this.revoked.has(key)) return 'invalid_key';
    return this.frozen ? 'frozen' : undefined;
  }

  canPayFor(writes: number) {
    return this.books.available >= BigInt(writes) * FEES.write;
  }

  whyNotSettable(dial: number, amount: number) {
    if (this.values[dial] === amount) return 'no_change';
    return this.has(dial, 'unknown') ? 'target_blocked' : undefined;
  }

  /** Gives the approval's id, or a refusal's code. */
  propose(id: string, key: number, dial: number, amount: number, untilMs?: number) {
    const call = [key, dial, amount, untilMs].join();
    const last = this.lastSuccess.get(dial);
    const recent = last && this.nowMs - last.endedAtMs! < 600_000 ? [last] : [];
    const answer =
      this.whyKeyMayNotWrite(key) ??
      [...this.open, ...recent].find((other) => other.call === call)?.id ??
      (this.canPayFor(1) ? this.whyNotSettable(dial, amount) : 'insufficient_balance');
    if (answer) return answer;
    const request = this.add(id, key, dial, amount, { call, untilMs });
    if (this.policy.allowanceCovers(request)) request.by = 'allowance';
    else if (this.policy.coversAsCut(request)) request.by = 'cut';
    if (request.by) request.status = 'approved';
    return id;
  }

  has(dial: number, status: string) {
    return this.requests.some((other) => other.dial === dial && other.status === status);
  }

  isHeld({ dial, key }: Request) {
    return (this.frozen && key !== null) || this.has(dial, 'unknown');
  }

  /** How an unsent request must end now, if it must. */
  lapseOf(request: Request) {
    const unsent = [request, ...(request.items ?? []).filter(({ status }) => status === 'waiting')];
    const isOver = unsent.some(({ untilMs = Infinity }) => this.nowMs >= untilMs);
    if (isOver || this.nowMs >= request.expiresAtMs) return 'expired';
    const { by, takesBack } = request;
    const isInDoubt = takesBack?.isAutomatic && this.reverts.doubtOn(takesBack.change);
    if (isInDoubt) this.reached.add('revert: is overtaken between its grant and its sending');
    const hasLostAuthority =
      (by && !this.policy.upholds(request)) || (this.frozen && takesBack?.isAutomatic) || isInDoubt;
    return this.revoked.has(request.key) || hasLostAuthority ? 'cancelled' : undefined;
  }

  endLapsed() {
    for (const request of this.requests) {
      const status = isUnsent(request) && this.lapseOf(request);
      if (status) this.end(request, status);
    }
  }

  end(request: Request, status: string) {
    Object.assign(request, { status, endedAtMs: this.nowMs });
    if (status === 'succeeded' && !request.items) {
      this.policy.land(request);
      this.lastSuccess.set(request.dial, request);
    }
    this.reverts.follow(request);
    this.plans.follow(request);
  }
}
