export const FAULTS = [
  'drop_reply_after_write',
  'hang_after_write',
  'rate_limit',
  'expire_token',
] as const;

type Fault = (typeof FAULTS)[number];

/** The faults that wait for each platform's next writes, in the order they were asked for. */
export class Faults {
  private readonly waiting = new Map<string, Fault[]>();

  add(platform: string, fault: Fault, count: number): void {
    const earlier = this.waiting.get(platform) ?? [];
    this.waiting.set(platform, [...earlier, ...Array.from({ length: count }, () => fault)]);
  }

  clear(platform: string): void {
    this.waiting.delete(platform);
  }

  take(platform: string): Fault | undefined {
    return this.waiting.get(platform)?.shift();
  }
}
