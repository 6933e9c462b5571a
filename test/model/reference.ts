import { ReferencePolicy } from './reference-policy.js';

const FEES = { read: 5_000n, write: 30_000n };
export const TTL_MS = 600_000;

export interface Request {
  id: string;
  key: number;
  dial: number;
  asked: number;
  amount: number;
  before: number;
  version: number;
  status: string;
  expiresAtMs: number;
  askedAtMs: number;
  endedAtMs?: number;
  by?: 'allowance' | 'cut' | 'one' | 'two';
  approvers: string[];
}

const OPEN = ['pending', 'approved', 'executing', 'unknown'];

/** The gate and the ledger as the manual tells them: plain lists, and a balance worked out afresh. */
export class Reference {
  credited = 0n;
  nowMs = 1_000_000_000;
  frozen = false;
  readonly revoked = new Set<number>();
  readonly values = [100, 100, 100];
  readonly reads: { id: string; status: string }[] = [];
  readonly requests: Request[] = [];
  readonly lastSuccess = new Map<number, Request>();
  readonly policy = new ReferencePolicy(this);

  private total(readStatuses: string[], writeStatuses: string[]) {
    const reads = this.reads.filter(({ status }) => readStatuses.includes(status));
    const writes = this.requests.filter(({ status }) => writeStatuses.includes(status));
    return BigInt(reads.length) * FEES.read + BigInt(writes.length) * FEES.write;
  }

  get books() {
    const reserved = this.total(['running'], OPEN);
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

  /** Gives the approval's id, or a refusal's code. */
  propose(id: string, key: number, dial: number, amount: number) {
    if (this.revoked.has(key)) return 'invalid_key';
    if (this.frozen) return 'frozen';
    const last = this.lastSuccess.get(dial);
    const recent = last && this.nowMs - last.endedAtMs! < 600_000 ? [last] : [];
    const twin = [...this.open, ...recent].find(
      (other) => other.key === key && other.dial === dial && other.asked === amount,
    );
    if (twin) return twin.id;
    if (this.books.available < FEES.write) return 'insufficient_balance';
    const before = this.values[dial]!;
    if (before === amount) return 'no_change';
    if (this.has(dial, 'unknown')) return 'target_blocked';
    const terms = { version: 1, status: 'pending', expiresAtMs: this.nowMs + TTL_MS };
    const request: Request = {
      id,
      key,
      dial,
      asked: amount,
      amount,
      before,
      askedAtMs: this.nowMs,
      approvers: [],
      ...terms,
    };
    if (this.policy.allowanceCovers(request)) request.by = 'allowance';
    else if (this.policy.coversAsCut(request)) request.by = 'cut';
    if (request.by) request.status = 'approved';
    this.requests.push(request);
    return id;
  }

  has(dial: number, status: string) {
    return this.requests.some((other) => other.dial === dial && other.status === status);
  }

  isHeld({ dial }: Request) {
    return this.frozen || this.has(dial, 'unknown');
  }

  /** How an unsent request must end now, if it must. */
  lapseOf(request: Request) {
    if (this.nowMs >= request.expiresAtMs) return 'expired';
    const hasLostAuthority = request.by && !this.policy.upholds(request);
    return this.revoked.has(request.key) || hasLostAuthority ? 'cancelled' : undefined;
  }

  endLapsed() {
    for (const request of this.requests) {
      if (!['pending', 'approved'].includes(request.status)) continue;
      request.status = this.lapseOf(request) ?? request.status;
    }
  }

  succeed(request: Request) {
    this.policy.land(request);
    Object.assign(request, { status: 'succeeded', endedAtMs: this.nowMs });
    this.lastSuccess.set(request.dial, request);
  }
}
