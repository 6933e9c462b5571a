/** Turns each way of being stopped into one abort signal, which leaves time to sign out. */
export class Interruption extends AbortController {
  private hasHungUp = false;

  constructor() {
    super();
    const { stdin, stdout, stderr } = process;
    const interrupt = (): void => this.abort();
    process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
    // Such as a pipe into `head`.
    for (const stream of [stdout, stderr]) stream.on('error', interrupt);

    const hangUp = (): void => {
      this.hasHungUp = true;
      // An open prompt would throw on finding that it cannot restore the terminal.
      if (stdin.isTTY) stdin.removeAllListeners('error').on('error', interrupt);
      this.abort();
    };
    process.on('SIGHUP', hangUp);
    if (stdin.isTTY) stdin.on('end', hangUp);
  }

  /** On an ordinary exit without its terminal Node aborts, and a core dump would hold the password. */
  leaveIfHungUp(): void {
    if (this.hasHungUp) process.removeAllListeners('SIGHUP').kill(process.pid, 'SIGHUP');
  }
}
