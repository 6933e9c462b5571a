/** How much each holder has at present. One that has nothing takes no memory. */
export class Tally {
  private readonly amounts = new Map<string, number>();

  of(holder: string): number {
    return this.amounts.get(holder) ?? 0;
  }

  add(holder: string, change: number): void {
    const amount = this.of(holder) + change;
    if (amount > 0) this.amounts.set(holder, amount);
    else this.amounts.delete(holder);
  }
}
