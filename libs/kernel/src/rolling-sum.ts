/** A sum over the last span of time. Each entry costs two numbers, since a day may hold many. */
export class RollingSum {
  private readonly timesMs: number[] = [];
  private readonly amounts: bigint[] = [];
  /** The entries before it have run out. */
  private start = 0;
  private sum = 0n;

  constructor(private readonly spanMs: number) {}

  at(nowMs: number): bigint {
    const { timesMs, amounts } = this;
    for (; nowMs - (timesMs[this.start] ?? Infinity) >= this.spanMs; this.start++) {
      this.sum -= amounts[this.start] ?? 0n;
    }
    if (this.start * 2 > timesMs.length) {
      timesMs.splice(0, this.start);
      amounts.splice(0, this.start);
      this.start = 0;
    }
    return this.sum;
  }

  /** A negative amount takes back an entry of the same time. */
  add(atMs: number, amount: bigint): void {
    // Nodes' clocks differ, so times may come out of order.
    const place = Math.max(this.start, this.timesMs.findLastIndex((ms) => ms <= atMs) + 1);
    this.timesMs.splice(place, 0, atMs);
    this.amounts.splice(place, 0, amount);
    this.sum += amount;
  }
}
