import { type Database, lockUntilCommit } from '#libs/database';

/**
 * Lets nodes that contend for a stream write one after another. It only saves wasted work: the
 * expected revision is the guarantee, so the work goes ahead even if the lock cannot be had or kept.
 */
export class Turns {
  constructor(private readonly database: Database) {}

  async take<Result>(stream: string, work: () => Promise<Result>): Promise<Result> {
    let started: Promise<Result> | undefined;
    await this.database
      .transaction(async (sql) => {
        await sql.query("SET LOCAL lock_timeout = '1s'");
        await lockUntilCommit(sql, `turn:${stream}`);
        await (started = work());
      })
      .catch(() => undefined);
    return started ?? work();
  }
}
